"""The table of newcomers."""

import numpy as np
import pandas as pd

from crowdlens.core.estimate import Spread
from crowdlens.core.table import Row, Table, figures, interval, spread
from crowdlens.studies.perspectives.newcomer_result import Newcomers
from crowdlens.studies.results import Results, required
from crowdlens.studies.seeds import paired_difference

NEEDS = (
    "They need pooled among the models, newcomer_seeds above 0, "
    "and enough annotators with 20 training labels."
)


def with_newcomers(results: Results) -> dict[str, list[Newcomers]]:
    """The data sets and seeds in which some annotator could be left out."""
    runs = {
        dataset: [found for found in seeds if found.count]
        for dataset, seeds in results.by_seed(Newcomers).items()
    }
    return required({dataset: seeds for dataset, seeds in runs.items() if seeds}, NEEDS)


def newcomers(results: Results) -> Table:
    records = []
    rows: list[Row] = []
    for dataset, seeds in with_newcomers(results).items():
        count = np.mean([found.count for found in seeds])
        test_over_train = float(np.mean([found.test_over_train for found in seeds]))
        rows.append([f"{dataset} ({count:.0f} newcomers a seed)"])
        for shown in seeds[0].after:
            row: Row = [str(shown)]
            for metric, digits in (("log_loss", 4), ("annotator_f1", 1)):
                now = [getattr(found.after[shown], metric) for found in seeds]
                before = [getattr(found.after[0], metric) for found in seeds]
                score = Spread.of(now)
                change = paired_difference(now, before, test_over_train)
                records.append(
                    (dataset, shown, metric, score.mean, score.sd, score.n, *figures(change))
                )
                row.append(spread(score.mean, score.sd, digits))
                row.append(interval(change, digits) if shown else "")
            rows.append(row)
    columns = ["dataset", "shown", "metric", "mean", "sd", "seeds", "change", "low", "high"]
    return Table(
        "Newcomers",
        "The pooled model on annotators whom it was not trained on, after seeing some of their "
        "labels on training items. Newcomers are a fifth of those with 20 training labels. Each "
        "counts equally. Changes are from 0 labels, with 95% intervals over seeds.",
        pd.DataFrame(records, columns=columns),
        ["Labels seen", "Log loss", "Change", "Annotator F1", "Change"],
        rows,
    )
