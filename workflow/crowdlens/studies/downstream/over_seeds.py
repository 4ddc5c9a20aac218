"""Each classifier's scores over the seeds, and their change from the same learner on gold."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from crowdlens.aggregators.names import GOLD
from crowdlens.core.errors import counted
from crowdlens.core.estimate import Estimate, Spread
from crowdlens.stats.label_scores import HEADLINE
from crowdlens.studies.downstream.result import Fit, Recipe
from crowdlens.studies.seeds import paired_difference


@dataclass(frozen=True)
class Summary:
    scores: dict[str, Spread]
    changes: dict[str, Estimate]
    note: str


def over_seeds(fits_by_seed: Iterable[list[Fit]]) -> dict[Recipe, Summary]:
    seeds = [{fit.recipe: fit for fit in fits} for fits in fits_by_seed]

    def values(recipe: Recipe, metric: str) -> list[float]:
        # A seed in which an aggregator refused has no fair learner on its labels.
        return [seed[recipe].score(metric).value if recipe in seed else math.nan for seed in seeds]

    def change(recipe: Recipe, metric: str) -> Estimate:
        if recipe.labels == GOLD:
            return Estimate.undefined("Changes are counted from gold.")
        on_gold = values(recipe.on_gold(), metric)
        return paired_difference(values(recipe, metric), on_gold, test_over_train=1)

    def note(recipe: Recipe) -> str:
        counts = Counter(seed[recipe].note for seed in seeds if recipe in seed)
        told = [f"{text} in {counted(n, 'seed')}" for text, n in sorted(counts.items()) if text]
        return "; ".join(told)

    recipes = dict.fromkeys(recipe for seed in seeds for recipe in seed)
    return {
        recipe: Summary(
            scores={metric: Spread.of(values(recipe, metric)) for metric in HEADLINE},
            changes={metric: change(recipe, metric) for metric in HEADLINE},
            note=note(recipe),
        )
        for recipe in recipes
    }
