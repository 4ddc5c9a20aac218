"""Which spellings are one label, which classes there are, and which is positive."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal

import pandas as pd

from crowdlens.config.dataset import Reading
from crowdlens.core.errors import CrowdlensError, counted, first_few, suggestion
from crowdlens.reading.limits import MAX_CLASSES, MAX_RATINGS
from crowdlens.reading.ratings import in_order
from crowdlens.reading.sheet import Sheet

NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
OPPOSITES = {
    "1": ("0", "-1"),
    "yes": ("no",),
    "y": ("n",),
    "true": ("false",),
    "positive": ("negative",),
    "pos": ("neg",),
    "accept": ("reject",),
}


def tidy(label: str) -> str:
    """Drop outer spaces and write numbers one way: `1.0`, `1,0` and `+1` are `1`."""
    label = " ".join(unicodedata.normalize("NFC", label).split()).replace("\N{MINUS SIGN}", "-")
    number = re.sub(r",(?!\d{3}$)", ".", label)  # 1,000 could be either, so it stays
    if re.fullmatch(r"-?\d(\.\d+)?[eE][+-]\d\d?", number):
        number = f"{Decimal(number):f}"
    if not NUMBER.fullmatch(number):
        return label
    return (number.rstrip("0").rstrip(".") if "." in number else number).removeprefix("+")


def key(label: str) -> str:
    """Equal for all spellings of a label: in any case or width, with or without a full stop."""
    return re.sub(r"(?<=[^\W\d_]{2})\.$", "", tidy(label.translate(HALF_WIDTH)).casefold())


def commonest_spellings(counts: pd.Series) -> dict[str, str]:
    """For each key, its most frequent spelling; among equals, the last in code-point order."""
    tidied: Counter[str] = Counter()
    for value, count in counts.items():
        tidied[tidy(value)] += count
    ranked = sorted(tidied, key=lambda spelling: (tidied[spelling], spelling))
    return {key(spelling): spelling for spelling in ranked if spelling}


def _ordered(labels: list[str]) -> list[str]:
    numeric = all(NUMBER.fullmatch(label) for label in labels)
    return sorted(labels, key=float) if numeric else sorted(labels, key=str.casefold)


@dataclass(frozen=True)
class Classes:
    names: list[str]
    renamed: dict[str, str]

    def _cut(self, given: str, ordered: bool) -> str:
        """`3+` is the class 3 and all above it."""
        if not ordered:
            raise CrowdlensError(
                f'The cut "{given}" needs classes in order. Add --scale ordinal (in a config: '
                "scale)."
            )
        lowest = self.positive(given.removesuffix("+"))
        if lowest == self.names[0]:
            raise CrowdlensError(f'With the cut "{given}", every label is positive. Cut higher.')
        return str(lowest) if lowest == self.names[-1] else f"{lowest}+"

    def positive(self, given: str | None, ordered: bool = False) -> str | None:
        by_key = {key(name): name for name in self.names}
        if given is not None:
            if key(given) not in by_key and given.endswith("+"):
                return self._cut(given, ordered)
            if key(given) not in by_key:
                hint = suggestion(given, self.names)
                raise CrowdlensError(f'The positive class "{given}" is not a class. {hint}')
            return by_key[key(given)]
        if len(by_key) == 2:
            for this, other in (list(by_key), list(by_key)[::-1]):
                negated = re.fullmatch(rf"(not|non|no)[ _-]?{re.escape(this)}", other)
                if negated or other in OPPOSITES.get(this, ()):
                    return by_key[this]
        return None

    def apply(self, sheet: Sheet, column: str, what: str = "label") -> pd.Series:
        """Each row's class, or "" for none. Anything else is an error."""
        values = sheet.rows[column]
        known = {key(name): name for name in self.names} | {"": ""}
        codes, written = values.factorize()
        table = {v: known.get(key(self.renamed.get(key(v), v))) for v in written}
        if strange := sorted(value for value, name in table.items() if name is None):
            rows = values.isin(strange)
            first = sheet.at(values.index[values == strange[0]][:1000])
            others = f" (also {first_few(strange[1:])})" if strange[1:] else ""
            raise sheet.error(
                f"{counted(rows.sum(), 'row', 'have')} a {what} outside the classes "
                f'({first_few(self.names, 10)}): "{first_few(strange[:1])}" on {first}{others}.\n'
                "Correct them, declare the classes with --classes, or map the value with "
                '--label-map VALUE=CLASS. If it means "not labelled", use --missing (in a config: '
                "classes, label_map, missing)."
            )
        return pd.Series(pd.array(list(table.values()), dtype="str").take(codes), values.index)


def find_classes(columns: list[tuple[Sheet, str]], spec: Reading) -> tuple[Classes, list[str]]:
    """The declared classes or those seen in the label columns, and notices on spelling."""
    renamed = {key(value): name for value, name in spec.label_map.items()}
    counts = pd.concat([sheet.rows[column] for sheet, column in columns]).value_counts()
    too_many = len(counts) > 20 * MAX_CLASSES  # not worth tidying one by one
    spellings = {}
    if not too_many:
        mapped = [renamed.get(key(value), value) for value in counts.index]
        spellings = commonest_spellings(counts.set_axis(mapped))
    names = spec.classes or _ordered(list(spellings.values()))
    limit = MAX_RATINGS if spec.ordered else MAX_CLASSES
    if too_many or len(names) > limit:
        sheet, column = columns[0]
        rounding = "Round the ratings. Or is" if spec.ordered else "Is"
        raise sheet.error(
            f'the column "{column}" has {max(len(counts), len(names)):,} different values, and '
            f"the limit is {limit} classes. {rounding} it an id or a text column? "
            "Name the label column with --label (in a config: label)."
        )
    if len({key(name) for name in names} - {""}) < len(names):
        raise CrowdlensError(f"The classes ({first_few(names, 10)}) hold a blank or a repeat.")
    names = in_order(names, spec) if spec.ordered else names
    notes, keys = [], {value: key(value) for value in counts.index}
    for name in names:
        variants = sorted(value for value, found in keys.items() if found == key(name))
        if len(variants) > 1:
            notes.append(f'Read {first_few(map(repr, variants))} as one label, "{name}".')
    return Classes(names, renamed), notes
