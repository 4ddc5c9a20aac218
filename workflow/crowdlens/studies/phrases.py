"""Figures as they stand in a sentence."""

from crowdlens.core.estimate import Estimate
from crowdlens.core.table import number


def with_interval(estimate: Estimate, digits: int = 2) -> str:
    value = number(estimate.value, digits)
    if not estimate.has_interval:
        return value
    return f"{value} [{number(estimate.low, digits)}, {number(estimate.high, digits)}]"
