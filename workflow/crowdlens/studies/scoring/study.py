"""Score predictions that were made elsewhere, as Table 1 scores ours."""

from pathlib import PurePath

import numpy as np

from crowdlens.config.base import Settings
from crowdlens.core.crowd import Crowd
from crowdlens.core.errors import counted
from crowdlens.core.estimate import Estimate
from crowdlens.core.votes import Array
from crowdlens.reading.predictions.matched import Matched, read_predictions
from crowdlens.stats.f1 import scored_annotators
from crowdlens.stats.perspectives import predicted_shares
from crowdlens.studies.scoring.metrics import LEAST_PROBABILITY, Scorer, likeliest
from crowdlens.studies.scoring.result import Scored, ScoredPredictions


class ScoringSettings(Settings):
    predictions: list[str]
    min_labels: int
    label_map: dict[str, str]
    seed: int


def _metrics(
    scorer: Scorer,
    labels: Array | None,
    probabilities: Array | None,
    per_annotator: bool,
    rng: np.random.Generator | None,
) -> dict[str, Estimate]:
    """Labels stand in for probabilities that are not given, and the other way round."""
    test = scorer.test
    if labels is None:
        assert probabilities is not None
        labels = likeliest(probabilities, test)
    of_labels = predicted_shares(test, np.eye(test.n_classes)[labels])
    shares = of_labels if probabilities is None else predicted_shares(test, probabilities)
    majority = likeliest(shares if per_annotator else of_labels, test)
    return (
        scorer.of_labels(labels, rng)
        | scorer.of_majority(majority, rng)
        | scorer.of_shares(shares, are_probabilities=probabilities is not None)
    )


def _baseline(scorer: Scorer, matched: Matched) -> dict[str, float]:
    """The class shares of the training labels or, where there are none, of the test labels."""
    seen = matched.train if len(matched.train) else matched.test
    counts = np.bincount(seen.label, minlength=seen.n_classes) + 1
    shares = np.broadcast_to(counts / counts.sum(), (len(matched.test), seen.n_classes))
    metrics = _metrics(scorer, None, shares, per_annotator=False, rng=None)
    return {name: estimate.value for name, estimate in metrics.items()}


def _notes(scorer: Scorer, matched: Matched, min_labels: int) -> list[str]:
    notes = list(matched.notes)
    if not scorer.anonymous:
        parts = "train and as many test" if len(matched.train) else "test"
        notes.append(
            f"{scorer.scored.sum():,} of the {(scorer.test.per_annotator() > 0).sum():,} test "
            f"annotators have at least {min_labels} {parts} labels. Annotator F1, global F1 and "
            "parity count only them, unless the metric says all."
        )
    if matched.probabilities is not None:
        shares = predicted_shares(scorer.test, matched.probabilities)
        ruled_out = ((shares < LEAST_PROBABILITY) & (scorer.test.counts() > 0)).any(axis=1)
        if ruled_out.any():
            notes.append(
                f"Warning: on {counted(ruled_out.sum(), 'item')}, a class that someone chose has "
                f"probability 0. Cross-entropy takes it as {LEAST_PROBABILITY:g}."
            )
    return notes


def score(crowd: Crowd, matched: Matched, min_labels: int, seed: int = 0) -> Scored:
    train = matched.train if len(matched.train) else matched.test
    scored = scored_annotators(train, matched.test, min_labels)
    test = matched.test.of_items(np.unique(matched.test.item))
    scorer = Scorer(crowd.votes, test, scored, crowd.anonymous)
    rng = np.random.default_rng(seed)
    return Scored(
        metrics=_metrics(scorer, matched.labels, matched.probabilities, matched.per_annotator, rng),
        baseline=_baseline(scorer, matched),
        items=test.n_items,
        labels=len(test),
        notes=_notes(scorer, matched, min_labels),
    )


def _names(files: list[str]) -> list[str]:
    """Each file's name, with its folder's where two are alike, and else its number."""
    paths = [PurePath(file.replace("::", "/")) for file in files]
    for names in ([p.stem for p in paths], [f"{p.parent.name}/{p.stem}" for p in paths]):
        if len(set(names)) == len(names):
            return names
    return [f"{path.stem} ({number})" for number, path in enumerate(paths, 1)]


def run(crowd: Crowd, settings: ScoringSettings) -> ScoredPredictions:
    models = {}
    for name, file in zip(_names(settings.predictions), settings.predictions, strict=True):
        matched = read_predictions(file, crowd, settings.label_map)
        models[name] = score(crowd, matched, settings.min_labels, settings.seed)
    return ScoredPredictions(models=models)
