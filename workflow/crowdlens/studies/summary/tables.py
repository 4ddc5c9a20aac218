"""Whether the papers reproduced: the fairness study's tests, and a row for each claim of both."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

import pandas as pd

from crowdlens.core.table import Cell, Mark, Row, Table
from crowdlens.core.verdict import Verdict
from crowdlens.studies.claims import Claim, claims_table
from crowdlens.studies.consensus import claims as consensus
from crowdlens.studies.consensus.result import Comparison
from crowdlens.studies.downstream import claims as downstream
from crowdlens.studies.downstream.result import Classifiers
from crowdlens.studies.perspectives import claims as perspectives
from crowdlens.studies.results import Results, required
from crowdlens.studies.workers import claims as workers
from crowdlens.studies.workers.result import biases

Found = TypeVar("Found")
Tested = list[tuple[str, Claim]]
"""Each test of a claim, with its data set."""

NO_CLAIMS = f"{perspectives.NEEDS} The fairness study's need one of its own sets."
IN_PART, MIXED = "partly supported", "mixed"
ORDER = (
    Verdict.SUPPORTED,
    IN_PART,
    MIXED,
    Verdict.NOT_SUPPORTED,
    Verdict.INCONCLUSIVE,
    Verdict.WITHHELD,
)


def _hypotheses(results: Results) -> Tested:
    def tested(
        claims: Callable[[Found, bool], Iterable[Claim]], by_dataset: Mapping[str, Found]
    ) -> Iterator[tuple[str, Claim]]:
        for dataset, found in by_dataset.items():
            shown = results.context.datasets[dataset]
            if shown.tests_a_paper:
                for claim in claims(found, not shown.gold_is_vote):
                    yield dataset, claim

    claims = [
        *tested(workers.claims, biases(results)),
        *tested(consensus.claims, results.of(Comparison, "aggregate")),
        *tested(downstream.claims, results.by_seed(Classifiers)),
    ]
    return sorted(claims, key=lambda pair: pair[1].hypothesis)


def hypotheses(results: Results) -> Table:
    return claims_table(
        "Did the fairness study reproduce?",
        "The hypotheses of Lazier et al. (2023), whose text gives no figures to compare with. H3 "
        "to H5 are tested by our design; H5 by ExponentiatedGradient at bound 0.05. Where the gold "
        "label is the crowd's own vote, a claim that rests on accuracy or on a test against gold "
        "gets no verdict.",
        _hypotheses(results),
    )


def overall(tests: list[Claim]) -> str:
    """The verdict on one claim and data set, from those of its tests."""
    verdicts = {test.verdict for test in tests}
    if len(verdicts) == 1:
        return verdicts.pop()
    if Verdict.SUPPORTED in verdicts:
        if tests[0].one_suffices:
            return Verdict.SUPPORTED
        return MIXED if Verdict.NOT_SUPPORTED in verdicts else IN_PART
    refuted = Verdict.NOT_SUPPORTED in verdicts and not tests[0].one_suffices
    return Verdict.NOT_SUPPORTED if refuted else Verdict.INCONCLUSIVE


def _verdicts(tested: Tested) -> dict[str, dict[str, str]]:
    """By claim and data set."""
    tests: dict[str, dict[str, list[Claim]]] = {}
    for dataset, claim in tested:
        title = claim.title.removesuffix(downstream.EITHER)
        tests.setdefault(title, {}).setdefault(dataset, []).append(claim)
    return {
        title: {dataset: overall(own) for dataset, own in by_dataset.items()}
        for title, by_dataset in sorted(tests.items(), key=lambda pair: pair[0].split()[0])
    }


def _row(title: str, verdicts: dict[str, str], evidence: str) -> Row:
    datasets = {one: [name for name in verdicts if verdicts[name] == one] for one in ORDER}
    sentences = [
        f"{verdict.capitalize()} on {', '.join(names)}."
        for verdict, names in datasets.items()
        if names
    ]
    reached = set(verdicts.values()) - {Verdict.WITHHELD}
    mark: Mark = "open"
    if reached == {Verdict.SUPPORTED}:
        mark = "yes"
    elif reached - {Verdict.INCONCLUSIVE} == {Verdict.NOT_SUPPORTED}:
        mark = "no"
    return [Cell(title, mark=mark), Cell(" ".join(sentences), link=evidence)]


def claims(results: Results) -> Table:
    context = results.context
    setting = "" if perspectives.in_papers_setting(context) else ", not in the paper's setting"
    papers = {
        "claims-aart": (f"AART (Mokhberian et al.){setting}", perspectives.tested(results)),
        "claims-truth": ("Fairness of truth discovery (Lazier et al.)", _hypotheses(results)),
    }
    records = []
    rows: list[Row] = []
    for evidence, (heading, tested) in papers.items():
        rows += [[heading]] if tested else []
        proviso = f" {perspectives.PROVISO}" * bool(setting and evidence == "claims-aart")
        for title, verdicts in _verdicts(tested).items():
            records += [(name, title, f"{verdict}{proviso}") for name, verdict in verdicts.items()]
            rows.append(_row(title, verdicts, evidence))
    return Table(
        "The papers' claims",
        "Most claims have several tests. One is supported if all its tests are, partly if the "
        "others cannot tell, and mixed if they disagree. A test rests on its 95% interval, and "
        "over seeds it needs three.",
        pd.DataFrame(required(records, NO_CLAIMS), columns=["dataset", "claim", "verdict"]),
        ["Claim", "Verdict"],
        rows,
        words=2,
        as_list=True,
    )
