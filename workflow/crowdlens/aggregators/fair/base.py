"""What every fair aggregator is given, and the account that it gives."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crowdlens.aggregators.base import Consensus
from crowdlens.core.errors import CrowdlensError, counted
from crowdlens.core.votes import Array, Votes
from crowdlens.stats.fairness import above, gap

SMALL_GROUP = 30


class RefusalError(CrowdlensError):
    """A method does not apply to these data. A study notes it and goes on with the others."""


@dataclass(frozen=True)
class Problem:
    """Labels wanted whose positive rates differ between groups by at most `theta`."""

    votes: Votes
    start: Consensus
    """Gives the labels that are changed, and the posterior that prices each change."""
    group: Array
    """Each item's group number. An item without one (-1) keeps its label."""
    groups: list[str]
    positive: int
    theta: float

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.group[self.group >= 0], minlength=len(self.groups))

    @cached_property
    def members(self) -> list[Array]:
        """The items of each group that has any."""
        return [np.flatnonzero(self.group == g) for g in np.flatnonzero(self.sizes)]

    def gap(self, labels: Array) -> float:
        return gap(labels == self.positive, self.group)

    def require_two_classes(self, method: str) -> None:
        if self.votes.n_classes != 2:
            raise RefusalError(f"{method} takes two classes only. parity takes any number.")


@dataclass(frozen=True)
class FairLabels:
    problem: Problem
    labels: Array
    converged: bool = True
    ratings: Array | None = None
    """On an ordered scale, where `labels` are the two sides of a cut, each item's class."""

    @property
    def classes(self) -> Array:
        return self.labels if self.ratings is None else self.ratings

    @property
    def gap(self) -> float:
        return self.problem.gap(self.labels)

    @property
    def met_bound(self) -> bool:
        return not above(self.gap, self.problem.theta)

    @property
    def changed(self) -> dict[str, int]:
        moved = self.problem.group[self.labels != self.problem.start.labels]
        return {name: int((moved == g).sum()) for g, name in enumerate(self.problem.groups)}

    @property
    def expected_loss(self) -> float:
        """Accuracy lost, if the starting posterior is right."""
        start = self.problem.start
        return float((start.confidence(start.labels) - start.confidence(self.labels)).mean())

    @property
    def warnings(self) -> list[str]:
        problem, found = self.problem, []
        if not self.met_bound:
            found.append(f"missed its bound: the gap is {self.gap:.3f}")
        if not self.converged:
            found.append("did not converge")
        if len(np.unique(self.labels[problem.group >= 0])) == 1:
            found.append("every item has the same label")
        for name, size in zip(problem.groups, problem.sizes, strict=True):
            if size < SMALL_GROUP:
                found.append(f'group "{name}" has only {counted(size, "item")}')
        if ungrouped := int((problem.group < 0).sum()):
            found.append(f"the label is kept for {counted(ungrouped, 'item')} without a group")
        return found

    def __str__(self) -> str:
        changed = ", ".join(f'{count:,} in "{name}"' for name, count in self.changed.items())
        before = self.problem.gap(self.problem.start.labels)
        account = (
            f"The gap between groups went from {before:.4f} to {self.gap:.4f}. Labels changed: "
            f"{changed}. Expected accuracy lost: {self.expected_loss:.4f}."
        )
        return "\n".join([account, *(f"Warning: {warning}." for warning in self.warnings)])
