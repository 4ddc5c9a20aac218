"""A paper's claim on one data set, and the table of verdicts."""

import math
from dataclasses import dataclass

import pandas as pd

from crowdlens.core.estimate import Estimate
from crowdlens.core.table import Cell, Mark, Row, Table, figures, interval, number
from crowdlens.core.verdict import PermutationTest, Side, Verdict, verdict_on
from crowdlens.studies.groups import OUR_DESIGN
from crowdlens.studies.results import Results, required

RULE = (
    "Supported: the 95% interval lies on the claimed side. Not supported: it lies on the other. "
    "Inconclusive: it straddles the line, or there are fewer than three seeds."
)
GAPS = (
    "DP (demographic parity) compares the groups' rates of the positive label, and EO (equalized "
    "odds) their error rates. FPR and FNR are the rates of false positives and of misses."
)
MARKS: dict[Verdict, Mark] = {
    Verdict.SUPPORTED: "yes",
    Verdict.NOT_SUPPORTED: "no",
    Verdict.INCONCLUSIVE: "open",
    Verdict.WITHHELD: "open",
}


def our_design(results: Results) -> list[str]:
    """The note under an experiment that the fairness study only sketches."""
    return [OUR_DESIGN] if results.context.papers else []


@dataclass(frozen=True)
class Measure:
    """A metric, as a claim shows it."""

    metric: str
    words: str
    digits: int = 3


ACCURACY = Measure("accuracy", "accuracy")
DP_GAP = Measure("dp_difference", "DP gap")
EO_GAP = Measure("eo_difference", "EO gap")


@dataclass(frozen=True)
class Claim:
    """That the true value of `contrast` lies on one side of a line."""

    hypothesis: str
    """Such as H1 or A3."""
    statement: str
    contrast: str
    side: Side
    line: float
    estimate: Estimate
    measure: Measure | None = None
    """None if `contrast` says what is measured."""
    published: float | None = None
    testable: bool = True
    """False where the data cannot test it, as when it rests on gold that is the crowd's vote."""
    permutation: PermutationTest | None = None
    """If there is one, the verdict rests on it and not on an interval."""
    one_suffices: bool = False
    """The statement holds if any of its tests does."""

    @property
    def verdict(self) -> Verdict:
        if not self.testable:
            return Verdict.WITHHELD
        if self.permutation:
            return self.permutation.verdict_on(self.side)
        return verdict_on(self.estimate, self.side, self.line)

    @property
    def title(self) -> str:
        return f"{self.hypothesis} {self.statement}"

    @property
    def test(self) -> str:
        contrast = f"{self.measure.words}: {self.contrast}" if self.measure else self.contrast
        return f"{contrast} {self.side} {self.line:g}"


def not_run(name: str) -> Estimate:
    """For a test that needs this model or method, which the config leaves out."""
    return Estimate.undefined(f"{name} did not run.")


def _cell(claim: Claim) -> Cell:
    if claim.testable and not claim.estimate.defined:
        return Cell(claim.verdict.value, claim.estimate.reason, MARKS[claim.verdict])
    digits = claim.measure.digits if claim.measure else 3
    ours = interval(claim.estimate, digits)
    evidence = ours.text
    if claim.estimate.has_interval and claim.estimate.low != claim.estimate.high:
        evidence += f" {ours.below}"
    if claim.permutation:
        evidence += f", p = {claim.permutation.p_above:.2g}"
    if claim.published is not None:
        evidence += f"; paper {number(claim.published, digits)}"
    return Cell(claim.verdict.value, evidence, MARKS[claim.verdict])


def _record(dataset: str, claim: Claim, proviso: str) -> dict[str, object]:
    value, low, high = figures(claim.estimate)
    has_proviso = proviso and claim.verdict is not Verdict.WITHHELD
    return {
        "dataset": dataset,
        "claim": claim.title,
        "contrast": f"{claim.measure.metric}: {claim.contrast}"
        if claim.measure
        else claim.contrast,
        "side": claim.side.value,
        "line": claim.line,
        "value": value,
        "low": low,
        "high": high,
        "published": math.nan if claim.published is None else claim.published,
        "verdict": f"{claim.verdict} {proviso}" if has_proviso else claim.verdict.value,
    }


def claims_table(
    title: str, caption: str, claims: list[tuple[str, Claim]], proviso: str = ""
) -> Table:
    """A row per claim and a column per data set. `claims` pairs each with its data set."""
    data = pd.DataFrame([_record(dataset, claim, proviso) for dataset, claim in required(claims)])
    datasets = list(dict.fromkeys(dataset for dataset, _ in claims))
    cells: dict[Cell, dict[str, Cell]] = {}
    for dataset, claim in claims:
        cells.setdefault(Cell(claim.title, claim.test), {})[dataset] = _cell(claim)
    rows: list[Row] = [
        [heading, *(by_dataset.get(dataset, "") for dataset in datasets)]
        for heading, by_dataset in cells.items()
    ]
    header = ["Claim", *(f"{name}, {proviso}" if proviso else name for name in datasets)]
    return Table(title, caption, data, header, rows, [RULE], words=len(header))
