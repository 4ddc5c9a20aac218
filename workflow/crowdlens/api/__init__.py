"""The Python interface: pandas frames in, pandas frames out, and no torch."""

import warnings
from typing import Any

import pandas as pd

from crowdlens.aggregators.names import DEFAULT
from crowdlens.api.crowds import Labels, as_crowd, read
from crowdlens.core.crowd import Crowd
from crowdlens.studies.consensus.labels import label_items
from crowdlens.studies.inspection import Inspection

__all__ = ["Crowd", "aggregate", "audit_workers", "inspect", "read"]


def inspect(labels: Labels, **options: Any) -> Inspection:
    """How a file is read, its first votes, the analyses it allows, and what would allow more.

    `options` are those of `read`. Print the result, or use its `account`, `votes`, `analyses`,
    `flags` and `crowd`.
    """
    return Inspection.of(as_crowd(labels, options))


def aggregate(
    labels: Labels,
    method: str = DEFAULT,
    *,
    max_gap: float | None = None,
    use_gold: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """One label per item: the columns `item`, `label`, `confidence`, and `p:<class>` per class.

    On an ordered scale the label is the posterior's median, and `mean` is its mean.
    With `use_gold`, items keep their gold label, and the others' probabilities are recalibrated on
    them. With `max_gap`, the labels are those of highest expected accuracy among all whose positive
    rates differ between groups by at most that much. `options` are those of `read`.

    The frame's `attrs` hold `converged`; `ties`, the items whose `votes` and whose `labels` are
    tied; and with a bound `fairness`, an account of what the bound changed.
    """
    labelling = label_items(as_crowd(labels, options), method, max_gap, use_gold)
    for warning in labelling.consensus.warnings:
        warnings.warn(warning, stacklevel=2)
    table = labelling.final_table(probabilities=True)
    table.attrs = {"converged": labelling.consensus.converged, "ties": labelling.ties()}
    if labelling.fair:
        table.attrs["fairness"] = str(labelling.fair)
    return table


def audit_workers(labels: Labels, **options: Any) -> pd.DataFrame:
    """A row per worker: agreement, accuracy with gold, and with groups their gaps and a test.

    `options` are those of `read`.
    """
    from crowdlens.studies.workers import audit

    return audit.audit_workers(as_crowd(labels, options)).reset_index()
