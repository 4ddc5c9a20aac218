"""The finding on groups of annotators, in words."""

import math

from crowdlens.core.errors import counted, first_few
from crowdlens.core.finding import Finding
from crowdlens.core.table import number, percent
from crowdlens.stats.rates import ALPHA
from crowdlens.studies.annotator_groups.result import UNSHARED, AnnotatorGroups, Gap, Group
from crowdlens.studies.results import Results

QUESTION = "Do groups of annotators see it differently?"
EVIDENCE = "annotator-groups"
CLEAR, CLOSE = 0.01, 0.2
"""The corrected p-values up to which a group raises an alarm, and is named as the closest."""


def level(group: Group, value: float) -> str:
    return number(value, 2) if group.of_ratings else percent(value)


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else number(p, 3 if p < 0.1 else 2)


def _leading_gap(group: Group, line: float) -> Gap:
    """The difference if its corrected p is within the line, and else agreement."""
    return group.level if group.level.p_corrected <= line else group.agreement


def _foremost(groups: list[Group], line: float) -> Group | None:
    """The largest gap within the line. Of two groups that mirror each other, the more overruled."""

    def strength(group: Group) -> tuple[bool, float, float]:
        gap, excess = _leading_gap(group, line), group.overruled - group.overruled_expected
        size = round(abs(gap.own - gap.other), 9)
        return gap is group.level, size, 0 if math.isnan(excess) else excess

    within = [group for group in groups if _leading_gap(group, line).p_corrected <= line]
    return max(within, key=strength, default=None)


def _how_it_differs(group: Group, line: float) -> str:
    gap = _leading_gap(group, line)
    who = f"{group.annotators:,} annotators with {group.name}"
    p = f"corrected p {'' if gap.p_corrected < 0.001 else '= '}{p_value(gap.p_corrected)}"
    if gap is group.level:
        return (
            f"The {group.measure} is {level(group, gap.own)} among the {who}, and "
            f"{level(group, gap.other)} among the others on the same items ({p})."
        )
    return (
        f"The {who} agree {percent(gap.own)} with each other, and {percent(gap.other)} with the "
        f"others ({p})."
    )


def _consequences(first: Group, tested: list[Group]) -> str:
    said = []
    if not math.isnan(first.overruled):
        said.append(
            f"The majority overrules {percent(first.overruled)} of their labels, and "
            f"{percent(first.overruled_expected)} of all labels on those items."
        )
    has_two_values = any(group.mirrors and group.attribute == first.attribute for group in tested)
    others = [group for group in tested if group is not first]
    if has_two_values and first.level.flagged:
        others = [group for group in others if group.attribute != first.attribute]
    if rest := [group.name for group in others if group.differs]:
        said.append(f"Also flagged: {first_few(rest, 4)}.")
    said.append("The test shows a difference, not its cause: attributes often go together.")
    return " ".join(said)


def _limits(tested: list[Group]) -> str:
    said = []
    if closest := _foremost(tested, CLOSE):
        said.append(f"One comes close. {_how_it_differs(closest, CLOSE)}")
    gaps = [group.difference for group in tested if group.difference.has_interval]
    if gaps:
        widest = max(max(-gap.low, gap.high) for gap in gaps)
        size = (
            f"{widest:.2f} on the scale" if tested[0].of_ratings else f"{100 * widest:.0f} points"
        )
        said.append(f"A gap of up to {size} is not ruled out; that takes more annotators.")
    return " ".join(said)


def finding(found: AnnotatorGroups) -> Finding:
    tested = [group for group in found.groups if group.tested]
    if not tested:
        return Finding(QUESTION, f"It cannot be told. {UNSHARED}", "open", EVIDENCE)
    if first := _foremost(tested, CLEAR):
        answer = f"Yes. {_how_it_differs(first, CLEAR)}"
        return Finding(QUESTION, answer, "no", EVIDENCE, _consequences(first, tested))
    if first := _foremost(tested, ALPHA):
        answer = f"Perhaps. {_how_it_differs(first, ALPHA)}"
        return Finding(QUESTION, answer, "open", EVIDENCE, _consequences(first, tested))
    attributes = first_few(dict.fromkeys(group.attribute for group in tested), 4)
    answer = (
        f"No difference beyond chance shows in {counted(len(tested), 'group')} by {attributes}."
    )
    return Finding(QUESTION, answer, "", EVIDENCE, _limits(tested))


def in_full(found: AnnotatorGroups) -> str:
    said = finding(found)
    return f"{said.answer} {said.more}".strip()


def findings(results: Results, dataset: str) -> list[Finding]:
    return [finding(results.of(AnnotatorGroups)[dataset])]
