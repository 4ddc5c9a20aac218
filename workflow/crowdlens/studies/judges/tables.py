"""The judges' figures, as the command prints them and as the report shows them."""

from typing import Any

import pandas as pd

from crowdlens.core.table import Cell, Row, Table, figures, interval, number
from crowdlens.studies.judges import claims
from crowdlens.studies.judges.result import Errors, Judgement, Judges
from crowdlens.studies.results import Results, required

VERDICTS = {True: "passes", False: "does not pass", None: "not tested"}
SIDE_COLUMNS = ["attribute", "value", "annotators", "to_members", "to_others", "p", "q", "sides"]


def _test_columns(judge: Judgement) -> dict[str, Any]:
    return {
        "winning_rate": judge.winning_rate.value,
        "advantage_probability": judge.advantage_probability.value,
        "passed": judge.passed,
        "items": judge.items,
        "people": judge.people,
        "agreement": judge.agreement.value,
        "people_agreement": judge.people_agreement.value,
        "alpha": judge.alpha.value,
        "people_alpha": judge.people_alpha.value,
    }


def _error_columns(judge: Judgement, groups: list[str]) -> dict[str, Any]:
    error = judge.errors["error"]
    columns: dict[str, Any] = {
        "reference": judge.reference,
        "error": error.judge.overall.value,
        "people_error": error.people.overall.value,
    }
    if groups:
        for kind, errors in judge.errors.items():
            names = f"{kind}_gap", f"{kind}_gap_low", f"{kind}_gap_high"
            columns.update(zip(names, figures(errors.judge.gap), strict=True))
            columns[f"people_{kind}_gap"] = errors.people.gap.value
        columns |= {f"error:{group}": error.judge.by_group[group].value for group in groups}
    return columns


def by_judge(found: Judges) -> pd.DataFrame:
    """What `crowdlens judge` prints."""
    records = [
        {"judge": name} | _test_columns(judge) | _error_columns(judge, found.groups)
        for name, judge in found.judges.items()
    ]
    return pd.DataFrame(records).astype({"passed": "boolean"})


def side_records(found: Judges) -> list[dict[str, Any]]:
    records = []
    for name, judge in found.judges.items():
        for side in judge.sides:
            records.append({"judge": name} | {key: getattr(side, key) for key in SIDE_COLUMNS})
    return records


def verdicts(results: Results) -> Table:
    records, notes = [], []
    rows: list[Row] = []
    for dataset, found in required(results.of(Judges)).items():
        rows.append([f"{dataset}: {found.scale} scale, epsilon {found.epsilon:g}"])
        notes += [f"{dataset}: {note}" for note in claims.crowd_notes(found)]
        for name, judge in found.judges.items():
            about = {"dataset": dataset, "epsilon": found.epsilon, "judge": name}
            records.append(about | _test_columns(judge))
            notes += [f"{dataset}: {note}" for note in claims.verdict_notes(name, judge)]
            rates = judge.winning_rate, judge.advantage_probability
            pairs = (judge.agreement, judge.people_agreement), (judge.alpha, judge.people_alpha)
            verdict = Cell(VERDICTS[judge.passed], mark=claims.tone(judge))
            row: Row = [name, verdict, *(number(rate.value, 2) for rate in rates)]
            row += [Cell(number(own.value), f"people {number(its.value)}") for own, its in pairs]
            rows.append([*row, number(judge.items, 0), number(judge.people, 0)])
    header = ["Judge", "Verdict", "Winning rate", "Advantage probability", "Raw agreement", "Alpha"]
    return Table(
        "The alternative annotator test",
        "Calderon, Reichart and Dror (2025). Each person is left out in turn, and they and the "
        "judge are scored against the others. The winning rate is the share of people whom the "
        "judge is shown to trail by less than epsilon; 0.5 passes. The advantage probability is "
        "how often it does at least as well as a person. Raw agreement and alpha are the judge's "
        "with a person, and below them two people's on the same items.",
        pd.DataFrame(records),
        [*header, "Items", "People"],
        rows,
        notes=notes,
        words=2,
    )


def _error_records(errors: Errors) -> list[tuple[Any, ...]]:
    records = []
    for whose, found in (("judge", errors.judge), ("people", errors.people)):
        records.append((whose, "overall", "", *figures(found.overall)))
        records += [(whose, "group", name, *figures(e)) for name, e in found.by_group.items()]
        records.append((whose, "gap", "", *figures(found.gap)))
    return records


def _error_rows(title: str, errors: Errors) -> list[Row]:
    judge, people = errors.judge, errors.people
    lines = [("All items", judge.overall, people.overall)]
    if len(judge.by_group) > 1:
        lines += [(name, judge.by_group[name], people.by_group[name]) for name in judge.by_group]
        lines.append(("Largest gap", judge.gap, people.gap))
    rows: list[Row] = [["", name, interval(own), interval(its)] for name, own, its in lines]
    rows[0][0] = title.capitalize()
    return rows


def gaps(results: Results) -> Table:
    records, notes = [], []
    rows: list[Row] = []
    for dataset, found in required(results.of(Judges)).items():
        notes += [f"{dataset}: {note}" for note in claims.reference_notes(found)]
        for name, judge in found.judges.items():
            rows.append([f"{dataset}: {name}, {claims.REFERENCES[judge.reference]}"])
            for kind, errors in judge.errors.items():
                about = dataset, name, judge.reference, kind
                records += [(*about, *record) for record in _error_records(errors)]
                rows += _error_rows(claims.error_titles(found)[kind], errors)
    columns = ["dataset", "judge", "reference", "metric", "whose", "kind", "group"]
    return Table(
        "The judges' errors",
        "Beside the people's own, on the same items, with a 95% interval for each gap between "
        "groups of items. Against the people, an error is a disagreement with one other person: "
        "contested items raise it for everyone, so read the judge's gap beside the people's. A "
        "group with too few items is left out of the gap.",
        pd.DataFrame(records, columns=[*columns, "value", "low", "high"]),
        ["Error", "Items", "Judge", "People"],
        rows,
        notes=notes,
        words=2,
    )


def sides(results: Results) -> Table:
    records = []
    rows: list[Row] = []
    for dataset, found in results.of(Judges).items():
        records += [{"dataset": dataset} | record for record in side_records(found)]
        for name, judge in found.judges.items():
            if judge.sides:
                rows.append([f"{dataset}: {name}"])
            for side in judge.sides:
                numbers = [number(x) for x in (side.to_members, side.to_others, side.q)]
                group = f"{side.attribute} = {side.value}"
                rows.append([group, side.sides or "no sign", f"{side.annotators:,}", *numbers])
    return Table(
        "Whom each judge sides with",
        "How far the judge's label is from a member's and from another annotator's, on the same "
        "items: the share that differ or, on an ordered scale, the mean absolute difference. q is "
        "from the weaker of two tests, over annotators and over items, corrected over a judge's "
        "rows. A judge is also nearer a group that is simply more careful.",
        pd.DataFrame(required(records, "They need a judge, and annotators with attributes.")),
        ["Group", "Sides", "Annotators", "To members", "To others", "q"],
        rows,
        words=2,
    )
