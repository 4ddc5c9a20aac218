"""H1 to H5 reach each of their verdicts, on crowds that are built to deserve it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from crowdlens.config.truth import AuditSettings, Truth
from crowdlens.core.estimate import Estimate
from crowdlens.core.verdict import Verdict
from crowdlens.stats.label_scores import LabelScores
from crowdlens.studies.consensus import claims as consensus_claims
from crowdlens.studies.consensus import study as consensus
from crowdlens.studies.consensus.result import Comparison
from crowdlens.studies.downstream import claims as downstream_claims
from crowdlens.studies.downstream.result import Classifiers, Fit, Learner, Recipe
from crowdlens.studies.results import NothingToShowError
from crowdlens.studies.summary.tables import hypotheses, overall
from crowdlens.studies.workers import claims as worker_claims
from crowdlens.studies.workers import study as workers
from crowdlens.studies.workers.result import WorkerAudit
from helpers import crowd_of, results_of
from interface import has_released_columns

SETTINGS = Truth(aggregators=["ds", "lfc"], fair_aggregators=[], draws=199)
SUPPORTED, NOT_SUPPORTED, INCONCLUSIVE, WITHHELD = Verdict


def planted(*answers, items=400):
    """Each worker labels every item, by a function of its gold label, its group and a coin.

    Gold and group are balanced, so a perfect worker has no gap.
    """
    rng = np.random.default_rng(0)
    gold, group = np.arange(items) % 2, np.arange(items) // 2 % 2
    rows = [
        (item, worker, int(label))
        for worker, answer in enumerate(answers)
        for item, label in enumerate(answer(gold, group, rng.random(items)))
    ]
    about = pd.DataFrame({"item": range(items), "gold": gold, "group": group})
    return crowd_of(rows, items=about, positive=1)


def perfect(gold, group, coin):
    return gold


def careless(gold, group, coin):
    return gold ^ (coin < 0.3)


def contrary(gold, group, coin):
    return 1 - gold


def prejudiced(gold, group, coin):
    """Always says yes in one group: a DP gap of 0.5, and an EO gap of 1."""
    return gold | group


def verdicts(claims, statement):
    found = {claim.verdict for claim in claims if claim.statement == statement}
    assert len(found) == 1, found
    return found.pop()


def on_workers(crowd, statement, independent_gold=True):
    bias = workers.run(crowd, AuditSettings()).bias
    return verdicts(worker_claims.claims(bias, independent_gold), statement)


@pytest.mark.parametrize(
    ("unfair", "verdict"), [(16, SUPPORTED), (0, NOT_SUPPORTED), (5, INCONCLUSIVE)]
)
def test_h1_unfair_workers_are_common(unfair, verdict):
    crowd = planted(*[prejudiced] * unfair, *[perfect] * (20 - unfair))
    assert on_workers(crowd, "Unfair workers are common") is verdict


def balanced(gold, group, coin):
    """Says yes to exactly half of each group and gold class, which luck seldom does."""
    order = np.lexsort((coin, group, gold))
    return np.argsort(order) % 2


def test_h1_they_are_commoner_than_by_chance():
    statement = "They are commoner than by chance"
    assert on_workers(planted(*[prejudiced] * 5), statement) is SUPPORTED
    assert on_workers(planted(*[perfect] * 5), statement) is INCONCLUSIVE
    assert on_workers(planted(*[balanced] * 80, items=24), statement) is NOT_SUPPORTED


def test_h2_they_dominate_items():
    statement = "They dominate items"
    assert on_workers(planted(*[prejudiced] * 27, *[perfect] * 3), statement) is SUPPORTED
    assert on_workers(planted(*[prejudiced] * 3, *[perfect] * 27), statement) is NOT_SUPPORTED
    # With three workers, another crowd could as well have gone the other way.
    assert on_workers(planted(prejudiced, prejudiced, perfect), statement) is INCONCLUSIVE


def test_h2_removing_them_costs_accuracy():
    statement = "Removing them costs accuracy"
    costly = planted(*[prejudiced] * 40, *[contrary] * 20)
    mostly_unfair = planted(*[prejudiced] * 60, *[perfect] * 20)
    assert on_workers(costly, statement) is SUPPORTED
    assert on_workers(mostly_unfair, statement) is NOT_SUPPORTED
    assert on_workers(planted(prejudiced, perfect, perfect), statement) is INCONCLUSIVE
    assert on_workers(costly, statement, independent_gold=False) is WITHHELD


def test_h1_and_h2_without_gold_say_why_they_are_open():
    crowd = planted(prejudiced, prejudiced, perfect)
    bias = workers.run(replace(crowd, items=crowd.items.drop(columns="gold")), AuditSettings()).bias
    open_claims = [c for c in worker_claims.claims(bias, True) if c.verdict is INCONCLUSIVE]
    assert sum("gold" in claim.estimate.reason for claim in open_claims) == 6


def on_aggregators(crowd, independent_gold=True):
    claims = consensus_claims.claims(consensus.run(crowd, SETTINGS), independent_gold)
    return verdicts(claims, "Better aggregators do not help")


def test_h3_better_aggregators_do_not_help():
    def half_prejudiced(gold, group, coin):
        return gold | (group & (coin < 0.6))

    assert on_aggregators(planted(perfect, perfect, careless, items=2000)) is SUPPORTED
    assert on_aggregators(planted(perfect, perfect, careless), False) is WITHHELD
    # Majority vote follows the three who lean, and EM finds the two who never err.
    mixed = perfect, perfect, *[half_prejudiced] * 3
    assert on_aggregators(planted(*mixed, items=800)) is NOT_SUPPORTED
    assert on_aggregators(planted(*mixed, items=40)) is INCONCLUSIVE


@pytest.mark.parametrize(
    ("methods", "verdict"),
    [
        (["ds", "lfc"], SUPPORTED),
        (["ds"], "partly supported"),
        (["calibrated"], "partly supported"),
    ],
)
def test_h3_needs_both_of_the_papers_methods(methods, verdict):
    settings = Truth(aggregators=methods, method=methods[0], fair_aggregators=[], draws=199)
    found = consensus.run(planted(perfect, perfect, careless, items=2000), settings)
    assert overall(list(consensus_claims.claims(found, True))) == verdict


def split(harm, bound=0.05):
    """One seed, in which majority vote's labels cost every learner `harm` in every metric."""

    def fits(learner, bound=None):
        for labels, cost in (("gold", 0), ("mv", harm)):
            gap = Estimate(0.2 + cost)
            scores = LabelScores(Estimate(0.8 - cost), dp_difference=gap, eo_difference=gap)
            yield Fit(recipe=Recipe(labels, learner, bound), scores=scores, note="")

    plain = [*fits(Learner.LOGISTIC), *fits(Learner.FOREST)]
    fair = list(fits(Learner.EXPONENTIATED_GRADIENT, bound))
    return Classifiers(gold_gap=Estimate(0), plain=plain, fair=fair)


@pytest.mark.parametrize(
    ("harms", "independent_gold", "verdict"),
    [
        ([0.05, 0.051, 0.052], True, SUPPORTED),
        ([-0.05, -0.051, -0.052], True, NOT_SUPPORTED),
        ([0.05, -0.05, 0.01], True, INCONCLUSIVE),
        ([0.05, 0.051], True, INCONCLUSIVE),
        ([0.05, 0.051, 0.052], False, WITHHELD),
    ],
)
def test_h4_and_h5(harms, independent_gold, verdict):
    claims = list(downstream_claims.claims([split(harm) for harm in harms], independent_gold))
    assert [claim.hypothesis for claim in claims] == ["H4"] * 4 + ["H5"] * 2
    assert {claim.verdict for claim in claims} == {verdict}


def test_h5_without_its_bound_says_so():
    *_, last = downstream_claims.claims([split(0.05, bound=0.1)] * 3, True)
    assert last.verdict is INCONCLUSIVE
    assert "0.05 is not among" in last.estimate.reason


def test_the_table_of_verdicts_is_for_the_papers_data_alone():
    crowd = planted(prejudiced, prejudiced, contrary)
    found = workers.run(crowd, AuditSettings()), consensus.run(crowd, SETTINGS), *[split(0.05)] * 3
    data = hypotheses(results_of(*found, public=True, gold_is_vote=True)).data
    assert data["claim"].str[:2].unique().tolist() == ["H1", "H2", "H3", "H4", "H5"]
    withheld = data.loc[data["verdict"] == "no verdict", "claim"].str[:11].unique().tolist()
    assert withheld == ["H1 They are", "H2 Removing", "H3 Better a", "H4 The harm", "H5 Fair lea"]
    assert has_released_columns("claims-truth", data)
    with pytest.raises(NothingToShowError):
        hypotheses(results_of(*found, public=False))


def test_a_result_that_a_view_did_not_declare_is_an_error():
    results = results_of(consensus.run(planted(perfect, careless), SETTINGS))
    assert list(results.of(Comparison)) == ["mda"]
    with pytest.raises(LookupError, match="WorkerAudit is not among"):
        results.of(WorkerAudit)
