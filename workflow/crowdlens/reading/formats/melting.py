"""From the chosen columns of a wide table to a row per vote, with an account of the choice."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from crowdlens.config.dataset import Reading
from crowdlens.core.errors import counted, first_few
from crowdlens.reading import names
from crowdlens.reading.formats import ids
from crowdlens.reading.formats.cells import BLANK
from crowdlens.reading.formats.columns import Choice
from crowdlens.reading.sheet import ROW_NUMBER, Sheet


@dataclass(frozen=True)
class Panel:
    choice: Choice
    ids: dict[str, str]
    """Each column of votes, with the id of its annotator (or item, if transposed)."""
    paired: dict[str, str] = field(default_factory=dict)
    """By number, the columns that say who gave a numbered column's vote."""
    beside_outcome: bool = False
    """Whether a column such as `label` holds what came of the votes."""


def _are_numbered_labels(columns: list[str]) -> bool:
    patterns = names.families(columns)
    if [len(members) for members in patterns.values()] != [len(columns)]:
        return False
    [pattern] = patterns
    return names.mentions(pattern, names.VOTES) and not names.mentions(pattern, names.PEOPLE)


def _are_slots(panel: Panel) -> bool:
    """Whether `label1`, `label2` ... are filled from the left, by whoever voted."""
    if panel.beside_outcome:
        return True
    filled = panel.choice.cells.matrix(list(panel.ids)) != BLANK
    # With fewer columns or lengths, a second coder may just have checked a part of the items.
    ragged = filled.shape[1] > 3 and len(np.unique(filled.sum(axis=1))) > 2
    return bool(ragged and (filled[:, :-1] >= filled[:, 1:]).all())


def _account(long: Sheet, panel: Panel, spec: Reading, transposed: bool) -> Sheet:
    """Notes are stored and reported, so they name no column: a column may be named for a person."""
    choice = panel.choice
    down, across = ("annotator", "item") if transposed else ("item", "annotator")
    long = long.noting(
        f"Each row is an {down}, and each of {len(panel.ids):,} columns an {across}."
    )
    if choice.empty:
        long = long.noting(f"Left out {counted(len(choice.empty), 'empty column')}.")
    if numbers := [k + 1 for k, c in enumerate(choice.sheet.rows) if c in choice.left]:
        long = long.noting(f"Left out column number {first_few(numbers)}: no votes.")
    reasons: dict[str, list[str]] = {}
    for column in panel.ids:
        why = "named by --annotator-columns" if spec.annotator_columns else choice.reason(column)
        reasons.setdefault(f"Took as {across}s ({why})", []).append(column)
    for column, why in choice.left.items():
        reasons.setdefault(f"Left out ({why})", []).append(column)
    for heading, columns in reasons.items():
        long = long.telling(f"{heading}: {first_few(columns, 20)}.")
    return long


def melt(panel: Panel, spec: Reading, carried: list[str], transposed: bool) -> Sheet:
    """A row per filled cell of the panel's columns."""
    sheet, columns = panel.choice.sheet, list(panel.ids)
    filled = [np.flatnonzero(sheet.rows[column].str.strip() != "") for column in columns]
    order = np.argsort(np.concatenate(filled), kind="stable")
    rows = np.concatenate(filled)[order]

    def gathered(sources: list[str]) -> pd.Series:
        parts = [sheet.rows[c].take(at) for c, at in zip(sources, filled, strict=True)]
        return pd.concat(parts).take(order)

    own_ids = sheet.rows[sheet.id_name].take(rows)
    which = np.repeat(range(len(columns)), [len(at) for at in filled])[order]
    across = pd.array(list(panel.ids.values()), dtype="str").take(which)
    numbers = [(names.numbered(column) or ("", ""))[1] for column in columns]
    numbered = not transposed and not spec.annotator_columns and _are_numbered_labels(columns)
    if panel.paired and set(numbers) <= panel.paired.keys():
        across = gathered([panel.paired[number] for number in numbers]).array
        sheet = sheet.telling(f"Who gave each label: {first_few(panel.paired.values())}.")
    elif numbered and _are_slots(panel):
        across = ids.unknown_annotators(rows)
        sheet = sheet.telling("If each column is one person's, name them with --annotator-columns.")
    if sheet.id_name == ROW_NUMBER or not sheet.rows[sheet.id_name].is_unique:
        carried = list(dict.fromkeys([*carried, *list(panel.choice.left)[:20]]))  # for the check
    item, annotator = (across, own_ids.array) if transposed else (own_ids.array, across)
    long = ids.votes_of(sheet, rows, item, annotator, gathered(columns).array, carried)
    if transposed:
        long = replace(long, id_name=None, spare_ids=())
    return _account(long, panel, spec, transposed)
