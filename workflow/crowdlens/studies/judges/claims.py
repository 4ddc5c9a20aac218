"""The findings on judges, in words."""

from crowdlens.core.errors import counted, first_few
from crowdlens.core.finding import Tone
from crowdlens.core.table import number, percent
from crowdlens.studies.judges.result import PASS_MARK, Judgement, Judges
from crowdlens.studies.phrases import with_interval

ADVISED_PEOPLE = 3
REFERENCES = {"gold": "against gold", "people": "against the people"}
SCORES = {
    "nominal": "the share of other people who gave the same",
    "ordinal": "the share of other people who gave the same; with --scale interval, by distance",
    "interval": "negative RMSE",
}


def error_titles(found: Judges) -> dict[str, str]:
    error = "error rate" if found.scale == "nominal" else "mean absolute error"
    return {"error": error, "fpr": "false positive rate", "fnr": "false negative rate"}


def tone(judge: Judgement) -> Tone:
    if judge.passed:
        return "open" if judge.constant_passes else "yes"
    return "open" if judge.passed is None or judge.lacks_items or judge.often_strange else "no"


def _verdict(name: str, judge: Judgement) -> str:
    if judge.passed is None:
        return f"{name} could not be tested."
    wins = round(judge.winning_rate.value * judge.people)
    verdict = "passes" if judge.passed else "does not pass"
    caveat = ""
    if judge.passed and judge.constant_passes:
        caveat = " Always giving one label passes too."
    elif judge.lacks_items:
        caveat = " More items may change that."
    return f"{name} {verdict}: it wins against {wins:,} of {judge.people:,} people.{caveat}"


def finding(found: Judges) -> str:
    """A line for each judge."""
    test = f"The alternative annotator test, at epsilon {found.epsilon:g}:"
    verdicts = [f"  {_verdict(name, judge)}" for name, judge in found.judges.items()]
    return "\n".join([*crowd_notes(found), test, *verdicts])


def crowd_notes(found: Judges) -> list[str]:
    """What limits every judge's verdict."""
    if not found.models_vote:
        return []
    return [
        "Some annotators who count as people here are named like language models. If they are "
        "models, these verdicts do not hold: name them all as judges."
    ]


def verdict_notes(name: str, judge: Judgement) -> list[str]:
    """What limits one judge's verdict."""
    if judge.passed is None:
        return [f"{name} could not be tested. {judge.winning_rate.reason}"]
    said = []
    if judge.passed and judge.constant_passes:
        said.append(
            f"{name}'s pass says little, as a judge that reads nothing passes too. Compare its "
            "alpha with the people's, or lower epsilon."
        )
    if judge.lacks_items:
        said.append(
            f"{name} is within epsilon of at least half the people, but on too few items to rule "
            "out chance."
        )
    if judge.often_strange:
        said.append(
            f"On {judge.strange_items:,} of {judge.items:,} items {name} answers "
            f"{first_few(judge.strange_labels)}, which no person did and which counts against it. "
            "If that is a class spelt another way, use --label-map."
        )
    if judge.skipped_items:
        said.append(
            f"{name} gave no label on {judge.skipped_items:,} of "
            f"{judge.skipped_items + judge.items:,} items, which do not count against it."
        )
    if judge.untested_people:
        said.append(
            f"{name} shares too few items with {judge.untested_people:,} of "
            f"{judge.untested_people + judge.people:,} people to be tested against them."
        )
    if judge.people < ADVISED_PEOPLE:
        said.append(
            f"{name}'s verdict rests on {counted(judge.people, 'annotator')}. The test's "
            "authors advise "
            f"{ADVISED_PEOPLE} or more."
        )
    return said


def reference_notes(found: Judges) -> list[str]:
    if not found.gold_is_vote:
        return []
    return ["The gold labels follow the people's own vote, so errors are against the people."]


def _gap(name: str, kind: str, found: Judges) -> str:
    judge = found.judges[name]
    own, people = judge.errors[kind].judge, judge.errors[kind].people
    title = f"{error_titles(found)[kind]} {REFERENCES[judge.reference]}"
    if not own.gap.defined:
        return f"{name}'s gap between groups in {title} is undefined. {own.gap.reason}"
    rates = {group: rate.value for group, rate in own.by_group.items() if rate.defined}
    worst = f", and is highest in {max(rates, key=rates.__getitem__)}" * own.gap.is_above(0)
    return (
        f"{name}'s {title} differs between groups by {with_interval(own.gap)}{worst}. "
        f"The people's own differs by {number(people.gap.value, 2)}."
    )


def kinds_with_a_gap(judge: Judgement) -> list[str]:
    """Those whose gap is beyond chance. First come any that are beyond the people's gap too."""
    errors = judge.errors
    kinds = [kind for kind in errors if errors[kind].judge.gap.is_above(0)]
    return sorted(kinds, key=lambda kind: not errors[kind].less_even_than_people)


def gap_note(name: str, found: Judges) -> str:
    """On the first kind of error whose gap is beyond chance, or else on all errors."""
    return _gap(name, [*kinds_with_a_gap(found.judges[name]), "error"][0], found)


def side_note(name: str, judge: Judgement) -> str:
    if not judge.sides:
        return f"No group of annotators has enough people to test whom {name} sides with."
    phrases = []
    for way in ("with", "against"):
        if taken := [f"{s.attribute} = {s.value}" for s in judge.sides if s.sides == way]:
            phrases.append(f"{way} {first_few(taken)}")
    if not phrases:
        return f"No sign that {name} sides with any of {len(judge.sides)} groups of annotators."
    return f"{name} sides {' and '.join(phrases)}."


def notes(found: Judges) -> list[str]:
    """The rest of what was found, a line at a time."""
    said = [f"A winning rate of {PASS_MARK} passes. A label is scored by {SCORES[found.scale]}."]
    said += reference_notes(found)
    for name, judge in found.judges.items():
        said += verdict_notes(name, judge)
        if not judge.items or (judge.passed is None and judge.often_strange):
            continue
        said.append(
            f"{name} agrees with a person {percent(judge.agreement.value)} of the time, and two "
            f"people {percent(judge.people_agreement.value)}, on {counted(judge.items, 'item')}."
        )
        if found.groups:
            said.append(gap_note(name, found))
        if found.has_attributes:
            said.append(side_note(name, judge))
    return said
