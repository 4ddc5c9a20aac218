"""The ten public crowds with gold labels, samples of them, and simulated crowds to aggregate."""

from dataclasses import replace

import numpy as np
import pandas as pd

from crowdlens.core.votes import Votes

FILES = {name: f"{name}/answer.csv" for name in ("product", "sentiment", "relevance")}
FILES |= {
    name: f"more/{name}/label.csv"
    for name in ("adult", "cf", "dog", "fact", "sp_amt", "web", "zc_in")
}


def read_truth_set(mirror, name):
    """The votes, and each item's gold class or -1. A worker's last label of an item counts."""
    path = mirror / "truth-benchmarks" / FILES[name]
    rows = pd.read_csv(path).set_axis(["item", "worker", "label"], axis=1)
    rows = rows.drop_duplicates(["item", "worker"], keep="last")
    (i, items), (j, workers), (k, classes) = (pd.factorize(rows[c], sort=True) for c in rows)
    votes = Votes(i, j, k, len(items), len(workers), len(classes)).where(np.lexsort((j, i)))
    truth = pd.read_csv(path.with_name("truth.csv"), index_col=0).iloc[:, 0]
    return votes, classes.get_indexer(truth[~truth.index.duplicated()].reindex(items))


def small_sample(votes, gold, n_items, rng):
    """Random gold items, each with up to three of its votes."""
    items = np.sort(rng.choice(np.flatnonzero(gold >= 0), n_items, replace=False))
    votes = votes.of_items(items)
    shuffled = np.lexsort((rng.random(len(votes)), votes.item))
    place = np.arange(len(votes)) - np.searchsorted(votes.item, votes.item)
    votes = votes.where(np.sort(shuffled[place < 3]))
    workers, annotator = np.unique(votes.annotator, return_inverse=True)
    return replace(votes, annotator=annotator, n_annotators=len(workers)), gold[items]


def independent_crowd(items, annotators, classes=2, accuracy=(0.88, 0.88), each=5, seed=0):
    """Annotators with equal loads, whose accuracy is uniform in a range, and who err at random."""
    rng = np.random.default_rng(seed)
    truth, item = rng.integers(classes, size=items), np.arange(items).repeat(each)
    turns = [rng.permutation(annotators) for _ in range(-(-len(item) // annotators))]
    annotator = np.concatenate(turns)[: len(item)]
    assert annotators % each == 0, "or else an item could get one annotator twice"
    right = rng.random(len(item)) < rng.uniform(*accuracy, annotators)[annotator]
    label = (truth[item] + ~right * rng.integers(1, classes, size=len(item))) % classes
    votes = Votes(item, annotator, label, items, annotators, classes)
    return votes.where(np.lexsort((annotator, item))), truth


def credit(probabilities, gold):
    """Per gold item. A tie earns its share, so that the order of the classes favours no method."""
    known = gold >= 0
    best = probabilities[known] >= probabilities[known].max(axis=1, keepdims=True) - 1e-12
    return best[np.arange(known.sum()), gold[known]] / best.sum(axis=1)


def accuracy(probabilities, gold):
    """In percent."""
    return 100 * credit(probabilities, gold).mean()


def log_loss(probabilities, gold):
    """A probability below one in a million counts as that."""
    known = gold >= 0
    return -np.log(np.maximum(probabilities[known, gold[known]], 1e-6)).mean()
