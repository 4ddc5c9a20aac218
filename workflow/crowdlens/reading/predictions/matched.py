"""One prediction for each test label, whatever form the file has."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from crowdlens.core.crowd import Crowd, codes
from crowdlens.core.errors import CrowdlensError, counted, first_few
from crowdlens.core.votes import Array, Votes
from crowdlens.reading.predictions import columns
from crowdlens.reading.predictions.parts import train_and_test
from crowdlens.reading.predictions.values import class_numbers, predicted_values
from crowdlens.reading.sheet import Sheet
from crowdlens.reading.sources import Table


@dataclass(frozen=True)
class Matched:
    train: Votes
    test: Votes
    labels: Array | None
    """The predicted class of each test label. None if the file has only probabilities."""
    probabilities: Array | None
    """[test label, class]."""
    per_annotator: bool
    notes: list[str]
    """How the file was read. Holds no id."""


def _item_numbers(ids: pd.Series, crowd: Crowd) -> Array:
    """-1 for an unknown id. Of pooled files, the test items also answer to their file's keys."""
    numbers = codes(ids.str.strip(), crowd.items.index)
    if (numbers >= 0).any() or "split" not in crowd.items:
        return numbers
    test = np.flatnonzero(crowd.items["split"] == "test")
    keys = crowd.items.index[test].str.replace(columns.POOLED_PREFIX, "", regex=True)
    return np.append(test, -1)[codes(ids.str.strip(), keys)] if keys.is_unique else numbers


def _check_items(sheet: Sheet, column: str, item: Array, test: Array, crowd: Crowd) -> None:
    missed = test.copy()
    missed[item[item >= 0]] = False
    if not missed.any():
        return
    if not (item >= 0).any():
        fix = f'Its "{column}" has other ids, such as {first_few(sheet.rows[column], 3)}.'
    elif test.all():
        fix = "Predict them too, or name the column that marks the test part with --split."
    else:
        fix = "Predict them too: a score on the others would not be the test part's."
    raise sheet.error(
        f"it has no prediction for {missed.sum():,} of the {test.sum():,} test items: "
        f"{first_few(crowd.items.index[missed])}.\n{fix}"
    )


def _rows_of(sheet: Sheet, given: Array, wanted: Array, what: str) -> Array:
    """For each wanted key, the one row that gives it, or -1."""
    rows = np.flatnonzero(np.isin(given, wanted) & ~sheet.rows.duplicated().to_numpy())
    keys = pd.Index(given[rows])
    if keys.has_duplicates:
        first = keys[keys.duplicated()][0]
        raise sheet.error(
            f"it has several predictions for one {what}, on "
            f"{sheet.at(sheet.rows.index[given == first])}. A file holds one model and one run; "
            'if its rows are annotators\', call their column "annotator".'
        )
    return np.asarray(np.append(rows, -1)[keys.get_indexer(wanted)])


def _check_pairs(sheet: Sheet, missed: Array, test: Votes, crowd: Crowd) -> None:
    if missed.any():
        first = missed.argmax()
        raise sheet.error(
            f"it has no prediction for {missed.sum():,} of the {len(test):,} test labels, such as "
            f'that of the annotator "{crowd.annotators.index[test.annotator[first]]}" on the item '
            f'"{crowd.items.index[test.item[first]]}". Predict each annotator of each test item.'
        )


def _from_jurors(
    sheet: Sheet, jurors: dict[str, str], row: Array, test: Votes, crowd: Crowd
) -> Sheet:
    """A row per test label, with the cell that lies in its annotator's column."""
    column = pd.Index(list(jurors)).get_indexer(crowd.annotators.index)[test.annotator]
    _check_pairs(sheet, column < 0, test, crowd)
    cells = sheet.rows[list(jurors.values())].to_numpy()[row, column]
    _check_pairs(sheet, cells == "", test, crowd)
    picked = pd.DataFrame({"the annotators' columns": cells}, sheet.rows.index[row], dtype="str")
    return replace(sheet, rows=picked)


def read_predictions(table: Table, crowd: Crowd, label_map: dict[str, str]) -> Matched:
    sheet = columns.open_predictions(table, crowd)
    item_column = columns.item_column(sheet, crowd)
    annotator_column = columns.annotator_column(sheet, crowd, item_column)
    jurors = {} if annotator_column else columns.juror_columns(sheet, crowd, item_column)
    per_annotator = bool(annotator_column or jurors)
    if per_annotator and crowd.anonymous:
        raise CrowdlensError("The votes have no annotator ids, so give one prediction per item.")

    item = _item_numbers(sheet.rows[item_column], crowd)
    in_train, in_test, origin = train_and_test(crowd, sheet, item)
    _check_items(sheet, item_column, item, in_test, crowd)
    train, test = (crowd.votes.where(part[crowd.votes.item]) for part in (in_train, in_test))
    if annotator_column:
        annotator = codes(sheet.rows[annotator_column].str.strip(), crowd.annotators.index)
        given = np.where((item >= 0) & (annotator >= 0), item * test.n_annotators + annotator, -1)
        wanted = test.item * test.n_annotators + test.annotator
        row = _rows_of(sheet, given, wanted, "item and annotator")
        _check_pairs(sheet, row < 0, test, crowd)
    else:
        row = _rows_of(sheet, item, test.item, "item")

    used, place = np.unique(row, return_inverse=True)
    taken = [item_column, annotator_column, *jurors.values()]
    if jurors:  # the jury's verdict is not scored
        taken.append(columns.predicted_column(sheet))
    values = predicted_values(replace(sheet, rows=sheet.rows.iloc[used]), crowd, taken, label_map)
    labels = None if values.labels is None else values.labels[place]
    probabilities = None if values.probabilities is None else values.probabilities[place]
    notes = [
        f"Read {sheet.name} as a prediction per {'annotator' if per_annotator else 'item'}, with "
        f'the item ids in "{item_column}". The test items are {origin}.',
        *sheet.notes,
        *values.notes,
    ]
    if jurors:
        picked = _from_jurors(sheet, jurors, row, test, crowd)
        labels = class_numbers(picked, picked.rows.columns[0], crowd, label_map)
    if labels is None and probabilities is None:
        raise sheet.error(
            f"none of its columns ({first_few(sheet.rows, 10)}) holds predictions. Call the labels "
            f'"predicted", and probabilities "p:CLASS", as in "p:{crowd.classes[-1]}".'
        )
    if unknown := sheet.rows[item_column][item < 0].nunique():
        notes.append(f"Left out the predictions for {counted(unknown, 'item')} without a label.")
    if per_annotator and labels is not None and np.array_equal(labels, test.label):
        notes.append("Warning: every prediction equals its label. Is that column the truth?")
    return Matched(train, test, labels, probabilities, per_annotator, notes)
