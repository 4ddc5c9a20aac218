"""`next` on public crowds: hide all but two votes an item, and buy the others back in rounds."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from benchmarks.pairs import mirror
from crowdlens.stats.intervals import mean_interval
from crowdlens.studies.next_labels.ranking import Ranking, consensus_of
from crowdlens.studies.next_labels.stability import shuffled_places
from helpers import read_public
from truth_sets import FILES, accuracy, credit, read_truth_set

START, EVEN, ROUND = 2, 5, 0.25
"""In votes an item."""
TARGET = 0.75 * EVEN
SHUFFLES = 20
MOST_ITEMS, FEWEST_GOLD = 3000, 100


def usable(votes, gold):
    """The items that can get an even five votes. Of a large crowd, those with gold come first."""
    items = np.random.default_rng(0).permutation(np.flatnonzero(votes.per_item() >= EVEN))
    items = np.sort(items[np.argsort(gold[items] < 0, kind="stable")][:MOST_ITEMS])
    return votes.of_items(items), gold[items]


def _seen(votes, rows):
    """As a user's file would have them, without the annotators who have not voted yet."""
    votes = votes.where(rows)
    people, annotator = np.unique(votes.annotator, return_inverse=True)
    return replace(votes, annotator=annotator, n_annotators=len(people))


def replay(votes, gold, seed, most=np.inf):
    """Each gold item's score in percent, by how the votes are spent and by their number an item.

    `next` and `even` draw on the same order of votes, and gold only scores. An item whose votes
    have run out, or that has `most`, gives way to the next on the list.
    """
    rng = np.random.default_rng(seed)
    places, turn = shuffled_places(votes, rng), rng.random(votes.n_items)
    bought, scores = np.full(votes.n_items, START), {}
    for_sale = np.minimum(votes.per_item(), most)
    for spent in np.arange(START, EVEN + ROUND / 2, ROUND):
        seen = _seen(votes, places < bought[votes.item])
        consensus = consensus_of(seen)
        evenly = int(spent) + (turn.argsort() < spent % 1 * votes.n_items)
        even = consensus_of(_seen(votes, places < evenly[votes.item]))
        scores["next", spent] = 100 * credit(consensus.probabilities, gold)
        scores["even", spent] = 100 * credit(even.probabilities, gold)
        order = Ranking.of(seen, consensus).order
        order = order[(bought < for_sale)[order]]
        bought[order[: int((spent + ROUND) * votes.n_items) - bought.sum()]] += 1
    return pd.DataFrame(scores)


def _over_shuffles(votes, gold, most=np.inf):
    return sum(replay(votes, gold, seed, most) for seed in range(SHUFFLES)) / SHUFFLES


def lead(scores, other):
    """The mean difference of two scores of the same items, and its 95% interval over items."""
    differences = scores - other
    return differences.mean(), *mean_interval(differences.to_numpy())


def promise(votes, gold, start, seed):
    """One round from `start` votes an item: what `next` expects, and what gold shows."""
    places = shuffled_places(votes, np.random.default_rng(seed))
    seen = _seen(votes, places < start)
    before = consensus_of(seen)
    ranking = Ranking.of(seen, before)
    listed = ranking.order.argsort() < ROUND * votes.n_items
    after = consensus_of(_seen(votes, places < start + listed[votes.item]))
    old, new = (accuracy(found.probabilities, gold) for found in (before, after))
    return {
        "expected gain": 100 * (ranking.gain * listed)[gold >= 0].mean(),
        "real gain": new - old,
        "expected error": 100 * ranking.error[gold >= 0].mean(),
        "real error": 100 - old,
    }


def _sets():
    for name in FILES:
        votes, gold = usable(*read_truth_set(mirror(), name))
        if (gold >= 0).sum() >= FEWEST_GOLD:
            yield name, votes, gold
        else:
            print(f"{name} is left out: under {FEWEST_GOLD} gold items have {EVEN} votes.")
    crowd = read_public(mirror(), "crowd-judgement")
    yield "crowd-judgement", crowd.votes, crowd.gold


def _summary(votes, gold):
    scores, capped = _over_shuffles(votes, gold), _over_shuffles(votes, gold, most=EVEN)
    mean = scores.mean()
    over, low, high = lead(scores["next", TARGET], scores["even", EVEN])
    matching = mean["next"][mean["next"] >= mean["even"][EVEN] - 1e-9]
    return {
        "items": votes.n_items,
        "gold": (gold >= 0).sum(),
        "median votes": np.median(votes.per_item()),
        f"even {START}": mean["even"][START],
        f"even {TARGET}": mean["even"][TARGET],
        f"even {EVEN}": mean["even"][EVEN],
        f"next {TARGET}": mean["next"][TARGET],
        f"over even {EVEN}": over,
        "low": low,
        "high": high,
        f"with at most {EVEN}": (capped["next", TARGET] - capped["even", EVEN]).mean(),
        "votes to match": matching.index.min(),
    }


def _promises(votes, gold):
    rounds = product(range(START, EVEN), range(SHUFFLES))
    return pd.DataFrame(promise(votes, gold, start, seed) for start, seed in rounds).mean()


def table():
    sets = list(_sets())
    titles = {
        _summary: "Accuracy in %, by how the votes are spent and by their number an item",
        _promises: f"One round from {START} to {EVEN - 1} votes an item, in points",
    }
    for measure, title in titles.items():
        rows = pd.DataFrame({name: measure(votes, gold) for name, votes, gold in sets}).T
        print(f"\n{title}; {SHUFFLES} shuffles\n{rows.round(2).to_string(na_rep='-')}", flush=True)
