from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from crowdlens.aggregators import aggregate
from crowdlens.aggregators.base import Consensus
from crowdlens.aggregators.fair import FAIR_AGGREGATORS, make_fair
from crowdlens.aggregators.fair.base import Problem, RefusalError
from crowdlens.aggregators.fair.pre_td import excess_gap
from crowdlens.core.votes import Votes
from crowdlens.studies.consensus.bounded import problem_of
from helpers import random_votes, simulated


def exact_gap(said, group):
    rates = [Fraction(int(said[group == g].sum()), int((group == g).sum())) for g in set(group)]
    return max(rates) - min(rates)


@pytest.mark.parametrize("seed", range(90))
def test_parity_equals_brute_force(seed):
    rng = np.random.default_rng(seed)
    n_groups, classes = 2 + seed % 3, 2 + (seed % 5 == 0)
    items = 9 if classes == 2 else 6
    group = np.r_[np.arange(n_groups), rng.integers(n_groups, size=items - n_groups)]
    votes, theta = random_votes(seed, items, 4, classes), rng.choice(["0", "0.1", "0.25", "0.5"])
    p = votes.shares() if seed % 2 else rng.dirichlet(np.ones(classes), items)
    found = make_fair(
        "parity", Problem(votes, Consensus(p), group, list("abcd")[:n_groups], 1, float(theta))
    )

    every = np.array(list(product(range(classes), repeat=items)))
    worth = p[np.arange(items), every].sum(axis=1)
    best = next(k for k in np.argsort(-worth) if exact_gap(every[k] == 1, group) <= Fraction(theta))
    assert exact_gap(found.labels == 1, group) <= Fraction(theta)
    assert p[np.arange(items), found.labels].sum() == pytest.approx(worth[best])


def from_majority(votes, group, theta):
    names = [f"g{g}" for g in range(max(group) + 1)]
    return Problem(votes, aggregate("mv", votes), np.array(group), names, 1, theta)


def unanimous(labels):
    item = np.arange(len(labels)).repeat(2)
    return Votes(item, np.tile([0, 1], len(labels)), np.array(labels)[item], len(labels), 2, 2)


def test_post_td_flips_by_its_formula():
    # Rates of 0.8 and 0.2: ceil((0.6 - 0.1) * 10 * 10 / 20) = 3 flips in each group.
    votes = unanimous([1] * 8 + [0] * 10 + [1] * 2)
    found = make_fair("post-td", from_majority(votes, [0] * 10 + [1] * 10, 0.1))
    assert (found.changed, found.gap) == ({"g0": 3, "g1": 3}, 0)
    assert found.expected_loss == pytest.approx(6 / 20)
    assert 'group "g0" has only 10 items' in found.warnings


@pytest.mark.parametrize("method", ["fairtd", "pre-td"])
def test_a_missed_bound_ends_and_is_reported(method):
    found = make_fair(method, from_majority(unanimous([1] * 7 + [0] * 5), [0] * 7 + [1] * 5, 0))
    assert found.gap == 1
    assert "missed its bound: the gap is 1.000" in str(found)


def test_pre_td_drops_the_planted_workers():
    planted = simulated(
        annotators=10, labels_per_item=3, leaning=0, base_gap=0, biased_share=0.3, bias=0.5
    )
    problem = problem_of(planted.crowd, aggregate("mv", planted.crowd.votes), 0.05)
    found = make_fair("pre-td", problem)
    assert problem.gap(problem.start.labels) > 0.1 > 0.05 >= found.gap
    excess = excess_gap(problem, high=1, low=0)
    assert excess[planted.biased].min() > excess[~planted.biased].max()


@pytest.mark.parametrize("method", FAIR_AGGREGATORS)
def test_items_without_a_group_keep_their_label(method):
    votes = random_votes(0, items=60)
    group = np.where(np.arange(60) < 10, -1, votes.majority() ^ (np.arange(60) % 5 == 0))
    found = make_fair(method, from_majority(votes, group, 0.1))
    assert np.array_equal(found.labels[:10], votes.majority()[:10])
    assert "the label is kept for 10 items without a group" in found.warnings


def test_post_td_refuses_three_groups():
    with pytest.raises(RefusalError, match="two groups only"):
        make_fair("post-td", from_majority(unanimous([0, 1, 1]), [0, 1, 2], 0.1))
