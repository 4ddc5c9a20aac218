"""Tables on annotator models that the paper does not have."""

from collections.abc import Iterator

import pandas as pd

from crowdlens.config.models import THRESHOLDED
from crowdlens.core.table import Row, Table, figures, interval, number, percent
from crowdlens.studies.perspectives.over_seeds import model_difference, seeds_per_model, spreads
from crowdlens.studies.perspectives.result import Scores
from crowdlens.studies.results import Results, required

CONTRASTS = (
    ("aart", "single-task"),
    ("aart", "multi-task"),
    ("aart", "aart-plain"),
    ("aart-raw", "aart"),
    ("multi-task", "multi-task-frozen"),
    ("pooled", "aart"),
    ("pooled", THRESHOLDED),
    ("pooled", "annotator-prior"),
    ("pooled-ensemble", "pooled"),
    ("pooled-ensemble", THRESHOLDED),
    ("pooled-no-attributes", THRESHOLDED),
    ("pooled-no-attributes-ensemble", THRESHOLDED),
)
NO_CONTRAST = "They need two models that are compared, such as pooled and aart."
SIZE_TITLES = {
    "train_items": "Train items",
    "dev_items": "Dev",
    "test_items": "Test",
    "annotators": "Annotators",
    "scored": "Scored",
    "test_ties": "Tied test items",
}


def differences(results: Results) -> Table:
    digits = {"annotator_f1": 2, "global_f1": 2, "disagreement_r": 3, "log_loss": 4}
    records = []
    rows: list[Row] = []
    for dataset, seeds in results.by_seed(Scores).items():
        rows.append([dataset])
        ran = seeds_per_model(seeds)
        for first, second in CONTRASTS:
            if first not in ran or second not in ran:
                continue
            row: Row = [f"{first} minus {second}"]
            for metric in digits:
                difference = model_difference(seeds, first, second, metric)
                records.append((dataset, first, second, metric, *figures(difference)))
                row.append(interval(difference, digits[metric]))
            rows.append(row)
    columns = ["dataset", "model", "against", "metric", "value", "low", "high"]
    return Table(
        "Differences between models",
        "The mean difference over seeds, with its 95% corrected resampled t interval, which allows "
        "for overlapping splits and needs three seeds. An interval that holds 0 is within noise.",
        pd.DataFrame(required(records, NO_CONTRAST), columns=columns),
        ["Contrast", "Annotator F1", "Global F1", "Disagreement r", "Log loss"],
        rows,
    )


def _conditions(dataset: str, seeds: list[Scores]) -> Iterator[tuple[str, str, str, float]]:
    for scores in seeds:
        for name, size in scores.sizes:
            yield dataset, "", name, size
        for model, own in scores.models.items():
            if own.fit:
                yield dataset, model, "predicted_ties", own.fit.predicted_ties
                yield dataset, model, "truncated", own.fit.truncated
                yield dataset, model, "small_crowd", own.fit.small_crowd
                for setting, value in own.fit.chosen.items():
                    yield dataset, model, f"chosen_{setting}", value


def conditions(results: Results) -> Table:
    records = []
    rows: list[Row] = []
    notes = []
    for dataset, seeds in required(results.by_seed(Scores)).items():
        summary = spreads(_conditions(dataset, seeds))
        records += [(*key, found.mean, found.sd, found.n) for key, found in summary.items()]
        trained = [model for model, own in seeds[0].models.items() if own.fit]
        sizes = [number(summary[dataset, "", name].mean, 0) for name in SIZE_TITLES]
        most_cut = max(summary[dataset, model, "truncated"].mean for model in trained)
        rows.append([dataset, *sizes, percent(most_cut)])
        if any(summary[dataset, model, "small_crowd"].mean for model in trained):
            notes.append(
                f"{dataset}: fewer than 10 annotators meet the scoring rule on dev, so global F1 "
                "stands in for annotator F1 in every choice made there."
            )
    return Table(
        "Conditions of training",
        "Means over seeds. A tied majority goes to the first class. The built-in encoders read "
        "English. The CSV also has the mean of each setting chosen on dev.",
        pd.DataFrame(records, columns=["dataset", "model", "metric", "mean", "sd", "seeds"]),
        ["Data set", *SIZE_TITLES.values(), "Texts cut"],
        rows,
        notes,
    )
