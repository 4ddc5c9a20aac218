"""What gold labels say about the labels: which method to use, and its error rates by group."""

import pandas as pd

from crowdlens.core.estimate import Estimate
from crowdlens.core.table import UNDEFINED, Row, Table, figures, interval, number
from crowdlens.stats.reliability import Reliability
from crowdlens.studies.consensus.by_group import Group
from crowdlens.studies.consensus.claims import advice
from crowdlens.studies.consensus.result import Comparison
from crowdlens.studies.consensus.tables import Line, gold_is_vote, ranked_rows
from crowdlens.studies.results import Results, required

METHOD_TITLES = {
    "accuracy": "Accuracy",
    "mae": "Mean absolute error",
    "confidence": "Mean confidence",
    "log_loss": "Log loss",
    "calibration_error": "Calibration error",
}
RATE_TITLES = {
    "positive_rate": "Labelled positive",
    "error": "Wrong",
    "fpr": "False positives",
    "fnr": "Misses",
}
SAMPLED = (
    "The error rates are estimated for all of a group's items. They hold only if the items with "
    "gold were drawn at random, which may be within each group and label."
)
NO_ERROR_RATES = "Error rates need gold labels that do not come from the crowd's own vote."


def reliabilities(comparison: Comparison) -> dict[str, Reliability]:
    methods = comparison.methods.items()
    return {name: method.reliability for name, method in methods if method.reliability}


def _method_lines(comparison: Comparison) -> dict[str, Line]:
    lines = {}
    for method, found in reliabilities(comparison).items():
        scores = comparison.methods[method].scores
        lines[method] = {
            "accuracy": scores.accuracy,
            **({"mae": scores.mae} if scores.mae else {}),
            "confidence": Estimate(found.confidence),
            "log_loss": Estimate(found.log_loss),
            "calibration_error": Estimate(found.calibration_error),
        }
    return lines


def methods(results: Results) -> Table:
    comparisons = results.of(Comparison, "aggregate")
    scored = {name: lines for name, found in comparisons.items() if (lines := _method_lines(found))}
    measured = {metric for lines in scored.values() for line in lines.values() for metric in line}
    metrics = [metric for metric in METHOD_TITLES if metric in measured]
    records, notes = [], []
    rows: list[Row] = []
    for dataset, lines in scored.items():
        rows += [[dataset], *ranked_rows(lines, metrics, gold_is_vote(results, dataset))]
        for method, line in lines.items():
            records += [(dataset, method, name, *figures(value)) for name, value in line.items()]
        independent_gold = not results.context.datasets[dataset].gold_is_vote
        notes.append(" ".join([f"{dataset}:", *advice(comparisons[dataset], independent_gold)]))
    columns = ["dataset", "method", "metric", "value", "low", "high"]
    return Table(
        "Which aggregator to use",
        "Each method on the items with gold. A confidence that can be believed is close to the "
        "accuracy. The calibration error is their mean distance within tenths of confidence. In "
        "the log loss, a probability counts as at least one in a million. The best is bold.",
        pd.DataFrame(required(records, "They need aggregation, and gold labels."), columns=columns),
        ["Method", *(METHOD_TITLES[metric] for metric in metrics)],
        rows,
        notes,
    )


def error_rates(results: Results) -> Table:
    records, notes = [], []
    lines: dict[str, list[tuple[Group, dict[str, Estimate]]]] = {}
    for dataset, comparison in results.of(Comparison, "aggregate").items():
        if comparison.by_group is None:
            continue
        is_vote = gold_is_vote(results, dataset)
        has_gold = not is_vote and any(group.gold_items for group in comparison.by_group.groups)
        if has_gold and comparison.by_group.sampled:
            notes.append(f"{dataset}: {SAMPLED}")
        if not has_gold:
            notes.append(f"{dataset}: {NO_ERROR_RATES}")
        notes.append(f'{dataset}: The positive class is "{comparison.by_group.positive}".')
        for group in comparison.by_group.groups:
            rates = group.rates if has_gold else {"positive_rate": group.rates["positive_rate"]}
            records += [(dataset, group.name, name, *figures(rate)) for name, rate in rates.items()]
            lines.setdefault(dataset, []).append((group, rates))
    columns = ["dataset", "group", "metric", "value", "low", "high"]
    data = pd.DataFrame(required(records, "They need items in groups."), columns=columns)
    metrics = [metric for metric in RATE_TITLES if metric in set(data["metric"])]
    rows: list[Row] = []
    for dataset, groups in lines.items():
        rows.append([dataset])
        for group, rates in groups:
            cells: Row = [interval(rates[name]) if name in rates else UNDEFINED for name in metrics]
            rows.append([group.name, number(group.items, 0), *cells])
    if data["value"].isna().any():
        notes.append("n/a: the group has too few gold labels, or none of that class.")
    return Table(
        "The labels in each group",
        "Shares of each group's items in labels.csv, for the positive class against the rest, with "
        "95% intervals. False positives are counted among the items that are not positive, and "
        "misses among those that are.",
        data,
        ["Group", "Items", *(RATE_TITLES[metric] for metric in metrics)],
        rows,
        notes,
    )
