"""Figures of H4 and H5."""

from crowdlens.report.figures.style import Plot, legend, panels, series
from crowdlens.report.results import Results, lookup, pick
from crowdlens.report.tables.consensus import TITLES
from crowdlens.report.tables.downstream import METRICS, against_gold

LINES = (
    ("gold", "exponentiated-gradient"),
    ("mv", "exponentiated-gradient"),
    ("mv", "grid-search"),
    ("mv", "threshold-optimizer"),
    ("fairtd", "logistic"),
    ("parity", "logistic"),
    ("parity", "exponentiated-gradient"),
    ("mv", "logistic"),
)


def h4(results: Results) -> Plot:
    data = against_gold(results, "h4").query("labels != 'gold'")
    names, methods = list(data["dataset"].unique()), list(data["labels"].unique())
    figure, grid = panels(len(names), len(METRICS), height=2.1, sharey=True)
    for row, dataset in zip(grid, names, strict=True):
        for axes, metric in zip(row, METRICS, strict=True):
            held = pick(data, dataset=dataset, metric=metric)
            for k, (learner, found) in enumerate(held.groupby("learner", sort=False)):
                places = [methods.index(method) + 0.3 * k - 0.15 for method in found["labels"]]
                axes.hlines(places, found["low"], found["high"], color=series(k)["color"])
                axes.plot(found["change"], places, linestyle="", label=learner, **series(k))
            axes.axvline(0, color="black", linewidth=0.7)
            axes.set(
                title=dataset, xlabel=f"{TITLES[metric]}, change", ylim=(len(methods) - 0.5, -0.5)
            )
            axes.set_yticks(range(len(methods)), methods)
            axes.locator_params("x", nbins=4)
    legend(figure)
    caption = (
        "The change from training on gold to training on each aggregator's labels, with 95% "
        "intervals."
    )
    return Plot("What aggregated labels cost a classifier", caption, figure, names)


def h5(results: Results) -> Plot:
    data = against_gold(results, "h5")
    names = list(data["dataset"].unique())
    figure, grid = panels(len(names), 2, height=2.9)
    for row, dataset in zip(grid, names, strict=True):
        for axes, gap in zip(row, METRICS[1:], strict=True):
            for k, (labels, learner) in enumerate(LINES):
                found = pick(data, dataset=dataset, labels=labels, learner=learner)
                x, y = (
                    pick(found, metric=metric).sort_values("bound") for metric in (gap, "accuracy")
                )
                bars = {"elinewidth": 0.4, "linewidth": 1.2, "label": f"{learner} on {labels}"}
                if len(found):
                    axes.errorbar(x["mean"], y["mean"], y["sd"].fillna(0), **bars, **series(k))
            axes.set(title=dataset, xlabel=TITLES[gap], ylabel="Accuracy")
        own = lookup(results["audit"], dataset=dataset, metric="gold_gap")
        row[0].axvline(own, color="black", linestyle=":", label="the gold labels' own gap")
    legend(figure, 3)
    caption = (
        "Each line runs through the bounds from tightest to loosest; up and left is better. "
        "Bars are one standard deviation over seeds. The table has every combination."
    )
    return Plot("Accuracy against fairness, over the bound", caption, figure, names)
