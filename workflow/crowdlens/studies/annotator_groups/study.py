"""Test every group of annotators against the others, on the same items."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from pydantic import PositiveInt

from crowdlens.config.base import Settings
from crowdlens.core.crowd import Crowd
from crowdlens.core.errors import CrowdlensError, counted
from crowdlens.core.estimate import Estimate
from crowdlens.core.votes import Array
from crowdlens.studies.annotator_groups import differing, effects
from crowdlens.studies.annotator_groups.export import flat
from crowdlens.studies.annotator_groups.needs import Attribute, attributes, obstacle
from crowdlens.studies.annotator_groups.panel import Measures, Panel
from crowdlens.studies.annotator_groups.permutation import Null, Test, draw_all, drawn_sizes, holm
from crowdlens.studies.annotator_groups.result import (
    FEWEST_PEOPLE,
    UNSHARED,
    AnnotatorGroups,
    Gap,
    Group,
)
from crowdlens.studies.annotator_groups.statistics import Statistics

SHOWN_ITEMS = 10


class GroupSettings(Settings):
    seed: int = 0
    differing: PositiveInt = 200
    """How many items to list."""


@dataclass
class Comparer:
    """What the attributes that are known for the same annotators have in common."""

    statistics: Statistics
    seed: int
    nulls: dict[int, Null] = field(default_factory=dict)

    def test(self, size: int, column: int, seen: float) -> Test:
        if size not in self.nulls:
            self.nulls[size] = Null(self.statistics, size, np.random.default_rng([self.seed, size]))
        test = Test(self.nulls[size], column, seen)
        self.nulls[size].tests.append(test)
        return test


@dataclass(frozen=True)
class Pending:
    """A group whose p-values wait for the draws."""

    group: Group
    tests: dict[str, Test] = field(default_factory=dict)
    """By the name of the group's `Gap`."""
    labels: tuple[Panel, Array] | None = None
    """The panel, and the positions of the members' labels in it."""


def _positions(code: Array, n_values: int) -> list[Array]:
    """For each value, where it stands in `code`."""
    bounds = np.cumsum(np.bincount(code, minlength=n_values))
    return np.split(np.argsort(code, kind="stable"), bounds[:-1])


def _untested(crowd: Crowd, attribute: Attribute, measures: Measures) -> dict[int, Group]:
    sizes = attribute.sizes
    overruled, expected = effects.overruled(crowd.at_cut().votes, attribute.code, len(sizes))
    return {
        value: Group(
            attribute=attribute.name,
            value=attribute.values[value],
            annotators=sizes[value],
            measure=measures.names[0],
            level=Gap(),
            difference=Estimate.undefined(UNSHARED),
            agreement=Gap(),
            overruled=overruled[value],
            overruled_expected=expected[value],
            mirrors=len(sizes) == 2 and value == 1,
        )
        for value in attribute.shown
    }


def _compared(
    groups: dict[int, Group], attribute: Attribute, comparer: Comparer, measures: Measures
) -> Iterator[Pending]:
    statistics, panel = comparer.statistics, comparer.statistics.panel
    code, n_values = attribute.code[panel.people], len(attribute.values)
    members, rows = _positions(code, n_values), _positions(code[panel.votes.annotator], n_values)
    within, across = effects.agreements(panel, code, n_values)
    sizes = drawn_sizes(np.bincount(code, minlength=n_values), len(code))
    tests: dict[str, Test] = {}
    for value, group in groups.items():
        measure = statistics.furthest_measure(members[value])
        contrast = effects.contrast(panel, rows[value], measures, measure)
        if contrast is None:
            yield Pending(group)
            continue
        size, [seen] = int(sizes[value]), statistics.of_groups(members[value][None])
        tests = {"level": tests["level"] if group.mirrors else comparer.test(size, 0, seen[0])}
        if not np.isnan(within[value] + seen[1]):
            tests["agreement"] = comparer.test(size, 1, seen[1])
        found = {
            "measure": measures.names[measure],
            "level": Gap(own=contrast.members, other=contrast.others),
            "difference": contrast.difference,
            "agreement": Gap(own=within[value], other=across[value]),
        }
        yield Pending(group.model_copy(update=found), tests, (panel, rows[value]))


def _pending(crowd: Crowd, measures: Measures, seed: int) -> Iterator[Pending]:
    comparers: dict[bytes, Comparer] = {}
    for attribute in attributes(crowd):
        if not len(attribute.shown):
            continue
        groups, known = _untested(crowd, attribute, measures), attribute.code >= 0
        if known.tobytes() not in comparers:
            panel = Panel.of(crowd.votes, known)
            if not len(panel.votes):
                yield from map(Pending, groups.values())
                continue
            comparers[known.tobytes()] = Comparer(Statistics.of(panel, measures), seed)
        yield from _compared(groups, attribute, comparers[known.tobytes()], measures)


def _decided(pending: Pending, p_values: dict[Test, tuple[float, float]]) -> Group:
    gaps = {}
    for name, test in pending.tests.items():
        p, corrected = p_values[test]
        gap = getattr(pending.group, name)
        gaps[name] = Gap(own=gap.own, other=gap.other, p=p, p_corrected=corrected)
    return pending.group.model_copy(update=gaps)


def _differing(
    crowd: Crowd, pending: list[Pending], groups: list[Group], measures: Measures, most: int
) -> pd.DataFrame:
    """Of the groups that differ, or of all if none does."""
    none_differs = not any(group.differs for group in groups)
    found = []
    for waiting, group in zip(pending, groups, strict=True):
        if waiting.labels and (group.differs or none_differs):
            items = differing.furthest_items(*waiting.labels, measures, most)
            found.append(items.assign(attribute=group.attribute, value=group.value))
    return differing.merged(crowd, found, most)


def _notes(crowd: Crowd, groups: list[Group], fitted: int) -> Iterator[str]:
    for attribute in attributes(crowd):
        left_out = []
        if unknown := int((attribute.code < 0).sum()):
            left_out.append(f"{counted(unknown, 'annotator')} with no known value")
        if small := len(attribute.values) - len(attribute.shown):
            left_out.append(
                f"{counted(small, 'value')} with under {FEWEST_PEOPLE} annotators on one side"
            )
        if left_out:
            yield f"Left out of {attribute.name}: {'; '.join(left_out)}."
    if untested := sum(not group.tested for group in groups):
        yield f"{counted(untested, 'group')} could not be tested. {UNSHARED}"
    if unpaired := sum(group.tested and not group.agreement.tested for group in groups):
        yield (
            f"Agreement is not tested for {counted(unpaired, 'group')}: too few items have two "
            "members and another annotator."
        )
    if fitted:
        yield f"A curve fitted to the permutations gives {counted(fitted, 'small p-value')}."


def run(crowd: Crowd, settings: GroupSettings) -> AnnotatorGroups:
    if reason := obstacle(crowd):
        raise CrowdlensError(f"Groups of annotators cannot be compared. {reason}")
    measures = Measures.of(crowd)
    pending = list(_pending(crowd, measures, settings.seed))
    tests = list(dict.fromkeys(test for waiting in pending for test in waiting.tests.values()))
    draw_all(list(dict.fromkeys(test.null for test in tests)), len(crowd.votes))
    p = np.array([test.p(len(tests)) for test in tests])
    p_values = dict(zip(tests, zip(p, holm(p), strict=True), strict=True))
    groups = [_decided(waiting, p_values) for waiting in pending]

    fitted = sum(test.is_fitted(len(tests)) and not np.isnan(p_values[test][0]) for test in tests)
    items = _differing(crowd, pending, groups, measures, settings.differing)
    return AnnotatorGroups(
        groups=groups,
        tests=np.isfinite(p).sum(),
        notes=list(_notes(crowd, groups, fitted)),
        differing=items.head(SHOWN_ITEMS),
        exports={"groups": flat(groups), "differing": items},
    )
