"""Cells that mean "not labelled"."""

import re
from collections.abc import Iterable
from shlex import quote

import pandas as pd

from crowdlens.config.dataset import Reading
from crowdlens.core.errors import counted, first_few
from crowdlens.reading.labels import key
from crowdlens.reading.sheet import Sheet

CERTAIN = ("NA", "nan", "NaN", "NAN", "<NA>")
"""How R, NumPy and pandas write a missing value."""
LIKELY = re.compile(
    r"[-.*_\N{EN DASH}\N{EM DASH}]+|\?+|#?n[/.]?a\.?|null|nil|\\n|#[a-z/0]+[!?]|"
    r"[<(\[]?(no|not|un)[ _-]?(annotation|annotated|label|label?led|rating|rated|answer|answered|"
    r"response|data|coded)[>)\]]?|[<(\[]?(missing|blank|skip|skipped)[>)\]]?|<(none|empty)>"
)
CODES = {"-9", "-99", "-999", "99", "999", "9999"}
"""Statistics packages' codes. They are suspect only beside a short scale."""
SHORT_SCALE = {str(number) for number in range(-5, 11)}


def _declared(spec: Reading) -> set[str]:
    return {key(value) for value in [*(spec.classes or []), *spec.label_map]}


def certain(values: Iterable[str], spec: Reading) -> list[str]:
    """Those of the values that are no label."""
    listed, declared = {key(value) for value in spec.missing}, _declared(spec)
    return [
        value
        for value in values
        if key(value) in listed or (value.strip() in CERTAIN and key(value) not in declared)
    ]


def likely(values: Iterable[str], spec: Reading) -> list[str]:
    """Those of the values that look like a marker, and that the user has said nothing about."""
    keys = {value: key(value) for value in values}
    markers = {found for found in keys.values() if LIKELY.fullmatch(found)}
    others = set(keys.values()) - markers - {"", "nan"}
    if others - CODES and others - CODES <= SHORT_SCALE:
        markers |= others & CODES
    if "+" in others:
        markers -= {"-", "--"}
    if "**" in markers:  # stars are a rating
        markers = {marker for marker in markers if marker.strip("*")}
    return [value for value, found in keys.items() if found in markers - _declared(spec)]


def _is_padding(counts: pd.Series, sheet: Sheet, spec: Reading) -> bool:
    """Whether -1 stands apart from the scale, or fills most of a matrix that has a class 0."""
    others = {key(value) for value in counts.index} - {"-1", ""}
    if (
        "-1" not in counts
        or "-1" in _declared(spec)
        or not all(map(str.isdecimal, others))
        or len(others) < 2
    ):
        return False
    if "0" not in others:
        return len(others) > 2
    share = counts["-1"] / counts.sum()
    return sheet.form == "wide table" and bool(share > (0.5 if len(others) > 2 else 0.8))


def without_missing(sheet: Sheet, column: str, spec: Reading) -> Sheet:
    """Leave out the rows without a label, and ask about markers that may be a class."""
    labels = sheet.rows[column]
    counts = labels.value_counts().head(1000)
    values = counts.index
    blank = [value for value in values if not value.strip()]
    markers = sorted(certain(values, spec))
    kept = [value for value in values if value not in (*blank, *markers)]
    unsure = sorted(likely(kept, spec)) + ["-1"] * _is_padding(counts[kept], sheet, spec)
    if unsure and not spec.classes:
        lines = labels.index[labels.isin(unsure)]
        listed = ",".join(dict.fromkeys([*spec.missing, *(value.strip() for value in unsure)]))
        raise sheet.error(
            f"{counted(len(lines), 'label', 'read')} {first_few(map(repr, unsure))}, which may "
            f'mean "not labelled", on {sheet.at(lines[:1000])}.\n'
            f"If so, add --missing {quote(listed)}. "
            "If they are classes, list all the classes with --classes (in a config: missing, "
            "classes)."
        )
    if blank:
        sheet = sheet.without(labels.isin(blank), "no label")
    if markers:
        why = f'{first_few(map(repr, markers))} means "not labelled", unless --classes names it'
        sheet = sheet.without(sheet.rows[column].isin(markers), why)
    return sheet
