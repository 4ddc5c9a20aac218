"""The fairness study's figures: single workers in 1 to 4, and their removal in 5 and 6.

TD, for truth discovery, keeps their numbers apart from the AART paper's.
"""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from crowdlens.core.errors import first_few
from crowdlens.core.plot import COLOURS, Plot, legend, panels, series
from crowdlens.stats.fairness import EDGES, histogram
from crowdlens.studies.groups import gold_gap_notes
from crowdlens.studies.results import Results, required
from crowdlens.studies.workers.result import UNFAIR, Bias, WorkerAudit, biases

TITLES = {
    "accuracy": "Accuracy",
    "fpr": "False positive rate",
    "fnr": "False negative rate",
    "dp_difference": "DP difference",
    "eo_difference": "EO difference",
}
GAPS = {"dp_difference": "dp", "eo_difference": "eo"}


def _plot(results: Results, title: str, caption: str, figure: Figure, shown: Iterable[str]) -> Plot:
    datasets = list(shown)
    gaps = {name: bias.gold_gap for name, bias in biases(results).items() if name in datasets}
    legend(figure)
    return Plot(title, caption, figure, datasets, gold_gap_notes(gaps))


def _crowds(results: Results, first: bool) -> dict[str, pd.DataFrame]:
    """As in the paper, odd figures show the first data set (with its pair) and even the others."""
    crowds = {
        dataset: audit.workers.dropna(axis=1, how="all")
        for dataset, audit in results.of(WorkerAudit, "aggregate").items()
        if audit.bias and audit.bias.dp.unfair_share.defined
    }
    leader = next(iter(required(crowds)))
    chosen = {}
    for dataset, workers in crowds.items():
        leads = leader in (dataset, results.context.datasets[dataset].paired_with)
        if leads == first:
            chosen[dataset] = workers
    return required(chosen, "This figure shows the data sets after the first.")


def _draw_histogram(axes: Any, workers: pd.DataFrame, metric: str, bias: Bias | None) -> None:
    values = workers.reindex(columns=[metric])[metric].to_numpy(float)
    axes.stairs(histogram(values), EDGES, fill=True, color=COLOURS[5], label="seen")
    if metric in GAPS:
        gap = bias.gaps().get(GAPS[metric]) if bias else None
        if gap and gap.by_chance:
            axes.stairs(gap.by_chance.histogram, EDGES, color="black", label="by chance alone")
        axes.axvline(UNFAIR, color=COLOURS[1], linestyle="--", label="the paper's line")
    axes.set(xlabel=TITLES[metric], title=f"{pd.isna(values).sum():,} undefined")


def _histograms(results: Results, number: int) -> Plot:
    crowds = _crowds(results, first=number == 1)
    metrics = [metric for metric in TITLES if any(metric in table for table in crowds.values())]
    figure, grid = panels(len(crowds), len(metrics), height=2)
    for row, (dataset, workers) in zip(grid, crowds.items(), strict=True):
        for axes, metric in zip(row, metrics, strict=True):
            _draw_histogram(axes, workers, metric, biases(results).get(dataset))
        row[0].set_ylabel(f"Workers in\n{dataset}")
    title = f"Figure TD{number}. Workers' accuracy and fairness: {first_few(crowds, 2)}"
    caption = (
        "How workers' accuracy and gaps are spread. With gold labels, the black outline is what "
        "the same workers would show if the group had no effect on their answers."
    )
    return _plot(results, title, caption, figure, crowds)


def _scatters(results: Results, number: int) -> Plot:
    candidates = _crowds(results, first=number == 3).items()
    crowds = required({name: table for name, table in candidates if "eo_difference" in table})
    figure, grid = panels(len(crowds), len(GAPS))
    dots = {"alpha": 0.35, "linewidths": 0, "rasterized": True, "label": "worker"}
    crosses = {"marker": "x", "label": "flagged"}
    for row, (dataset, workers) in zip(grid, crowds.items(), strict=True):
        is_flagged = workers["flagged"].fillna(False).astype(bool)
        flagged = workers[is_flagged]
        others = workers[~is_flagged]
        for axes, metric in zip(row, GAPS, strict=True):
            axes.scatter(others["accuracy"], others[metric], 12, COLOURS[0], **dots)
            axes.scatter(flagged["accuracy"], flagged[metric], 26, COLOURS[1], **crosses)
            axes.set(title=dataset, xlabel="Accuracy", ylabel=TITLES[metric], ylim=(-0.03, 1.03))
    title = f"Figure TD{number}. Accuracy against fairness: {first_few(crowds, 2)}"
    caption = "Each point is a worker. A cross marks one whose gap the test finds beyond chance."
    return _plot(results, title, caption, figure, crowds)


def _draw_removals(axes: Any, bias: Bias, metric: str) -> None:
    curves = {kind: gap.removals for kind, gap in bias.gaps().items() if gap.removals}
    for k, (kind, removals) in enumerate(curves.items()):
        thresholds = [removal.threshold for removal in removals]
        estimates = [removal.estimates()[metric] for removal in removals]
        values = [estimate.value for estimate in estimates]
        lows = [estimate.low for estimate in estimates]
        highs = [estimate.high for estimate in estimates]
        axes.plot(thresholds, values, label=f"by {kind.upper()} difference", **series(k))
        axes.fill_between(thresholds, lows, highs, color=series(k)["color"], alpha=0.2, linewidth=0)


def _by_threshold(results: Results, title: str, caption: str, labels: dict[str, str]) -> Plot:
    """A row of panels for each metric in `labels` that is defined anywhere."""
    crowds = required({name: bias for name, bias in biases(results).items() if bias.dp.removals})
    removals = [removal for bias in crowds.values() for removal in bias.dp.removals]
    metrics = [m for m in labels if any(removal.estimates()[m].defined for removal in removals)]
    figure, grid = panels(len(metrics), len(crowds), height=2.2, sharex=True)
    for row, metric in zip(grid, metrics, strict=True):
        for axes, (dataset, bias) in zip(row, crowds.items(), strict=True):
            _draw_removals(axes, bias, metric)
            axes.set(title=dataset, xlabel="Threshold", ylabel=labels[metric])
    return _plot(results, title, caption, figure, crowds)


def figure1(results: Results) -> Plot:
    return _histograms(results, 1)


def figure2(results: Results) -> Plot:
    return _histograms(results, 2)


def figure3(results: Results) -> Plot:
    return _scatters(results, 3)


def figure4(results: Results) -> Plot:
    return _scatters(results, 4)


def figure5(results: Results) -> Plot:
    return _by_threshold(
        results,
        "Figure TD5. Items dominated by unfair workers",
        "The share of items whose unfair workers outnumber the fair, with 95% bands.",
        {"dominated": "Share of items dominated"},
    )


def figure6(results: Results) -> Plot:
    return _by_threshold(
        results,
        "Figure TD6. Removing unfair workers",
        "Majority vote without the workers above the threshold, with 95% bands.",
        {"accuracy": "Accuracy", "items_left": "Share of items left"},
    )
