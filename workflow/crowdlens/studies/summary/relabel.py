"""Which items should be relabelled?"""

from collections.abc import Iterator

import pandas as pd

from crowdlens.core.errors import first_few
from crowdlens.core.finding import Finding
from crowdlens.core.table import Row, Table, number
from crowdlens.studies.consensus.doubts import DOUBTFUL, Doubt, Doubts
from crowdlens.studies.consensus.result import Comparison
from crowdlens.studies.consensus.tables import gold_is_vote
from crowdlens.studies.description.result import Description
from crowdlens.studies.results import NOT_FOR_PUBLIC, Results, required

QUESTION = "Which items should be relabelled?"
FILES = "labels.csv has every item's confidence, and contested.csv the most divided items' votes."
DISPUTES = "The crowd is surest of the first ones, so there the gold label may be at fault."
NEEDS = f"They need an item whose label can be doubted. {NOT_FOR_PUBLIC}"
NAMED = 3
ID_IN_ANSWER, ID_IN_TABLE = 25, 61


def _has_second_opinions(results: Results, dataset: str) -> bool:
    return results.of(Description)[dataset].raw_agreement.defined


def _gold_decides(results: Results, dataset: str) -> bool:
    """Every item has a gold label of its own, so confidence is beside the point."""
    found = results.of(Comparison)[dataset].doubts
    return found.with_gold == found.items and not gold_is_vote(results, dataset)


def _shortened(item: str, most: int) -> str:
    """Long ids, such as addresses, often differ only at their end."""
    half = (most - 3) // 2
    return item if len(item) <= most else f"{item[:half]}...{item[-half:]}"


def _start_with(listed: list[Doubt]) -> str:
    items = [_shortened(doubt.item, ID_IN_ANSWER) for doubt in listed[:NAMED]]
    return f"Start with {', '.join(items)}."


def _against_gold(found: Doubts) -> Finding:
    if not found.disputed:
        return Finding(QUESTION, "None: on every item, the votes lead to the gold label.")
    answer = (
        f"On {found.disputed:,} of {found.items:,} items, the votes contradict the gold label. "
        f"{_start_with(found.most_disputed)}"
    )
    more = f"{DISPUTES} With --use-gold, labels.csv keeps the gold labels."
    return Finding(QUESTION, answer, "", "doubts", more)


def findings(results: Results, dataset: str) -> Iterator[Finding]:
    found = results.of(Comparison)[dataset].doubts
    if _gold_decides(results, dataset):
        yield _against_gold(found)
    elif not _has_second_opinions(results, dataset):
        answer = "It cannot be told: no item has a second label to cast doubt on the first."
        yield Finding(QUESTION, answer, "open")
    elif not found.doubtful:
        answer = f"None stands out: every label has a confidence of {DOUBTFUL:.0%} or more."
        yield Finding(QUESTION, answer, more=FILES)
    else:
        answer = (
            f"On {found.doubtful:,} of {found.items:,} items, the label's confidence is under "
            f"{DOUBTFUL:.0%}. {_start_with(found.least_sure)}"
        )
        more = (
            f"If the confidences hold, about {found.expected_wrong_in_doubt:,.0f} of them are "
            f"wrong, and {found.expected_wrong - found.expected_wrong_in_doubt:,.0f} of the "
            f"other labels. {FILES}"
        )
        yield Finding(QUESTION, answer, "", "doubts", more)


def _votes(doubt: Doubt) -> str:
    return first_few([f'{count} for "{label}"' for label, count in doubt.votes.items()], 6)


def doubts(results: Results) -> Table:
    listed, notes = {}, []
    for dataset, comparison in results.of(Comparison, "aggregate").items():
        if results.context.datasets[dataset].public:
            continue
        if _gold_decides(results, dataset):
            listed[dataset] = comparison.doubts.most_disputed
            notes.append(f"{dataset}: These items' votes contradict their gold label. {DISPUTES}")
        elif _has_second_opinions(results, dataset):
            listed[dataset] = comparison.doubts.least_sure
            notes.append(f"{dataset}: The least sure come first, and any with gold last.")
    has_gold = any(doubt.gold for own in listed.values() for doubt in own)
    records = []
    rows: list[Row] = []
    for dataset, own in listed.items():
        rows += [[dataset]] if own else []
        for doubt in own:
            votes = _votes(doubt)
            records.append((dataset, doubt.item, doubt.label, doubt.confidence, votes, doubt.gold))
            gold = [doubt.gold or ""] * has_gold
            item = _shortened(doubt.item, ID_IN_TABLE)
            rows.append([item, doubt.label, *gold, votes, number(doubt.confidence, 2)])
    columns = ["dataset", "item", "label", "confidence", "votes", "gold"]
    return Table(
        "Items to look at first",
        "The confidence is the probability that the label is right, given who voted for what. "
        f"{FILES}",
        pd.DataFrame(required(records, NEEDS), columns=columns),
        ["Item", "Label", *["Gold"] * has_gold, "Votes", "Confidence"],
        rows,
        notes,
        words=3 + has_gold,
    )
