"""The finding on what to label next, in words."""

from crowdlens.core.errors import counted
from crowdlens.core.finding import Finding, Tone
from crowdlens.core.table import number, percent
from crowdlens.studies.next_labels.result import NextLabels, Plan, Stability
from crowdlens.studies.results import Results

QUESTION = "Which items should get one more label?"


def _about(count: float) -> str:
    return "under 0.1" if count < 0.1 else f"about {number(count, 1 if count < 10 else 0)}"


def _expected(plan: Plan) -> str:
    """What one more label on each listed item that has a label should bring."""
    if not plan.open_items:
        return "No label would change with one more vote, so the least certain are listed."
    start = f"One more vote each for {counted(plan.helped, 'doubtful item')} should"
    if plan.ordered:
        return f"{start} cut their mean error on the scale by about {plan.gain / plan.helped:.2g}."
    return f"{start} correct {_about(plan.gain)} of {_about(plan.error)} wrong labels."


def answer(plan: Plan) -> str:
    if not plan.listed:
        return "None: every item has a gold label."
    said = []
    if plan.unlabelled:
        said.append(f"The list starts with {counted(plan.unlabelled, 'item')} with no label yet.")
    if plan.listed > plan.unlabelled:
        said.append(_expected(plan) if plan.measured else "The labels cannot tell what one gains.")
    return " ".join(said)


def notes(plan: Plan) -> list[str]:
    """How to spend the budget well, and what the figures rest on."""
    said = list(plan.warnings)
    if plan.settled_by_gold:
        said.append(f"Gold settles {counted(plan.settled_by_gold, 'item')}, which the list omits.")
    if 0 < plan.listed < plan.budget:
        said.append(
            f"The budget of {plan.budget:,} is more than the {counted(plan.listed, 'item')} to "
            "choose from. Each is listed once: where a further label helps depends on this one."
        )
    if plan.measured and plan.helped:
        said.append("These are estimates, which cannot see the mistakes that annotators share.")
    useful = plan.unlabelled + plan.helped
    if plan.measured and 0 < useful < plan.listed:
        said.append(
            f"After the first {useful:,}, one vote changes no label: the gain is 0, and the least "
            "certain come first. A budget goes further in rounds: add those labels, and ask again."
        )
    return said


def _repeatability(stability: Stability, ordered: bool) -> str:
    step = [step for step in stability.steps if step.with_others.defined][-1]
    start = f"Two separate sets of {counted(step.votes, 'vote')} give"
    if ordered:
        return f"{start} ratings that are {number(step.with_others.value, 2)} apart on average."
    return f"{start} the same label to {percent(step.with_others.value)} of the items."


def findings(results: Results, dataset: str) -> list[Finding]:
    found = results.of(NextLabels)[dataset]
    plan, more = found.plan, notes(found.plan)
    if found.stability:
        more.insert(0, _repeatability(found.stability, plan.ordered))
    if not plan.listed:
        return [Finding(QUESTION, answer(plan), more=" ".join(more))]
    tone: Tone = "" if plan.measured else "open"
    text = f"{answer(plan)} See next.csv."
    return [Finding(QUESTION, text, tone, "next-labels", " ".join(more))]
