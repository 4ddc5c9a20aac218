"""The first items to label, and the labels' stability."""

import pandas as pd

from crowdlens.core.estimate import Estimate
from crowdlens.core.table import Cell, Row, Table, figures, interval, number, percent
from crowdlens.studies.next_labels.result import NextLabels
from crowdlens.studies.results import NOT_FOR_PUBLIC, Results, required

BESIDE = {"with_others": "As many other votes", "with_all": "All votes", "with_gold": "Gold"}
NEEDS = f"They need an item that could get another label. {NOT_FOR_PUBLIC}"
Curves = dict[str, dict[int, Estimate]]


def first_items(results: Results) -> Table:
    """A public data set's ids may be its texts, so it has none."""
    shown = {
        dataset: found.first
        for dataset, found in results.of(NextLabels).items()
        if len(found.first) and not results.context.datasets[dataset].public
    }
    rows: list[Row] = []
    for dataset, items in required(shown, NEEDS).items():
        if len(shown) > 1:
            rows.append([dataset])
        for item, votes, confidence, gain in items.itertuples(index=False):
            rows.append([item, f"{votes:,}", number(confidence), number(gain)])
    caption = (
        "The first rows of next.csv. Gain is the expected fall in the item's error from one more "
        "label by a typical annotator. It rests on the confidence, which cannot see mistakes that "
        "all annotators share."
    )
    data = pd.concat(shown, names=["dataset"]).reset_index("dataset")
    return Table(
        "Items to label next", caption, data, ["Item", "Votes", "Confidence", "Gain"], rows
    )


def curves(results: Results) -> dict[str, Curves]:
    """For each data set and each kind of other label, the figures by the number of votes."""
    found: dict[str, Curves] = {}
    for dataset, result in results.of(NextLabels).items():
        for kind in BESIDE:
            if kind == "with_gold" and results.context.datasets[dataset].gold_is_vote:
                continue
            for step in result.stability.steps if result.stability else []:
                if (estimate := getattr(step, kind)).defined:
                    found.setdefault(dataset, {}).setdefault(kind, {})[step.votes] = estimate
    return required(
        found, "They need the analysis of what to label next, on items with several votes."
    )


def _cell(estimate: Estimate | None, ordered: bool) -> Cell | str:
    if estimate is None:
        return ""
    if ordered:
        return interval(estimate, 2)
    return Cell(percent(estimate.value), f"[{percent(estimate.low)}, {percent(estimate.high)}]")


def stability(results: Results) -> Table:
    by_dataset = curves(results)
    kinds = [kind for kind in BESIDE if any(kind in own for own in by_dataset.values())]
    rows: list[Row] = []
    records, notes = [], []
    for dataset, own in by_dataset.items():
        result = results.of(NextLabels)[dataset]
        assert result.stability
        ordered, named = result.plan.ordered, len(by_dataset) > 1
        if named:
            rows.append([dataset])
        for votes in sorted(set().union(*own.values())):
            cells = [_cell(own.get(kind, {}).get(votes), ordered) for kind in kinds]
            rows.append([str(votes), *cells])
        measure = "distance" if ordered else "same"
        for kind, curve in own.items():
            records += [(dataset, k, kind, measure, *figures(e), e.n) for k, e in curve.items()]
        figure = "mean distance between the ratings" if ordered else "share with the same label"
        notes.append(
            f"{dataset}: " * named + f"The {figure}, over {result.stability.items:,} items with "
            f"{result.stability.depth} votes or more."
        )
    caption = (
        "Labels made from a few random votes of each item, beside other labels of the same items, "
        "with 95% intervals. Other votes show what a repeat of the job would give. All votes "
        "include these, which flatters the last rows."
    )
    columns = ["dataset", "votes", "beside", "measure", "value", "low", "high", "items"]
    return Table(
        "How stable the labels are with fewer votes",
        caption,
        pd.DataFrame(records, columns=columns),
        ["Votes an item", *(BESIDE[kind] for kind in kinds)],
        rows,
        notes,
    )
