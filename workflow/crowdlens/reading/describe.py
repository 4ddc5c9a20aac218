"""Gather what is known of each item and annotator, from the export and from side tables."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from crowdlens.config.dataset import GroupRule, Reading
from crowdlens.core.crowd import FEATURE
from crowdlens.core.errors import CrowdlensError, counted, first_few, suggestion
from crowdlens.reading import missing
from crowdlens.reading.attributes import stray_words
from crowdlens.reading.labels import Classes, commonest_spellings, key
from crowdlens.reading.limits import MAX_CLASSES, MAX_GROUPS
from crowdlens.reading.sheet import Sheet, plain
from crowdlens.reading.sides import Keyed
from crowdlens.reading.spelling import difference, folded
from crowdlens.reading.splits import named_parts

Tell = Callable[[str], None]
"""Takes a remark that may quote a text."""
NOT_A_NUMBER = ["", "na", "n/a", "nan", "null", "none"]
SPACES = " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
# Numbers whose mark cannot be a thousands separator.
DECIMAL_COMMA = rf"[+-]?([\d.{SPACES}]+,(\d\d?|\d{{4,}})|0,\d+)"
DECIMAL_POINT = rf"[+-]?([\d,{SPACES}]+\.(\d\d?|\d{{4,}})|0\.\d+)"


def merge_links(texts: pd.Series) -> pd.Series:
    return texts.map(lambda text: re.sub(r"(?<![^ ])http[^ ]*", "http", text)).astype("str")


def clean_texts(texts: pd.Series, links: bool) -> pd.Series:
    texts = texts.str.replace(r"\r\n?", "\n", regex=True).str.strip()
    return merge_links(texts) if links else texts


def _locate(sheets: list[Keyed], name: str) -> list[tuple[Sheet, str, str]]:
    found = [(sheet, ids, column) for sheet, ids in sheets if (column := sheet.find(name))]
    if not found:
        columns = dict.fromkeys(column for sheet, _ in sheets for column in sheet.rows)
        files = first_few(dict.fromkeys(sheet.name for sheet, _ in sheets))
        raise CrowdlensError(f'{files}: there is no column "{name}". {suggestion(name, columns)}')
    return found


def _one_spelling(
    distinct: pd.DataFrame, every: pd.DataFrame, what: str, tell: Tell
) -> pd.DataFrame:
    """Of an item's texts that differ only in case or in invisible ways, keep the commonest."""
    twice = every[every["id"].isin(distinct.loc[distinct["id"].duplicated(), "id"])]
    if twice.empty:
        return distinct
    counts = twice.groupby(["id", "value"]).size().sort_values(ascending=False, kind="stable")
    ranked = counts.index.to_frame(index=False)
    rarer = ranked[ranked.assign(value=ranked["value"].map(folded)).duplicated()]
    if rarer.empty:
        return distinct
    item, value = rarer.iloc[0]
    usual = ranked.loc[ranked["id"] == item, "value"].iloc[0]
    tell(
        f"{counted(rarer['id'].nunique(), 'item', 'have')} the {what} in two spellings, and the "
        f"commonest counts: {difference(usual, value)}."
    )
    pairs = pd.MultiIndex.from_frame(distinct[["id", "value"]])
    return distinct[~pairs.isin(pd.MultiIndex.from_frame(rarer))]


def _one_each(
    parts: list[tuple[Sheet, str, pd.Series]], what: str, tell: Tell | None = None
) -> pd.Series:
    """One value per item. Blanks say nothing, and two different values are an error."""
    frames = [
        pd.DataFrame({"id": sheet.rows[ids], "value": values, "part": k})[values != ""]
        for k, (sheet, ids, values) in enumerate(parts)
    ]
    every = pd.concat(frames)
    distinct = every.drop_duplicates(["id", "value"])
    if tell:
        distinct = _one_spelling(distinct, every, what, tell)
    clashing = distinct[distinct["id"].duplicated(keep=False)]
    if len(clashing):
        first = clashing[clashing["id"] == clashing["id"].iloc[0]]
        places = [
            f'"{first_few([value])}" on {parts[k][0].at([line])} of {parts[k][0].name}'
            for line, value, k in first[["value", "part"]].head(2).itertuples()
        ]
        one, other = first["value"].iloc[:2]
        alike = one[:20] == other[:20] or folded(one) == folded(other)
        parting = f" They part at {difference(one, other)}." if alike else ""
        raise parts[0][0].error(
            f"{counted(clashing['id'].nunique(), 'item', 'have')} more than one {what}. Item "
            f'"{first_few(first["id"][:1])}" has {" and ".join(places)}.{parting}\n'
            "Give each item one value, or name another item column with --item."
        )
    return distinct.set_index("id")["value"]


def _unify(values: pd.Series) -> pd.Series:
    spellings = commonest_spellings(values.value_counts())
    return values.map({v: spellings.get(key(v), "") for v in values.unique()}).astype("str")


def _ungrouped(values: pd.Series, name: str) -> pd.Series:
    """Numbers written with a decimal point alone: `1.200,5`, `1 200,5` and `1,200.5` are 1200.5."""
    comma, point = (
        values.str.fullmatch(pattern).any() for pattern in (DECIMAL_COMMA, DECIMAL_POINT)
    )
    if (
        not comma
        and not point
        and (unsure := values[values.str.fullmatch(r"[+-]?\d{1,3},\d{3}")]).size
    ):
        raise CrowdlensError(
            f'In the column "{name}", {unsure.iloc[0]} could have a decimal comma or a thousands '
            "separator. Save its numbers with decimal points and no separators."
        )
    grouping = "." if comma and not point else ","
    grouped = values.str.fullmatch(rf"[+-]?[1-9]\d{{0,2}}([{grouping}{SPACES}]\d{{3}})+([.,]\d+)?")
    plain = values.mask(grouped, values.str.replace(f"[{grouping}{SPACES}]", "", regex=True))
    return plain.str.replace(",", ".")


def _numbers(values: pd.Series, name: str) -> pd.Series | None:
    """The values as numbers; None if any is a word."""
    numbers = pd.to_numeric(_ungrouped(values, name), errors="coerce").astype(float)
    words = numbers.isna() & values.notna() & ~values.str.lower().isin(NOT_A_NUMBER)
    return None if words.any() else numbers.where(np.isfinite(numbers))


def _plain_column(sheets: list[Keyed], name: str) -> pd.Series:
    parts = [(s, ids, s.rows[column].str.strip()) for s, ids, column in _locate(sheets, name)]
    return _one_each(parts, f'value of "{name}"')


def _ruled_groups(sheets: list[Keyed], rule: GroupRule) -> pd.Series:
    passes = []
    for name in rule.columns:
        values = _plain_column(sheets, name)
        if rule.equals is not None:
            passes.append(values.map(key) == key(rule.equals))
        elif (numbers := _numbers(values, name)) is not None:
            passes.append(numbers.dropna() > rule.above)
        else:
            raise CrowdlensError(f'group_rule compares "{name}" with a number, but it has words.')
    return pd.concat(passes).groupby(level=0).any().map({True: rule.name, False: rule.rest})


def _features(sheets: list[Keyed], name: str) -> dict[str, pd.Series]:
    values = _plain_column(sheets, name)
    if (numbers := _numbers(values, name)) is not None:
        return {f"{FEATURE}{name}": numbers}
    values = _unify(values)
    if values.nunique() > MAX_CLASSES:
        raise CrowdlensError(
            f'The feature "{name}" is neither all numbers nor a category with at most '
            f"{MAX_CLASSES} values. Correct it, or leave it out of --features."
        )
    return {f"{FEATURE}{name}={v}": (values == v).astype(float) for v in sorted(values.unique())}


def _gold(sheet: Sheet, column: str, spec: Reading, classes: Classes, tell: Tell) -> pd.Series:
    """Gold labels as classes. A marker such as `-`, for "no agreement", is no gold label."""
    values = [
        v for v in sheet.rows[column].unique()[:1000] if key(v) not in map(key, classes.names)
    ]
    if markers := [*missing.certain(values, spec), *missing.likely(values, spec)]:
        tell(f'In "{column}", {first_few(map(repr, dict.fromkeys(markers)))} means no gold label.')
        blanked = sheet.rows[column].mask(sheet.rows[column].isin(markers), "")
        sheet = replace(sheet, rows=sheet.rows.assign(**{column: blanked}))
    return classes.apply(sheet, column, "gold label")


def describe_items(
    sheets: list[Keyed], spec: Reading, classes: Classes, tell: Tell
) -> tuple[pd.DataFrame, list[str]]:
    """Text, context, gold, group and features by item id, and which columns gave them."""
    columns, named = {}, []
    taken = [sheet.roles.get(role) for sheet, _ in sheets for role in ("annotator", "label")]
    for role in ("text", "context", "gold", *([] if spec.group_rule else ["group"])):
        if given := getattr(spec, role):
            found = _locate(sheets, given)
        else:
            found = [(s, ids, c) for s, ids in sheets if (c := s.role(role, None, taken))]
        parts = []
        for sheet, ids, column in found:
            values = sheet.rows[column]
            if role == "gold":
                values = _gold(sheet, column, spec, classes, tell)
            elif role == "group":
                values = _unify(values)
            else:
                values = clean_texts(values, spec.merge_links)
            parts.append((sheet, ids, values))
        if parts:
            what = "gold label" if role == "gold" else role
            columns[role] = _one_each(parts, what, None if role == "gold" else tell)
            named.append(f'{role} "{found[0][2]}"')
    if spec.group_rule:
        columns["group"] = _ruled_groups(sheets, spec.group_rule)
    if "group" in columns and (count := columns["group"].nunique()) > MAX_GROUPS:
        raise sheets[0][0].error(
            f"there are {count:,} groups, and the limit is {MAX_GROUPS}. "
            "Name another column with --group, or merge small groups."
        )
    if spec.split:
        found = _locate(sheets, spec.split)
        parts = [(sheet, ids, named_parts(sheet, column)) for sheet, ids, column in found]
        columns["split"] = _one_each(parts, "part")
        named.append(f'split "{found[0][2]}"')
    for name in spec.features:
        columns |= (features := _features(sheets, name))
        named.append(f'feature "{name}"' + " (categories)" * (f"{FEATURE}{name}" not in features))
    return pd.DataFrame(columns), [f"Item columns: {', '.join(named)}."] if named else []


def describe_annotators(
    exports: list[Sheet], table: Sheet | None, spec: Reading, tell: Tell
) -> tuple[pd.DataFrame, list[str]]:
    """Attributes by annotator id. Where someone gave several answers, the commonest counts."""
    sheets = [(sheet, sheet.roles["annotator"]) for sheet in exports]
    names = spec.attributes
    if table is not None:
        ids = table.find(sheets[0][1]) or table.guess("annotator") or table.unnamed_ids("annotator")
        rows = table.rows.assign(**{ids: spec.annotator_prefix + table.rows[ids].str.strip()})
        voters = pd.concat([sheet.rows[own] for sheet, own in sheets]).drop_duplicates()
        judges = {plain(name) for name in spec.judges}
        voters = voters[~voters.map(plain).isin(judges)] if judges else voters
        known = voters.isin(rows[ids])
        if not known.any():
            raise table.error(f'no id in its column "{ids}" is an annotator of the labels.')
        tell(
            f'{table.name} is joined on "{ids}", and has {known.sum():,} of the {len(known):,} '
            f"annotators ({known.mean():.1%})."
        )
        sheets = [(replace(table, rows=rows), ids), *sheets]
        names = names or [column for column in rows if column != ids]
    columns, notes = {}, []
    for name in names:
        pairs = pd.concat(
            pd.DataFrame({"id": sheet.rows[ids], "value": sheet.rows[column]})
            for sheet, ids, column in _locate(sheets, name)
        )
        pairs["value"] = _unify(pairs["value"])
        counts = pairs[~pairs["value"].isin(["", *spec.missing_attribute])].groupby(["id", "value"])
        ranked = counts.size().sort_values(ascending=False, kind="stable").reset_index()
        if unsure := ranked.loc[ranked["id"].duplicated(), "id"].nunique():
            who = counted(unsure, "annotator", "have")
            notes.append(f'{who} several "{name}"; the commonest counts.')
        columns[name] = ranked.drop_duplicates("id").set_index("id")["value"]
        notes += stray_words(name, columns[name])
    return pd.DataFrame(columns), notes
