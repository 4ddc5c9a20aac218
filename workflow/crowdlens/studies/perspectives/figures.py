"""Figure 2, and the figure of newcomers."""

from typing import Any

import numpy as np
import pandas as pd

from crowdlens.core.plot import Plot, legend, panels, series
from crowdlens.studies.names import name_of
from crowdlens.studies.perspectives.map_result import Maps
from crowdlens.studies.perspectives.newcomer_table import with_newcomers
from crowdlens.studies.results import Results, required

KINDS = {
    "real": ("annotators", "o", 14),
    "follower": ("synthetic: always with the majority", "^", 70),
    "dissenter": ("synthetic: never with it", "v", 70),
}
"""The legend, the marker and the marker's size of each kind of annotator."""
FAINT = {"color": "#bbbbbb", "linewidth": 0.7}


def _scatter(axes: Any, points: pd.DataFrame, kind: str, name: str) -> Any:
    label, marker, size = KINDS[kind]
    edge = {"edgecolors": "black", "linewidths": 0.2 if kind == "real" else 0.6}
    colour = {"c": points["agreement"], "cmap": "viridis", "vmin": 0, "vmax": 1}
    drawn = axes.scatter(points["x"], points["y"], size, marker=marker, gid=name, **colour, **edge)
    axes.scatter([], [], 30, "white", marker=marker, edgecolors="black", label=label)
    return drawn


def _tips(results: Results, dataset: str, points: pd.DataFrame) -> str:
    """A line for each point, so a name must not break one."""

    def who(point: Any) -> str:
        name = name_of(results, dataset, point.number) if point.kind == "real" else "Synthetic"
        return " ".join(name.split())

    return "\n".join(
        f"{who(point)}: {point.labels} labels, {point.agreement:.0%} with the majority"
        for point in points.itertuples()
    )


def figure2(results: Results) -> Plot:
    mapped = required(results.of(Maps), "They need aart among the models, and a set in mapped.")
    maps = {name: found.by_dataset[name] for name, found in mapped.items()}
    figure, [row] = panels(1, len(maps), height=3)
    tips = {}
    for k, (dataset, annotator_map) in enumerate(maps.items()):
        for kind in KINDS:
            points = annotator_map.points[annotator_map.points["kind"] == kind]
            name = f"points-{k}-{kind}"
            drawn = _scatter(row[k], points, kind, name)
            tips[name] = _tips(results, dataset, points)
        apart = annotator_map.separation
        title = f"{dataset}\n{apart.accuracy:.0%} told apart, p = {apart.p_above:.2g}"
        row[k].set(title=title, xlabel="UMAP 1", ylabel="UMAP 2", xticks=[], yticks=[])
    figure.colorbar(drawn, ax=row, label="Agreement with the majority")
    legend(figure, 2 if len(maps) == 1 else 3)
    caption = (
        "Each point is an annotator's vector f(a), projected by UMAP, from a separate run of aart "
        "on seed 0 with 16 synthetic annotators who enter no table. Above each map is the share "
        "of those who, before the projection, lie nearer their own group's centroid than the "
        "other's, with its exact permutation p. "
        "Of a very large crowd, those with the most labels are shown."
    )
    return Plot(
        results.title("Figure 2", "The annotator map"), caption, figure, list(maps), tips=tips
    )


def newcomers(results: Results) -> Plot:
    runs = with_newcomers(results)
    figure, [row] = panels(1, len(runs))
    for axes, (dataset, seeds) in zip(row, runs.items(), strict=True):
        shown = list(seeds[0].after)
        losses = np.array([[found.after[count].log_loss for found in seeds] for count in shown])
        axes.plot(shown, losses, **FAINT)
        axes.plot([], [], label="one seed", **FAINT)
        axes.plot(shown, losses.mean(axis=1), label="mean", **series(0))
        axes.set(title=dataset, xlabel="Labels seen", ylabel="Log loss", xticks=shown)
    legend(figure)
    caption = (
        "Test log loss of annotators held out of training, as pooled sees more of their labels."
    )
    return Plot("Learning a newcomer", caption, figure, list(runs))
