"""H3, and the finding on which labels to use."""

from collections.abc import Iterator

from crowdlens.aggregators.names import DEFAULT
from crowdlens.core.errors import counted
from crowdlens.core.estimate import Estimate
from crowdlens.core.table import number, percent
from crowdlens.core.verdict import Side
from crowdlens.studies.claims import ACCURACY, EO_GAP, Claim, not_run
from crowdlens.studies.consensus.result import Comparison

PAPERS_METHODS = ("ds", "lfc")
BETTER_METHODS = (*PAPERS_METHODS, DEFAULT)
MARGIN = 0.02
"""A gain in accuracy or fairness that is smaller than this does not count as help."""
FEWEST_TO_CHOOSE = 30


def _changes(comparison: Comparison) -> dict[str, tuple[Estimate, Estimate]]:
    """Each better method's accuracy and EO gap, less those of majority vote.

    If any ran, so must both of the paper's before H3 is supported.
    """
    changes = {}
    for method in BETTER_METHODS:
        aggregated = comparison.methods.get(method)
        if aggregated and (change := aggregated.against_majority):
            eo_change = change.eo_difference or Estimate.undefined("There is no positive class.")
            changes[method] = change.accuracy, eo_change
    if not changes:
        return {}
    return {method: (not_run(method), not_run(method)) for method in PAPERS_METHODS} | changes


def claims(comparison: Comparison, independent_gold: bool) -> Iterator[Claim]:
    for method, (accuracy_change, eo_change) in _changes(comparison).items():
        tests = (
            (ACCURACY, Side.BELOW, MARGIN, accuracy_change),
            (EO_GAP, Side.ABOVE, -MARGIN, eo_change),
        )
        for measure, side, line, estimate in tests:
            yield Claim(
                "H3",
                "Better aggregators do not help",
                f"{method} minus {comparison.majority}",
                side,
                line,
                estimate,
                measure,
                testable=independent_gold and not comparison.gold_is_vote,
            )


def _choice(comparison: Comparison) -> str:
    if comparison.better is None:
        return f"Use {comparison.exported}: no other method is more accurate beyond chance."
    accuracy = percent(comparison.methods[comparison.better].scores.accuracy.value)
    return f"Use {comparison.better}: at {accuracy}, it is more accurate beyond chance."


def advice(comparison: Comparison, independent_gold: bool) -> Iterator[str]:
    """What the gold labels say about the exported method, and which method to use."""
    exported = comparison.methods[comparison.exported]
    accuracy = exported.scores.accuracy
    if exported.reliability is None:
        yield "Without gold labels, which aggregator is more accurate cannot be told."
        return
    if comparison.gold_is_vote or not independent_gold:
        yield "The gold labels follow the crowd's own vote, so they cannot choose an aggregator."
        return
    yield (
        f"On {counted(accuracy.n or 0, 'gold label')}, {comparison.exported} has an accuracy of "
        f"{percent(accuracy.value)} ({percent(accuracy.low)} to {percent(accuracy.high)})."
    )
    if exported.against_majority:
        majority = comparison.methods[comparison.majority].scores.accuracy
        yield f"Majority vote has {percent(majority.value)}."
    if (accuracy.n or 0) < FEWEST_TO_CHOOSE and comparison.better is None:
        yield "That is too few to tell which aggregator is better."
    else:
        yield _choice(comparison)
    confidence = exported.reliability.confidence
    if accuracy.is_below(confidence) or accuracy.is_above(confidence):
        side = "high" if accuracy.is_below(confidence) else "low"
        remedy = "" if comparison.used_gold else " --use-gold recalibrates it."
        yield (
            f"The mean confidence of {comparison.exported}, {percent(confidence)}, "
            f"is too {side}.{remedy}"
        )


def finding(comparison: Comparison, independent_gold: bool) -> str:
    sentences = [f"labels.csv has the labels of the method {comparison.exported}."]
    change = comparison.methods[comparison.exported].against_majority
    if change:
        share = percent(change.share_changed)
        sentences.append(f"They differ from majority vote on {share} of items.")
    if comparison.used_gold:
        sentences.append("It keeps the gold labels; the figures that follow are without them.")
    sentences += comparison.methods[comparison.exported].warnings
    sentences += advice(comparison, independent_gold)
    fair = comparison.exported_fair and comparison.exported_fair.labels
    if fair:
        gap = fair.scores["dp_difference"].value
        sentences.append(
            f"The column fair_label brings the gap between groups to {number(gap)} by changing "
            f"{counted(sum(fair.changed.values()), 'label')}, at an expected cost of "
            f"{percent(fair.expected_loss)} in accuracy."
        )
    return " ".join(sentences)
