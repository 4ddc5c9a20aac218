"""Models among the annotators. Their labels are kept beside the items, and are no votes."""

from dataclasses import replace
from shlex import quote

import pandas as pd

from crowdlens.config.dataset import Reading
from crowdlens.core.crowd import JUDGE
from crowdlens.core.errors import CrowdlensError, counted, first_few, suggestion
from crowdlens.reading import names
from crowdlens.reading.missing import without_missing
from crowdlens.reading.sheet import Sheet, plain
from crowdlens.reading.sides import Keyed


def _annotator_called(name: str, annotators: pd.Index) -> str | None:
    if name in annotators:
        return name
    alike = [other for other in annotators if plain(other) == plain(name)]
    if len(alike) > 1:
        raise CrowdlensError(f'The judge "{name}" could be {first_few(alike)}. Give its exact id.')
    return alike[0] if alike else None


def _as_votes(sheet: Sheet, ids: str, column: str, name: str, spec: Reading) -> Sheet:
    """A column with a judge's label of each item, as rows of an annotator."""
    columns = {"item": sheet.rows[ids], "annotator": name, "label": sheet.rows[column]}
    rows = pd.DataFrame(columns, dtype="str").drop_duplicates()
    long = replace(sheet, rows=rows, roles={role: role for role in columns})
    return without_missing(long, "label", spec)


def find_judges(
    annotators: pd.Index, tables: list[Keyed], spec: Reading
) -> tuple[list[str], list[Sheet]]:
    """Each judge's id, and the labels of those that have a column and are not annotators."""
    found, columns = [], []
    for name in spec.judges:
        if annotator := _annotator_called(name, annotators):
            found.append(annotator)
            continue
        places = [(sheet, ids, column) for sheet, ids in tables if (column := sheet.find(name))]
        if not places:
            known = [*annotators[:1000], *(column for sheet, _ in tables for column in sheet.rows)]
            raise tables[0][0].error(
                f'the judge "{name}" is neither an annotator nor a column. '
                f"{suggestion(name, dict.fromkeys(known))}"
            )
        found.append(name)
        columns += [_as_votes(*place, name, spec) for place in places]
    return list(dict.fromkeys(found)), columns


def set_apart(
    rows: pd.DataFrame, judges: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame, list[str]]:
    """People's labels, a column `judge:NAME` for each judge by item id, and notes."""
    by_judge = rows["annotator"].isin(judges)
    people, judged = rows[~by_judge], rows[by_judge].astype("str")
    if people.empty:
        raise CrowdlensError("--judges names every annotator. Judges need people to compare with.")
    wide = judged.pivot(index="item", columns="annotator", values="label").reindex(columns=judges)
    voted = wide.index.isin(people["item"].unique())
    if idle := [name for name in judges if wide.loc[voted, name].isna().all()]:
        raise CrowdlensError(
            f'The judge "{idle[0]}" labelled no item that a person labelled. Check that both use '
            "the same item ids."
        )
    notes = [f"Judges, which do not vote: {first_few(judges, 10)}."]
    if not voted.all():
        notes.append(f"Left out {counted((~voted).sum(), 'item')} that only judges labelled.")
    if strange := sorted(set(judged["label"].unique()) - set(people["label"].unique())):
        notes.append(
            f"Only judges gave {counted(len(strange), 'label')}: {first_few(strange)}. Each counts "
            "as a class, unless --missing or --label-map names it."
        )
    return people, wide.add_prefix(JUDGE).rename_axis(index=None, columns=None), notes


def voting_models(annotators: pd.Index) -> list[str]:
    """A warning about annotators who are named like language models."""
    found = [name for name in annotators[:1000] if names.mentions(name, names.LANGUAGE_MODELS)]
    if not found or len(found) == len(annotators):
        return []
    return [
        f"Warning: {first_few(found)} may be a model, and votes like a person. To score it "
        f"instead, add --judges {quote(','.join(found[:10]))}."
    ]
