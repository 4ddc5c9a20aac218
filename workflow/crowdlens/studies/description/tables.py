"""Tables that describe the data."""

import math
from itertools import groupby

import pandas as pd

from crowdlens.core.errors import first_few
from crowdlens.core.estimate import Spread
from crowdlens.core.table import Cell, Row, Table, number, percent, spread
from crowdlens.studies.description.result import Cohort, Description
from crowdlens.studies.published import COLUMNS, published, published_columns
from crowdlens.studies.results import Results, required

SIZES = {
    "annotators": ("Annotators", 0),
    "annotations_per_annotator": ("Labels per annotator", 1),
    "texts": ("Items", 0),
    "annotations_per_text": ("Labels per item", 1),
    "annotations": ("Labels", 0),
}
"""The title and the digits of each column of Table 2."""
COHORT_TITLES = {
    "positive_rate": "Positive rate",
    "majority_agreement": "Agrees with majority",
    "accuracy": "Accuracy",
}


def _sizes(description: Description) -> dict[str, tuple[float, float]]:
    """A count has no standard deviation."""
    per_annotator = description.labels_per_annotator
    per_item = description.labels_per_item
    return {
        "annotators": (per_annotator.n or math.nan, math.nan),
        "annotations_per_annotator": (per_annotator.mean, per_annotator.sd),
        "texts": (per_item.n, math.nan),
        "annotations_per_text": (per_item.mean, per_item.sd),
        "annotations": (description.labels, math.nan),
    }


def table2(results: Results) -> Table:
    records, rows = [], []
    for dataset, description in required(results.of(Description)).items():
        row: Row = [dataset]
        for metric, (mean, sd) in _sizes(description).items():
            theirs = published(results.context, dataset, "", metric)
            records.append((dataset, "", metric, mean, sd, math.nan, *published_columns(theirs)))
            paper = f"paper {spread(theirs.mean, theirs.sd, 0)}" if theirs else ""
            _, digits = SIZES[metric]
            row.append(Cell(spread(mean, sd, digits), paper))
        rows.append(row)
    return Table(
        results.context.for_papers("Table 2. The data sets", "Sizes"),
        "Counted from the data after repeats are dropped; mean ± standard deviation.",
        pd.DataFrame(records, columns=COLUMNS),
        ["Data set", *(title for title, _ in SIZES.values())],
        rows,
    )


def agreement(results: Results) -> Table:
    records: list[tuple[str, str, float]] = []
    rows: list[Row] = []
    for dataset, description in required(results.of(Description)).items():
        raw = description.raw_agreement.value
        alpha = description.krippendorff_alpha.value
        shares = description.class_shares.items()
        records.append((dataset, "ties", description.ties))
        records.append((dataset, "raw_agreement", raw))
        records.append((dataset, "krippendorff_alpha", alpha))
        records += [(dataset, f"share:{name}", share) for name, share in shares]
        listed = first_few([f"{name}: {percent(share)}" for name, share in shares], 8)
        rows.append([dataset, listed, number(raw), number(alpha), number(description.ties, 0)])
    return Table(
        "Classes and agreement",
        "Raw agreement is the chance that two labels of an item are the same. Krippendorff's alpha "
        "corrects it for chance: 1 is perfect and 0 is luck. On a declared scale, alpha counts a "
        "near miss less. Both need items with two labels, and alpha needs two classes in use.",
        pd.DataFrame(records, columns=["dataset", "metric", "value"]),
        ["Data set", "Class shares", "Raw agreement", "Alpha", "Tied items"],
        rows,
        words=2,
    )


def _spreads(cohort: Cohort) -> dict[str, Spread]:
    return {
        "majority_agreement": cohort.majority_agreement,
        "positive_rate": cohort.positive_rate,
        "accuracy": cohort.accuracy,
    }


def attributes(results: Results) -> Table:
    cohorts = {dataset: found.cohorts for dataset, found in results.of(Description).items()}
    records = [
        (dataset, cohort.attribute, cohort.value, cohort.annotators, metric, found.mean, found.sd)
        for dataset in cohorts
        for cohort in cohorts[dataset]
        for metric, found in _spreads(cohort).items()
        if found.n
    ]
    columns = ["dataset", "attribute", "value", "annotators", "metric", "mean", "sd"]
    data = pd.DataFrame(
        required(records, "They need an attribute that three annotators share."), columns=columns
    )
    metrics = [metric for metric in COHORT_TITLES if metric in set(data["metric"])]

    rows: list[Row] = []
    for dataset in cohorts:
        for attribute, alike in groupby(cohorts[dataset], key=lambda cohort: cohort.attribute):
            rows.append([f"{dataset}: {attribute}" if len(cohorts) > 1 else attribute])
            for cohort in alike:
                spreads = [_spreads(cohort)[metric] for metric in metrics]
                cells = [spread(found.mean, found.sd, 2) for found in spreads]
                rows.append([cohort.value, number(cohort.annotators, 0), *cells])
    return Table(
        "Annotators by attribute",
        "Mean ± standard deviation over annotators. They labelled different items, so a difference "
        "may be the items'. Values that fewer than three annotators share are not shown.",
        data,
        ["Value", "Annotators", *(COHORT_TITLES[metric] for metric in metrics)],
        rows,
    )


def analyses(results: Results) -> Table:
    records = []
    rows: list[Row] = []
    for dataset, description in required(results.of(Description)).items():
        rows.append([dataset])
        rows.append(["Reading", " ".join(description.notes)])
        for outcome in description.outcomes:
            records.append((dataset, outcome.analysis, outcome.obstacle))
            said = f"Not run. {outcome.obstacle}" if outcome.obstacle else "Run."
            rows.append([outcome.title, said])
        records += [(dataset, "note", note) for note in description.notes]
    return Table(
        "What was run",
        "How each file was read, and which analyses its columns allow.",
        pd.DataFrame(records, columns=["dataset", "topic", "text"]),
        ["Step", "Outcome"],
        rows,
        words=2,
    )
