from typing import Any

import pandas as pd

from crowdlens.api.crowds import Labels, as_crowd, as_text
from crowdlens.core.crowd import Crowd
from crowdlens.core.errors import CrowdlensError
from crowdlens.reading.predictions.matched import read_predictions
from crowdlens.reading.sources import Table
from crowdlens.studies.scoring import claims, study, tables


def score(
    labels: Labels,
    predictions: Table,
    min_labels: int = 5,
    label_map: dict[Any, Any] | None = None,
    **options: Any,
) -> pd.DataFrame:
    """How does a model compare? The columns `metric`, `value`, `low` and `high`.

    `predictions` has a row per item, or per item and annotator, with a `predicted` label, a column
    `p:CLASS` for each class, or both. An undefined value is missing. `label_map` renames labels
    and predictions, and `options` are those of `read`. The frame's `attrs` hold the `finding`, and
    `notes` on how the predictions were read.
    """
    if min_labels < 1:
        raise CrowdlensError(f"--min-labels must be at least 1, not {min_labels}.")
    if label_map and not isinstance(labels, Crowd):
        options["label_map"] = label_map
    crowd = as_crowd(labels, options)
    matched = read_predictions(predictions, crowd, as_text(label_map or {}))
    scored = study.score(crowd, matched, min_labels)
    table = tables.by_metric(scored)
    table.attrs = {
        "finding": claims.sentence(scored),
        "notes": scored.notes + claims.reasons(scored),
    }
    return table
