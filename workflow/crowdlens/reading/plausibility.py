"""The one check after every reader: does the result look like crowd labels?

A doubt is a refusal that names the flag which settles it. If the user has given that flag, it is
a warning at most.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from shlex import quote

import numpy as np
import pandas as pd

from crowdlens.config.dataset import Reading
from crowdlens.core.crowd import UNKNOWN
from crowdlens.core.errors import counted, first_few
from crowdlens.core.votes import Array
from crowdlens.reading import names, questions, roles
from crowdlens.reading.labels import NUMBER, key
from crowdlens.reading.limits import MAX_CLASSES
from crowdlens.reading.sheet import ROW_NUMBER, Sheet

FEWEST_VOTES = 6
"""Fewer votes fit too many readings to rule one out."""
MOST_COLUMNS = 60
PACKED = re.compile(r"(?s)[\[{].*['\",:].*[\]}]")


@dataclass(frozen=True)
class Doubt:
    message: str
    settled: bool
    """Whether the user's flags have chosen this reading."""
    warning: str = ""
    """What to say then."""


@dataclass(frozen=True)
class Table:
    """A sheet with known roles, and what the signs share."""

    sheet: Sheet
    spec: Reading

    def column(self, role: str) -> pd.Series:
        return self.sheet.rows[self.sheet.roles[role]]

    def name(self, role: str) -> str:
        own = self.sheet.id_name if role == "item" else None
        return own or self.sheet.roles[role]

    @cached_property
    def item(self) -> Array:
        return np.asarray(self.sheet.votes["item"].cat.codes, dtype=np.int64)

    @cached_property
    def annotator(self) -> Array:
        return np.asarray(self.sheet.votes["annotator"].cat.codes, dtype=np.int64)

    @cached_property
    def label(self) -> Array:
        return np.asarray(self.sheet.votes["label"].cat.codes, dtype=np.int64)

    @cached_property
    def classes(self) -> list[str]:
        return list(self.sheet.votes["label"].cat.categories[: 5 * MAX_CLASSES])

    @cached_property
    def others(self) -> list[str]:
        used = {self.sheet.roles[role] for role in roles.ROLES} | {self.sheet.id_name}
        return [column for column in self.sheet.rows if column not in used][:MOST_COLUMNS]

    @property
    def is_anonymous(self) -> bool:
        return bool(self.column("annotator").iloc[0].startswith(UNKNOWN))


def _combined(one: Array, other: Array) -> pd.Series:
    return pd.Series(one * (other.max() + 1) + other)


def _item_is_a_row_number(table: Table) -> Doubt | None:
    """Nearly every item has one vote, though another column repeats."""
    votes = len(table.item)
    if table.item.max() + 1 < 0.9 * votes:
        return None
    described = [table.sheet.guess(role) for role in ("gold", "group")]
    found = {}
    for column in table.others:
        if names.mentions(column, names.ASIDES | {"batch", "block", "page", "session", "round"}):
            continue
        codes, values = table.sheet.rows[column].factorize()
        once_each = _combined(codes, table.annotator).nunique() >= 0.9 * votes
        if once_each and 1 < len(values) <= votes / 1.5 and column not in described:
            found[column] = len(values)
    if not found or (table.annotator.max() + 1 > 0.9 * votes and not table.is_anonymous):
        return None
    better = max(found, key=lambda column: found[column])
    sign = f'nearly every "{table.name("item")}" has one label, though "{better}" repeats'
    return Doubt(
        f'{sign}: "{table.name("item")}" looks like a row number.\nName the column of items, as in '
        f"--item {quote(better)} (in a config: item).",
        settled=bool(table.spec.item),
        warning=f"{sign}.",
    )


def _telling_apart(table: Table, repeated: Array) -> dict[str, int]:
    """The columns that tell an annotator's repeated labels apart, with their counts of values.

    A time or a row number would too, so the column's values must be shared between annotators.
    """
    pair = _combined(table.item, table.annotator)[repeated].factorize()[0]
    found = {}
    for column in table.others:
        codes, values = table.sheet.rows[column][repeated].factorize()
        apart = _combined(pair, codes).nunique() >= 0.95 * len(pair)
        if apart and len(values) <= len(pair) / 1.5 and not names.mentions(column, names.ASIDES):
            found[column] = len(values)
    return found


def _repeats(table: Table) -> Doubt | None:
    """Many repeats that conflict are different items, or different questions."""
    pair = _combined(table.item, table.annotator)
    if np.diff(np.sort(pair)).all():
        return None
    repeated = pair.duplicated(keep=False).to_numpy()
    if repeated.mean() < 0.1 and not (table.is_anonymous and repeated.any()):
        return None
    distinct = pd.DataFrame({"pair": pair, "label": table.label})[repeated].drop_duplicates()
    conflicts = distinct.loc[distinct["pair"].duplicated(), "pair"].nunique()
    if not conflicts:
        return None
    item, spec = table.name("item"), table.spec
    sign = f'{counted(conflicts, "time")} an annotator gave one "{item}" different labels'
    if table.is_anonymous:
        sign = f'one "{item}" has several rows of votes'
    found = _telling_apart(table, repeated)
    if not found:
        if not table.is_anonymous and (conflicts < 3 or 2 * conflicts < pair.nunique()):
            return None
        advice = "Name the column of items with --item, or choose with --repeats first or last."
        lines = table.sheet.at(table.sheet.rows.index[repeated][:1000])
        return Doubt(f"{sign}, on {lines}.\n{advice}", spec.repeats is not None)
    column = min(found, key=lambda c: (not names.mentions(c, names.ITEMS), found[c]))
    sign += f', and "{column}" tells them apart'
    values = table.sheet.rows[column]
    both = f"--item {quote(f'{item},{column}')}"
    if values.nunique() <= min(table.item.max() + 1, MAX_CLASSES):
        more = f" If each is an item of its own, add {both}."
        message = f"{sign}: {questions.listing(list(values.unique()))}{more}"
    else:
        one_each = _combined(table.item, values.factorize()[0]).nunique() == values.nunique()
        flag = f"--item {quote(column)}" if one_each else both
        message = f"{sign}.\nName the column of items, as in {flag} (in a config: item)."
    return Doubt(message, spec.repeats is not None)


def _label_is_the_gold(table: Table) -> Doubt | None:
    """All votes of every item agree, and another column varies within items."""
    items = table.item.max() + 1
    if not table.others or len(table.item) - items < 3 or "label" in table.sheet.settled:
        return None
    if _combined(table.item, table.label).nunique() > items:
        return None
    sheet, classes = table.sheet, set(map(key, table.classes))
    found = roles.could_be_answers(sheet, roles.varying(sheet, sheet.roles["item"], table.others))
    if table.annotator.max() + 1 < len(table.item):
        found = roles.varying(sheet, sheet.roles["annotator"], found)
    for column in sorted(found, key=lambda c: not names.mentions(c, names.VOTES)):
        values = set(map(key, sheet.rows[column].unique()))
        by_name = names.mentions(column, names.VOTES)
        if by_name or 2 * len(values & classes) >= len(values) or len(values) <= min(items / 3, 5):
            label = table.name("label")
            sign = f'"{label}" is the same in all rows of each item, while "{column}" varies'
            return Doubt(
                f'{sign}: "{label}" looks like the gold label or the majority.\nName the column '
                f"of votes, as in --label {quote(column)} (in a config: label).",
                settled=bool(table.spec.label or table.spec.question),
                warning=f"{sign}.",
            )
    return None


def _classes_are_something_else(table: Table) -> Doubt | None:
    """Classes that are lists, sentences, or the annotators' names."""
    classes, spec = table.classes, table.spec
    people = set(table.sheet.votes["annotator"].cat.categories[:1000])
    words = [name for name in classes if not re.fullmatch(r".|[\d\s.,+-]*", name)]
    sentences = names.mostly(len(name.split()) > 3 for name in classes)
    if any(PACKED.fullmatch(name.strip()) for name in classes):
        what = "lists or objects, which could not be unpacked"
    elif sentences and len(classes) > max(len(table.label) / 2, 3) and " + " not in "".join(words):
        what = "sentences"
    elif len(people.intersection(words)) > max(1, len(classes) / 2):
        what = "annotators' names"
    else:
        return None
    return Doubt(
        f'the labels are {what}, such as "{first_few(classes[:1])}".\nName the column of votes '
        "with --label or --annotator-columns, or list the classes with --classes if these are "
        "right.",
        settled=bool(spec.classes or (spec.label and what == "sentences")),
    )


def _rows_are_questions(table: Table) -> Doubt | None:
    """Where rows have no ids, two questions show only in their different answers."""
    if table.sheet.id_name != ROW_NUMBER or len(table.classes) < 4 or table.sheet.question:
        return None
    for column in table.others:
        codes, values = table.sheet.rows[column].factorize()
        kinds = pd.Series(table.label).groupby(codes).nunique()
        if 1 < len(values) <= 20 and kinds.min() > 1 and kinds.sum() == len(table.classes):
            listed = first_few(values, 20)
            return Doubt(
                f'each value of "{column}" has labels of its own, so these are different '
                f"questions: {listed}.\nChoose one, as in --question {quote(values[0])}, or list "
                "all the classes with --classes.",
                settled=bool(table.spec.classes),
            )
    return None


def _one_item(table: Table) -> Doubt | None:
    if table.item.max() > 0 or len(table.item) == table.annotator.max() + 1:
        return None
    item = table.name("item")
    message = f'"{item}" is the same in every row.\nName the column of items with --item.'
    return Doubt(message, bool(table.spec.item or table.spec.repeats))


def _word_among_numbers(table: Table) -> Doubt | None:
    words = [name for name in table.classes if not NUMBER.fullmatch(key(name))]
    if not 0 < 2 * len(words) < len(table.classes) - len(words) or table.spec.classes:
        return None
    warning = f"most classes are numbers, but not {first_few(words)}. See --missing, --label-map."
    return Doubt("", settled=True, warning=warning)


def _gold_votes(table: Table) -> Doubt | None:
    people = table.sheet.votes["annotator"].cat.categories[:1000]
    if not (found := [name for name in people if len(name) > 2 and names.names_a_result(name)]):
        return None
    warning = f"{first_few(found)} votes like any annotator. If it is none, remove its rows."
    return Doubt("", settled=True, warning=warning)


SIGNS: tuple[Callable[[Table], Doubt | None], ...] = (
    _classes_are_something_else,
    _item_is_a_row_number,
    _repeats,
    _one_item,
    _rows_are_questions,
    _label_is_the_gold,
    _word_among_numbers,
    _gold_votes,
)


def checked(sheet: Sheet, spec: Reading) -> Sheet:
    """The sheet, with a warning for each doubt that the user has settled. Others are refused."""
    if len(sheet.rows) < FEWEST_VOTES:
        return sheet
    table = Table(sheet, spec)
    for sign in SIGNS:
        if (doubt := sign(table)) is None:
            continue
        if not doubt.settled:
            raise sheet.error(doubt.message)
        if doubt.warning:
            sheet = sheet.telling(f"Warning: {doubt.warning}")
    return sheet
