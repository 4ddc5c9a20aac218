"""Can the labels be trusted? By gold where there is some, and otherwise by agreement."""

import math
from collections.abc import Iterator

from crowdlens.aggregators.names import DEFAULT
from crowdlens.core.errors import counted
from crowdlens.core.finding import Finding, Tone
from crowdlens.core.table import number, percent
from crowdlens.stats.label_scores import LabelScores
from crowdlens.studies.consensus import claims
from crowdlens.studies.consensus.result import Comparison
from crowdlens.studies.description.result import Description
from crowdlens.studies.phrases import with_interval
from crowdlens.studies.results import Results

QUESTION = "Can the labels be trusted?"
FEWEST_ITEMS = 30
GOOD, FAIR, POOR = 0.9, 0.8, 0.7
"""Accuracies. The first and the last must hold for the whole interval."""
POOR_F1 = 0.5
RELIABLE_ALPHA = 0.8
POOR_RELIABILITY = 0.4
"""Of an item's votes taken together."""


def _verdict(scores: LabelScores) -> tuple[str, Tone]:
    """Where the positive class is rare, accuracy is high even if no item of it is found."""
    accuracy = scores.accuracy
    f1 = scores.f1 if scores.f1 and scores.f1.defined else accuracy
    if accuracy.is_below(POOR) or f1.is_below(POOR_F1):
        return "No.", "no"
    if accuracy.is_above(GOOD) and f1.value >= FAIR:
        return "Yes.", "yes"
    return "Mostly." if accuracy.value >= FAIR and f1.value >= POOR else "Only in part.", ""


def _by_gold(scores: LabelScores) -> tuple[str, Tone]:
    accuracy = scores.accuracy
    right = (
        f"{percent(accuracy.value)} are right ({percent(accuracy.low)} to "
        f"{percent(accuracy.high)}), on the {accuracy.n:,} items with gold."
    )
    if scores.mae:  # a rating that is one step off is no failure
        return f"On average they miss gold by {with_interval(scores.mae)} on the scale. {right}", ""
    verdict, tone = _verdict(scores)
    if scores.f1 and scores.f1.value < min(FAIR, accuracy.value - 0.1):
        right += f" But F1 on the positive class is only {number(scores.f1.value, 2)}."
    return f"{verdict} {right}", tone


def _best_reliability(described: Description) -> float:
    """Spearman and Brown's, of an item's votes together, with a margin for luck."""
    alpha = max(described.krippendorff_alpha.value + 2 / math.sqrt(described.labels), 0)
    votes = max(described.labels_per_item.mean, 2)
    return votes * alpha / (1 + (votes - 1) * alpha)


def _by_agreement(described: Description, comparison: Comparison, gold: str) -> tuple[str, Tone]:
    alpha = described.krippendorff_alpha
    if (alpha.n or 0) < FEWEST_ITEMS:
        compared = described.raw_agreement.n or 0
        why = "no item has two labels"
        if compared:
            why = f"labels can be compared on only {counted(compared, 'item')}"
        if compared and not alpha.defined:
            why = "the labels that can be compared are all the same"
        return f"It cannot be told: {gold}, and {why}.", "open"
    agreement = f"alpha {number(alpha.value, 2)}"
    if _best_reliability(described) < POOR_RELIABILITY:
        return f"No. The annotators agree hardly more than by luck ({agreement}).", "no"
    if alpha.value >= RELIABLE_ALPHA:
        return f"Probably. The annotators agree well ({agreement}), though {gold}.", "yes"
    if comparison.exported != DEFAULT or comparison.methods[DEFAULT].warnings:
        return f"It cannot be told: {gold}, and annotators often disagree ({agreement}).", "open"
    right = 1 - comparison.doubts.expected_wrong / comparison.doubts.items
    return (
        f"By the votes, about {right:.0%} are right. That cannot be checked: {gold}, and errors "
        "that annotators share go unseen.",
        "open",
    )


def findings(results: Results, dataset: str) -> Iterator[Finding]:
    described, comparison = results.of(Description)[dataset], results.of(Comparison)[dataset]
    independent_gold = not results.context.datasets[dataset].gold_is_vote
    scores = comparison.methods[comparison.exported].scores
    gold = ""
    if not scores.accuracy.defined:
        gold = "there are no gold labels"
    elif comparison.gold_is_vote or not independent_gold:
        gold = "the gold labels follow the crowd's own vote"
    elif (scores.accuracy.n or 0) < FEWEST_ITEMS:
        gold = f"gold covers only {counted(scores.accuracy.n or 0, 'item')}"
    answer, tone = _by_agreement(described, comparison, gold) if gold else _by_gold(scores)
    if comparison.better and not gold:
        better = percent(comparison.methods[comparison.better].scores.accuracy.value)
        answer += f" With --method {comparison.better}, {better} are right."
    more = claims.finding(comparison, independent_gold)
    yield Finding(QUESTION, answer, tone, "rater-agreement" if gold else "methods", more)
