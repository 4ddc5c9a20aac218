"""The annotators to look at, and why."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from crowdlens.core.errors import first_few
from crowdlens.core.finding import ALARM, Finding, Tone
from crowdlens.core.table import Row, Table, number
from crowdlens.studies import anonymous
from crowdlens.studies.names import ALIASES, alias_notes, name_of
from crowdlens.studies.results import NOT_FOR_PUBLIC, Results, required
from crowdlens.studies.workers.result import WorkerAudit

QUESTION = "Which annotators should I look at?"
GUESSING, ONE_LABEL, OPPOSITE = "close to guessing", "nearly always one label", "opposite answers"
ONE_LABEL_SHARE, OPPOSITE_SKILL = 0.9, -0.4
NO_PROOF = "A flag is a reason to read their labels, and no proof: they may hold another view."
NEEDS = f"They need an annotator who stands out. {NOT_FOR_PUBLIC}"
NAMED = 3


@dataclass(frozen=True)
class Suspect:
    name: str
    labels: int
    reason: str
    """In a few words. Several suspects may share it."""
    evidence: str
    q: float


def _careless(name: str, worker: pd.Series) -> Suspect:
    evidence = f"Skill {number(worker['skill'], 2)}."
    reason = OPPOSITE if worker["skill"] < OPPOSITE_SKILL else GUESSING
    if worker["top_label_share"] >= ONE_LABEL_SHARE:
        reason = ONE_LABEL
        evidence += f" {worker['top_label_share']:.0%} of their labels are the same."
    return Suspect(name, worker["labels"], reason, evidence, worker["skill_q"])


def _biased(name: str, worker: pd.Series, groups: list[str], positive: str) -> Suspect:
    """Of two groups, the one that gets the positive label more often is named."""
    group, gap = worker["group"], worker["gap"]
    low, high = worker["gap_low"], worker["gap_high"]
    if gap < 0 and len(groups) == 2:
        [group] = set(groups) - {group}
        gap, low, high = -gap, -high, -low
    label, group = first_few([positive]), first_few([group])
    reason = f'{"more" if gap > 0 else "less"} often "{label}" in group "{group}"'
    evidence = (
        f"At the same truth, the gap is {100 * gap:z.0f} points ({100 * low:z.0f} to "
        f"{100 * high:z.0f})."
    )
    if pd.isna(worker["unlike_crowd"]) or not worker["unlike_crowd"]:
        evidence += " It is not clearly larger than their co-workers'."
    return Suspect(name, worker["labels"], reason, evidence, worker["q"])


def _marked(workers: pd.DataFrame, column: str) -> Iterator[pd.Series]:
    if column in workers:
        marked = workers[workers[column].fillna(False).astype(bool)]
        yield from (worker for _, worker in marked.astype(object).iterrows())


def suspects_of(results: Results, dataset: str) -> list[Suspect]:
    """The surest first. An annotator may stand there for two reasons."""
    audit = results.of(WorkerAudit)[dataset]
    found = [
        _careless(name_of(results, dataset, worker["number"]), worker)
        for worker in _marked(audit.workers, "careless")
    ]
    for worker in _marked(audit.workers, "flagged"):
        assert audit.bias
        name = name_of(results, dataset, worker["number"])
        found.append(_biased(name, worker, audit.bias.groups, audit.bias.positive))
    return sorted(found, key=lambda suspect: suspect.q)


def _by_reason(suspects: list[Suspect]) -> str:
    names: dict[str, list[str]] = {}
    for suspect in suspects:
        names.setdefault(suspect.reason, []).append(suspect.name)
    reasons = [f"{first_few(own, NAMED)} ({reason})" for reason, own in names.items()]
    return "; ".join(reasons[:NAMED]) + "; and others" * (len(reasons) > NAMED)


def _nobody(workers: pd.DataFrame) -> tuple[str, Tone]:
    for_skill = int(workers["careless"].count())
    for_bias = int(workers["flagged"].count()) if "flagged" in workers else 0
    if not (for_skill or for_bias):
        return (
            "It cannot be told: nobody has enough labels on items where gold or the other "
            "annotators set a standard.",
            "open",
        )
    tested = f"{for_skill:,} of {len(workers):,} could be tested for careless work"
    if "flagged" in workers:
        tested += f", and {for_bias:,} for treating groups differently"
    most_tested = 2 * max(for_skill, for_bias) >= len(workers)
    return f"None stands out. {tested}.", "" if most_tested else "open"


def findings(results: Results, dataset: str) -> Iterator[Finding]:
    workers = results.of(WorkerAudit)[dataset].workers
    if not len(workers):
        yield Finding(QUESTION, f"It cannot be told. {anonymous.REASON}", "open")
        return
    suspects = suspects_of(results, dataset)
    if not suspects:
        yield Finding(QUESTION, *_nobody(workers), "workers")
        return
    count = f"{len({suspect.name for suspect in suspects}):,} of {len(workers):,}"
    sure = suspects[0].q <= ALARM
    answer = f"{count if sure else f'Perhaps {count}'}: {_by_reason(suspects)}."
    more = NO_PROOF
    if not results.context.datasets[dataset].show_ids:
        answer += " workers.csv has their ids."
        more += f" {ALIASES}"
    yield Finding(QUESTION, answer, "no" if sure else "open", "suspects", more)


def table(results: Results) -> Table:
    records = []
    rows: list[Row] = []
    for dataset in results.of(WorkerAudit, "aggregate"):
        found = [] if results.context.datasets[dataset].public else suspects_of(results, dataset)
        rows += [[dataset]] if found else []
        for one in found:
            records.append((dataset, one.name, one.labels, one.reason, one.evidence, one.q))
            q = "< 0.001" if one.q < 0.001 else number(one.q)
            rows.append([one.name, one.reason, one.evidence, number(one.labels, 0), q])
    columns = ["dataset", "annotator", "labels", "reason", "evidence", "q"]
    return Table(
        "Annotators to look at",
        "Skill is 1 for an annotator as good as their co-workers on the same items, and 0 for "
        "guessing. A gap compares how often they give the positive label in one group and in the "
        f"others. q is the p value, corrected for testing everybody. {NO_PROOF}",
        pd.DataFrame(required(records, NEEDS), columns=columns),
        ["Annotator", "Why", "Evidence", "Labels", "q"],
        rows,
        alias_notes(results),
        words=3,
    )
