"""From any export to a Crowd."""

import os
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from crowdlens.config.dataset import Reading
from crowdlens.core.crowd import Crowd
from crowdlens.core.errors import CrowdlensError, counted, first_few
from crowdlens.reading import plausibility, sources
from crowdlens.reading.describe import describe_annotators, describe_items, merge_links
from crowdlens.reading.documents import from_frame, open_document
from crowdlens.reading.formats import LONG, lewidi, to_long
from crowdlens.reading.judges import find_judges, set_apart, voting_models
from crowdlens.reading.labels import Classes, find_classes, key
from crowdlens.reading.limits import MAX_DEPTH, MAX_LABELS
from crowdlens.reading.missing import without_missing
from crowdlens.reading.nested import as_text
from crowdlens.reading.ratings import scale_notes
from crowdlens.reading.records import Records
from crowdlens.reading.repeats import without_repeats
from crowdlens.reading.roles import ROLES, with_roles
from crowdlens.reading.sheet import ROW_NUMBER, Sheet
from crowdlens.reading.sides import item_table, unlabelled_ids
from crowdlens.reading.sources import FILE_NAME
from crowdlens.reading.sources import Table as Table
from crowdlens.reading.spelling import difference, folded, respellings


def _side_table(table: Table, name: str, spec: Reading) -> Sheet:
    if isinstance(table, pd.DataFrame):
        return as_text(from_frame(name, table), spec.text)
    document = open_document(os.fspath(table), spec.encoding)
    return as_text(document.table() if isinstance(document, Records) else document, spec.text)


def _long(table: Table, spec: Reading) -> Sheet:
    name = "the labels frame"
    try:
        if isinstance(table, pd.DataFrame):
            return to_long(from_frame(name, table), spec)
        document = open_document(os.fspath(table), spec.encoding, spec.header)
        name = document.name
        return to_long(document, spec)
    except RecursionError:
        raise CrowdlensError(
            f"{name}: its values are nested more than {MAX_DEPTH} deep, the limit. Flatten them."
        ) from None


def _owned(sheet: Sheet, spec: Reading, owner: str | None) -> Sheet:
    """A plain table that names no annotator is its owner's, if there is a file per annotator."""
    if spec.layout != "files":
        named = "annotator" in sheet.roles or spec.annotator or sheet.usual("annotator")
        if named or sheet.form not in (LONG, "Prodigy JSONL"):
            return sheet
    if owner is None:
        return sheet
    rows = sheet.rows.assign(**{FILE_NAME: owner})
    roles = sheet.roles | {"annotator": FILE_NAME}
    return replace(sheet, rows=rows, roles=roles, settled=(*sheet.settled, "annotator"))


def _with_clean_ids(sheet: Sheet, spec: Reading) -> Sheet:
    item, annotator = sheet.roles["item"], sheet.roles["annotator"]
    ids = {column: sheet.rows[column].str.strip() for column in (item, annotator)}
    for column, values in ids.items():
        if (blank := values == "").any():
            raise sheet.error(
                f'{counted(blank.sum(), "row", "have")} a label but no "{column}", on '
                f"{sheet.at(values.index[blank][:1000])}. Fill them in, or delete those rows."
            )
    if item == sheet.role("text", spec.text):
        ids[item] = merge_links(ids[item]) if spec.merge_links else ids[item]
        if rarer := respellings(ids[item], ids[annotator]):
            outcome = "As ids, they stay apart" if spec.item else "They are one item"
            example = difference(*next(iter(rarer.items())))
            sheet = sheet.telling(
                f"{counted(len(rarer), 'text', 'have')} two spellings: {example}. {outcome}."
            )
            ids[item] = ids[item] if spec.item else ids[item].map(lambda t: rarer.get(t, t))
    return replace(sheet, rows=sheet.rows.assign(**ids))


def _export(table: Table, spec: Reading, owner: str | None) -> Sheet:
    """One file as a long sheet with known roles, clean ids and no blank labels."""
    sheet = _owned(_long(table, spec), spec, owner)
    for column, wanted in spec.keep.items():
        other = sheet.rows[sheet.column(column)].map(key) != key(wanted)
        sheet = sheet.without(other, f'"{column}" is not "{wanted}"')
    sheet = with_roles(sheet, spec)
    sheet = without_missing(sheet, sheet.roles["label"], spec)
    return plausibility.checked(_with_clean_ids(sheet, spec), spec)


def _kept_apart(exports: list[Sheet]) -> list[Sheet]:
    """Record keys and row numbers restart in each file, so pooled files get a prefix on them."""
    if len(exports) == 1:
        return exports
    people = [sheet.rows[sheet.roles["annotator"]] for sheet in exports]
    found = []
    for number, sheet in enumerate(exports, 1):
        item = sheet.roles["item"]
        if sheet.id_name == ROW_NUMBER:
            others = pd.concat(people[: number - 1] + people[number:])
            if not people[number - 1].isin(others.unique()).any():
                raise sheet.error(
                    "it has no item ids, so its rows cannot be matched with those of the other "
                    "files.\nName the column of ids with --item, or add one to each file."
                )
        if item == lewidi.KEY or sheet.id_name == ROW_NUMBER:
            sheet = replace(
                sheet, rows=sheet.rows.assign(**{item: f"{number}:" + sheet.rows[item]})
            )
        found.append(sheet)
    return found


def _exports(tables: list[Table], spec: Reading) -> list[Sheet]:
    per_file = len(tables) > 1 or spec.layout == "files"
    owners = sources.owners(tables) if per_file else None
    exports = [_export(t, spec, owners[k] if owners else None) for k, t in enumerate(tables)]
    sources.check_owners(exports, settled=spec.layout == "files")
    if sum(len(sheet.rows) for sheet in exports) > MAX_LABELS:
        raise exports[0].error(f"there are more than {MAX_LABELS:,} labels, the limit.")
    return _kept_apart(exports)


def _account(exports: list[Sheet]) -> tuple[list[str], list[str]]:
    """How the files were read: the notes, and the details that may name an annotator."""
    notes, details = [], [line for sheet in exports for line in sheet.details]
    if owned := [sheet for sheet in exports if sheet.roles["annotator"] == FILE_NAME]:
        notes.append(f"Read {counted(len(owned), 'file')} as: a file per annotator.")
        details += [f"{sheet.name}: {note}" for sheet in owned for note in sheet.notes]
    for sheet in exports:
        if sheet.roles["annotator"] != FILE_NAME:
            notes += [f"Read {sheet.name} as: {sheet.form}.", *sheet.notes]
    first = exports[0]
    notes.append(f"Columns: {', '.join(f'{r} {first.roles[r]!r}' for r in ROLES)}.")
    if first.id_name not in (None, ROW_NUMBER, first.roles["item"]):
        details.append(f'The item ids are those of the column "{first.id_name}".')
    return notes, list(dict.fromkeys(details))


def _lookalikes(ids: pd.Index) -> list[str]:
    """Ids stay as typed, so two spellings of one are two ids. The user should know."""
    first: dict[str, str] = {}
    for name in ids[:5000]:
        if (other := first.setdefault(folded(name).rstrip("."), name)) != name:
            return [f"Warning: two {ids.name}s' ids look alike: {difference(other, name)}."]
    return []


def _shared_texts(crowd: Crowd) -> list[str]:
    """A data set's own parts are kept as they are, so the user should know what leaks."""
    if "split" not in crowd.items or "text" not in crowd.items:
        return []
    texts, part = crowd.items["text"], crowd.items["split"]
    leaked = ((part == "test") & texts.isin(texts[part == "train"].dropna())).sum()
    warning = f"Warning: {counted(leaked, 'test item', 'have')} the text of a training item."
    return [warning] if leaked else []


def _from_correctness(rows: pd.DataFrame, items: pd.DataFrame, classes: Classes) -> pd.Series:
    gold = rows["item"].astype("str").map(items["gold"]) if "gold" in items else None
    if len(classes.names) != 2 or gold is None or gold.isna().any():
        raise CrowdlensError(
            "answers: correctness needs two declared classes and a gold label for every item."
        )
    opposite = dict(zip(classes.names, classes.names[::-1], strict=True))
    return gold.where(rows["label"] == "1", gold.map(opposite))


def _votes(exports: list[Sheet], spec: Reading) -> tuple[pd.DataFrame, Classes, list[str]]:
    """The columns item, annotator and label of all the files, with one label per pair."""
    classes, spelling = find_classes([(sheet, sheet.roles["label"]) for sheet in exports], spec)
    given = Classes(["-1", "1"], {}) if spec.answers == "correctness" else classes
    parts = [
        sheet.votes.assign(label=given.apply(sheet, sheet.roles["label"])) for sheet in exports
    ]
    rows, notes = pd.concat(parts, keys=range(len(parts))), []
    if unwanted := int((rows["label"] == "").sum()):
        notes.append(f"Left out {counted(unwanted, 'label')} that the label map maps to nothing.")
        rows = rows[rows["label"] != ""]
    if len(rows):
        rows, repeats = without_repeats(rows, exports, spec.repeats)
        notes += spelling + repeats
    return rows.reset_index(drop=True), classes, notes


def read_crowd(
    labels: Sequence[Table],
    spec: Reading,
    items: Sequence[Table] = (),
    annotators: Table | None = None,
) -> Crowd:
    exports = _exports(sources.expanded(labels, [*items, annotators]), spec)
    notes, details = _account(exports)
    rows, classes, label_notes = _votes(exports, spec)
    if rows.empty:
        raise exports[0].error(f"no labels are left to read. {' '.join(notes + label_notes)}")

    labelled = rows["item"].drop_duplicates().astype("str") if items else rows["item"]
    tables = [_side_table(table, "the items frame", spec) for table in items]
    sides = [item_table(table, exports[0], labelled) for table in tables]
    keyed = [(sheet, sheet.roles["item"]) for sheet in exports]
    voters = pd.Index(rows["annotator"].unique() if spec.judges else [], dtype="str")
    judges, judge_columns = find_judges(voters, keyed + sides, spec)
    if judge_columns:
        rows, classes, label_notes = _votes(exports + judge_columns, spec)
    notes += label_notes + scale_notes(classes.names, spec)
    about_items, item_notes = describe_items(keyed + sides, spec, classes, details.append)
    people = None if annotators is None else _side_table(annotators, "the annotators frame", spec)
    about_annotators, annotator_notes = describe_annotators(exports, people, spec, details.append)
    if spec.answers == "correctness":
        rows["label"] = _from_correctness(rows, about_items, classes)
    if judges:
        rows, judged, judge_notes = set_apart(rows, judges)
        about_items = pd.concat([about_items, judged], axis=1)
        notes += judge_notes
    notes += [note for sheet, _ in sides for note in sheet.notes] + item_notes
    notes += [*(people.notes if people else ()), *annotator_notes]
    details += [line for sheet, _ in sides for line in sheet.details]
    positive = classes.positive(spec.positive, spec.ordered)
    crowd = Crowd.build(rows, about_items, about_annotators, classes.names, positive, notes)
    if crowd.anonymous:
        notes.append("The votes have no annotator ids, so nothing can be said about annotators.")
    details += _lookalikes(crowd.annotators.index) + _lookalikes(crowd.items.index)
    details += voting_models(crowd.annotators.index) + _shared_texts(crowd)
    # `keep` leaves out labels, so their items only seem to have none.
    whole = [(table, column) for table, (_, column) in zip(tables, sides, strict=True)]
    unlabelled = [] if spec.keep else unlabelled_ids(whole, crowd.items.index)
    return replace(crowd, details=details, scale=spec.scale or "nominal", unlabelled=unlabelled)


def summary(crowd: Crowd) -> str:
    """What was understood, for the user to check."""
    counts = zip(crowd.classes, crowd.votes.counts().sum(axis=0), strict=True)
    shares = (f"{name} ({count:,}, {count / len(crowd.votes):.0%})" for name, count in counts)
    people = "unknown" if crowd.anonymous else f"{len(crowd.annotators):,}"
    lines = [
        *crowd.notes,
        *crowd.details,
        f"{len(crowd.votes):,} labels by {people} annotators on {len(crowd.items):,} items.",
        f"Classes: {first_few(shares, 12)}."
        + (f" Positive: {crowd.positive}." if crowd.positive else ""),
    ]
    for column in ("text", "gold", "group", "split"):
        if column in crowd.items and (blank := crowd.items[column].isna().sum()):
            lines.append(f"{counted(blank, 'item', 'have')} no {column}.")
    return "\n".join(lines)
