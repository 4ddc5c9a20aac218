"""The finding on agreement, in words."""

from collections.abc import Iterator

from crowdlens.core.errors import counted
from crowdlens.core.estimate import Estimate
from crowdlens.core.finding import Finding, Tone
from crowdlens.core.table import percent
from crowdlens.studies.agreement.result import Agreement
from crowdlens.studies.phrases import with_interval
from crowdlens.studies.results import Results

FEW_ITEMS = 50
RELIABLE = 0.8
NEAR_CHANCE = 0.1
SUGGESTION = " If they are ratings, add --scale ordinal, so that a near miss counts less."


def finding(found: Agreement) -> str:
    if not found.items:
        return "No item has two labels, so agreement cannot be measured."
    same = (
        f"Two labels of an item are the same {percent(found.percent_agreement.value)} of the "
        f"time, over {counted(found.items, 'item')}."
    )
    alpha = found.krippendorff_alpha
    if not alpha.defined:
        return f"{same} Krippendorff's alpha is undefined. {alpha.reason}"
    return (
        f"Krippendorff's alpha ({found.scale}) is {with_interval(alpha)}, where 1 is perfect and "
        f"0 is chance. {same}{SUGGESTION * found.may_be_ratings}"
    )


def notes(found: Agreement) -> list[str]:
    """What a reader of the four figures must know."""
    if not found.items:
        return []
    said = []
    if found.scale != "nominal":
        said.append("Only alpha uses the scale. To the others, a near miss is a disagreement.")
    if found.single_items:
        said.append(
            f"One label forms no pair, which leaves out {counted(found.single_items, 'item')}."
        )
    if found.items < FEW_ITEMS:
        said.append(f"With under {FEW_ITEMS} items, the intervals are rough and may be too narrow.")
    measures = found.measures().items()
    if undefined := {name: estimate.reason for name, estimate in measures if estimate.reason}:
        reasons = " ".join(dict.fromkeys(undefined.values()))
        said.append(f"Undefined: {', '.join(undefined)}. {reasons}")
    if bare := [name for name, e in measures if e.defined and not e.has_interval]:
        said.append(f"No interval for {', '.join(bare)}: the items are too few or too alike.")
    return said


def _tone(alpha: Estimate) -> Tone:
    """Middling agreement is no alarm: on a subjective task it is what one should expect."""
    if not alpha.has_interval:
        return "open"
    if alpha.is_above(RELIABLE):
        return "yes"
    return "no" if alpha.is_below(NEAR_CHANCE) else ""


def findings(results: Results, dataset: str) -> Iterator[Finding]:
    found = results.of(Agreement)[dataset]
    tone, more = _tone(found.krippendorff_alpha), " ".join(notes(found))
    yield Finding("Do my raters agree?", finding(found), tone, "rater-agreement", more)
