"""The groups side by side, and the items on which they are furthest apart."""

import textwrap

import pandas as pd

from crowdlens.core.errors import counted
from crowdlens.core.table import UNDEFINED, Cell, Row, Table, number, percent
from crowdlens.studies.annotator_groups.claims import in_full, level, p_value
from crowdlens.studies.annotator_groups.export import flat
from crowdlens.studies.annotator_groups.result import MEAN_RATING, AnnotatorGroups, Gap, Group
from crowdlens.studies.results import NOT_FOR_PUBLIC, Results, required

NEEDS = f"They need a group of annotators that differs. {NOT_FOR_PUBLIC}"
SHOWN_GROUPS = 16
"""Of one data set. The others are folded away."""
LONGEST_TEXT = 160


def foremost(groups: list[Group], most: int) -> list[Group]:
    """In their own order, the groups with the smallest p-values."""
    ranks = sorted(range(len(groups)), key=lambda k: groups[k].smallest_p)
    return [groups[k] for k in sorted(ranks[:most])]


def _difference(group: Group) -> Cell:
    found = group.difference
    if not found.defined:
        return Cell(UNDEFINED)
    spec, factor = ("+z.2f", 1) if group.of_ratings else ("+z.1f", 100)
    ends = f"[{factor * found.low:{spec}}, {factor * found.high:{spec}}]"
    return Cell(f"{factor * found.value:{spec}}", ends if found.has_interval else "")


def _test(gap: Gap) -> Cell:
    if gap.flagged:
        return Cell(p_value(gap.p_corrected), "flagged", "no")
    return Cell(p_value(gap.p_corrected))


def _pair(first: str, second: str, word: str) -> Cell:
    return Cell(first, "" if first == UNDEFINED else f"{word} {second}")


def _row(group: Group) -> Row:
    return [
        Cell(group.name, f"{group.annotators:,} annotators"),
        group.measure,
        _pair(level(group, group.level.own), level(group, group.level.other), "others"),
        _difference(group),
        _test(group.level),
        _pair(percent(group.agreement.own), percent(group.agreement.other), "across"),
        _test(group.agreement),
        _pair(percent(group.overruled), percent(group.overruled_expected), "expected"),
    ]


def groups(results: Results) -> Table:
    by_dataset = required(results.of(AnnotatorGroups))
    named = len(by_dataset) > 1 or results.context.papers
    rows: list[Row] = []
    details: list[Row] = []
    notes = []
    for dataset, found in by_dataset.items():
        heading: list[Row] = [[dataset]] if named else []
        shown = foremost(found.groups, SHOWN_GROUPS)
        rows += heading + [_row(group) for group in shown]
        if folded := [_row(group) for group in found.groups if group not in shown]:
            details += heading + folded
        said = [f"The correction covers {counted(found.tests, 'test')}.", *found.notes]
        if results.context.datasets[dataset].public:
            said.insert(0, in_full(found))
        notes.append(f"{dataset}: " * named + " ".join(said))
    data = [flat(found.groups).assign(dataset=name) for name, found in by_dataset.items()]
    caption = (
        "Each group beside all other annotators, on the items that both labelled. A difference of "
        "rates is in points, with its own 95% interval. Each p compares the group with random "
        "groups of as many annotators, and is corrected for all tests by Holm's method. Overruled "
        "is the share of a group's labels that lose the item's vote, beside the share of all "
        "labels on the same items."
    )
    header = [
        "Group",
        "Measure",
        "Members",
        "Difference",
        "p",
        "Agreement within",
        "p",
        "Overruled",
    ]
    return Table(
        "Groups of annotators, beside the others",
        caption,
        pd.concat(data).set_index("dataset").reset_index(),
        header,
        rows,
        notes,
        words=2,
        details=details,
    )


def _item_row(item: pd.Series) -> Row:
    def side(value: float, votes: int) -> Cell:
        text = number(value, 2) if item["measure"] == MEAN_RATING else f"{value:.0%}"
        return Cell(text, counted(votes, "vote"))

    text = item.get("text")
    quoted = textwrap.shorten(text, LONGEST_TEXT) if isinstance(text, str) else ""
    return [
        Cell(item["item"], "" if text == item["item"] else quoted),
        f"{item['attribute']} = {item['value']}",
        item["measure"],
        side(item["members"], item["member_votes"]),
        side(item["others"], item["other_votes"]),
    ]


def differing(results: Results) -> Table:
    """Only where a group was flagged. A public data set's ids may be its texts, so it has none."""
    shown = {
        dataset: found.differing
        for dataset, found in results.of(AnnotatorGroups).items()
        if any(group.differs for group in found.groups)
        and len(found.differing)
        and not results.context.datasets[dataset].public
    }
    rows: list[Row] = []
    for dataset, items in required(shown, NEEDS).items():
        if len(shown) > 1:
            rows.append([dataset])
        rows += [_item_row(item) for _, item in items.iterrows()]
    caption = (
        "The largest gaps between a flagged group and the others; more votes rank higher. Single "
        "items are not tested, so read them as examples. differing.csv lists more."
    )
    return Table(
        "Items on which groups differ most",
        caption,
        pd.concat(shown, names=["dataset"]).reset_index("dataset"),
        ["Item", "Group", "Measure", "Members", "Others"],
        rows,
        words=3,
    )
