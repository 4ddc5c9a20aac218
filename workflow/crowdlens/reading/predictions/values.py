"""The classes and probabilities that a file's rows predict."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from crowdlens.core.crowd import Crowd
from crowdlens.core.errors import counted, first_few
from crowdlens.core.scale import rating_numbers
from crowdlens.core.votes import Array
from crowdlens.reading.labels import key
from crowdlens.reading.predictions.columns import SOFT, column_of_classes, predicted_column
from crowdlens.reading.sheet import Sheet, plain

ROUNDING = 0.005
"""How far a probability that was printed with two decimals may be off."""


@dataclass(frozen=True)
class Values:
    labels: Array | None
    """A class number for each row."""
    probabilities: Array | None
    """[row, class]."""
    notes: list[str]


def _numbers(cells: pd.Series) -> Array:
    """NaN where a cell is no number. A decimal comma and a percent sign are understood."""
    text = cells.str.strip()
    numbers = pd.to_numeric(text.str.rstrip("% ").str.replace(",", "."), errors="coerce")
    return np.asarray(numbers / np.where(text.str.endswith("%"), 100, 1), dtype=float)


def _shares(sheet: Sheet, column: str) -> Array:
    shares = _numbers(sheet.rows[column])
    if (strange := ~((shares >= 0) & (shares <= 1 + 1e-6))).any():
        raise sheet.error(
            f'"{column}" must hold probabilities from 0 to 1, and has '
            f'"{sheet.rows[column][strange].iloc[0]}" on '
            f"{sheet.at(sheet.rows.index[strange][:1000])}. Turn logits, counts or percentages "
            "into probabilities, and fill in blanks."
        )
    return np.asarray(shares.clip(0, 1))


def _class_named(column: str, classes: dict[str, int]) -> int | None:
    """The class of `p:yes`, `prob_yes`, `P(yes)`, `soft_label.yes`, `yes_prob`, or plain `yes`."""
    for cut in re.finditer(r"[:_.(\s]", column):
        before, after = column[: cut.start()], column[cut.end() :].removesuffix(")")
        for kind, name in ((before, after), (after, before)):
            if SOFT.fullmatch(plain(kind)) and key(name) in classes:
                return classes[key(name)]
    if (joined := re.fullmatch(r"(\D+)(\d+)", column)) and SOFT.fullmatch(plain(joined[1])):
        return classes.get(joined[2])
    return classes.get(key(column))


def _class_columns(sheet: Sheet, crowd: Crowd) -> dict[int, str]:
    classes = {key(name): number for number, name in enumerate(crowd.classes)}
    found: dict[int, str] = {}
    for column in sheet.rows:
        number = _class_named(column, classes)
        if number is None and column.startswith("p:"):
            raise sheet.error(
                f'"{column}" is for a class that the labels lack ({first_few(crowd.classes, 10)}). '
                "Rename it, or declare all the classes with --classes."
            )
        if number is not None and found.setdefault(number, column) != column:
            raise sheet.error(f'"{found[number]}" and "{column}" are for one class. Remove one.')
    return found


def _two_classes(of_one: Array, one: Array | int) -> Array:
    of_second = np.where(one == 1, of_one, 1 - of_one)
    return np.stack([1 - of_second, of_second], axis=1)


def _per_class(sheet: Sheet, crowd: Crowd, columns: dict[int, str]) -> Array:
    if len(columns) == 1 and len(crowd.classes) == 2:
        [(number, column)] = columns.items()
        return _two_classes(_shares(sheet, column), number)
    if lacking := [name for number, name in enumerate(crowd.classes) if number not in columns]:
        raise sheet.error(
            f"it has probabilities for some classes, but not for {first_few(lacking)}. "
            f'Add a column "p:{lacking[0]}".'
        )
    shares = np.stack([_shares(sheet, columns[number]) for number in sorted(columns)], axis=1)
    sums = shares.sum(axis=1)
    if (off := np.abs(sums - 1) > ROUNDING * len(columns) + 1e-9).any():
        raise sheet.error(
            f"the probabilities add up to {sums[off][0]:.3g}, not 1, on "
            f"{sheet.at(sheet.rows.index[off][:1000])}. Divide each row by its sum."
        )
    return np.asarray(shares / sums[:, None])


def class_numbers(sheet: Sheet, column: str, crowd: Crowd, label_map: dict[str, str]) -> Array:
    """Each row's class. On an ordered scale, any other number counts as the nearest class."""
    renamed = {key(value): key(name) for value, name in label_map.items()}
    classes = {key(name): number for number, name in enumerate(crowd.classes)}
    row, written = sheet.rows[column].factorize()
    keys = [key(value) for value in written]
    found = np.array([classes.get(k, classes.get(renamed.get(k, ""), -1)) for k in keys])
    if _is_rating(crowd):
        numbers = _numbers(pd.Series(written))
        nearest = np.abs(numbers[:, None] - crowd.values).argmin(axis=1)
        step = np.diff(crowd.values).max(initial=1)
        is_near = np.abs(numbers - crowd.values[nearest]) < step
        found = np.where((found < 0) & is_near, nearest, found)
    if (strange := found[row] < 0).any():
        raise sheet.error(
            f'In "{column}", {counted(strange.sum(), "prediction", "are")} outside the classes '
            f'({first_few(crowd.classes, 10)}): "{first_few(written[found < 0][:1])}" on '
            f"{sheet.at(sheet.rows.index[strange][:1000])}.\n"
            "Correct them, or map each value with --label-map VALUE=CLASS."
        )
    return np.asarray(found[row])


def _is_rating(crowd: Crowd) -> bool:
    return crowd.ordered and rating_numbers(crowd.classes) is not None


def _has_fractions(sheet: Sheet, column: str, crowd: Crowd) -> bool:
    numbers = _numbers(sheet.rows[column])
    between = np.isfinite(numbers) & ~np.isin(numbers, _numbers(pd.Series(crowd.classes)))
    return bool((between & (numbers % 1 > 0)).any())


def _from_one_column(
    sheet: Sheet, column: str, crowd: Crowd, labels: Array | None
) -> tuple[Array, str]:
    """One probability a row is the positive class's, or else the confidence in the row's label."""
    shares = _shares(sheet, column)
    if labels is not None and shares.min() >= 0.5:
        return _two_classes(shares, labels), f'"{column}" is the probability of the row\'s label.'
    if crowd.positive is None:
        raise sheet.error(
            f'which class "{column}" is the probability of cannot be told. '
            f'Name it with --positive, or call the column "p:{crowd.classes[-1]}".'
        )
    note = f'"{column}" is the probability of "{crowd.positive}".'
    return _two_classes(shares, crowd.positive_class()), note


def predicted_values(
    sheet: Sheet, crowd: Crowd, taken: list[str | None], label_map: dict[str, str]
) -> Values:
    """`taken` are the columns with another purpose. Both parts are None if no column predicts."""
    sheet = replace(sheet, rows=sheet.rows.drop(columns=list(filter(None, taken))))
    per_class, hard = _class_columns(sheet, crowd), predicted_column(sheet)
    single = None
    if len(crowd.classes) == 2 and not per_class:
        single = next((name for name in sheet.rows if SOFT.fullmatch(plain(name))), None)
        if hard and not single and _has_fractions(sheet, hard, crowd):
            single, hard = hard, None
    is_confidence = single is not None and _shares(sheet, single).min() >= 0.5
    notes = []
    if not hard and (is_confidence or not (per_class or single)):
        hard = column_of_classes(sheet, crowd.classes, single)
    elif not hard and (unread := sheet.usual("label")):
        notes.append(
            f'"{unread[0]}" is not read, since it may be the truth. If it holds the predictions, '
            'call it "predicted".'
        )
    labels = class_numbers(sheet, hard, crowd, label_map) if hard else None
    if hard:
        rounded = ", rounded to the nearest class" * _has_fractions(sheet, hard, crowd)
        notes.append(f'The predicted labels are those of "{hard}"{rounded}.')
    probabilities = None
    if per_class:
        probabilities = _per_class(sheet, crowd, per_class)
        notes.append(f"The probabilities are those of {first_few(per_class.values())}.")
    elif single:
        probabilities, note = _from_one_column(sheet, single, crowd, labels)
        notes.append(note)
    return Values(labels, probabilities, notes)
