"""A1 to A7: did the AART paper reproduce?"""

from collections.abc import Iterator
from dataclasses import dataclass

from crowdlens.config.context import Context
from crowdlens.core.estimate import Estimate
from crowdlens.core.table import Table
from crowdlens.core.verdict import PermutationTest, Side
from crowdlens.studies.claims import Claim, Measure, claims_table, not_run
from crowdlens.studies.perspectives.map_result import AnnotatorMap, Maps
from crowdlens.studies.perspectives.over_seeds import (
    model_difference,
    published_difference,
    seeds_per_model,
)
from crowdlens.studies.perspectives.result import Scores
from crowdlens.studies.results import Results, required

PAPER_PRESET = "paper"
PROVISO = "in this setting"
NEEDS = "AART's claims need one of its data sets, with aart and a baseline among the models."
ANNOTATOR_F1 = Measure("annotator_f1", "annotator F1", digits=1)
GLOBAL_F1 = Measure("global_f1", "global F1", digits=1)
MAJORITY_F1 = Measure("aggregated_f1", "majority F1", digits=1)
DISAGREEMENT = Measure("disagreement_r", "disagreement r")
DISSENTERS_GAP = Measure("parity_similarity", "accuracy gap")
SPARSE_GAP = Measure("parity_contributions", "accuracy gap")

STATEMENTS = {
    "A1": "AART serves single annotators best",
    "A2": "AART is best over all labels",
    "A3": "The contrastive term helps",
    "A4": "Aggregation is unfair to dissenters",
    "A5": "Multi-task is unfair to sparse annotators",
    "A6": "Nothing is lost on the majority label",
    "A7": "Embeddings capture dissent",
}


@dataclass(frozen=True)
class Contrast:
    """That `first` less `second` is above the line."""

    hypothesis: str
    measure: Measure
    first: str
    second: str
    line: float = 0


CONTRASTS = (
    Contrast("A1", ANNOTATOR_F1, "aart", "single-task"),
    Contrast("A1", ANNOTATOR_F1, "aart", "multi-task"),
    Contrast("A2", GLOBAL_F1, "aart", "single-task"),
    Contrast("A2", GLOBAL_F1, "aart", "multi-task"),
    Contrast("A3", ANNOTATOR_F1, "aart", "aart-plain"),
    Contrast("A3", DISAGREEMENT, "aart", "aart-plain"),
    Contrast("A4", DISSENTERS_GAP, "single-task", "aart"),
    Contrast("A5", SPARSE_GAP, "multi-task", "aart"),
    Contrast("A6", MAJORITY_F1, "aart", "single-task", line=-2),
)


def model_claims(context: Context, dataset: str, seeds: list[Scores]) -> Iterator[Claim]:
    """Those of A1 to A6 for which both models of some contrast ran.

    Their other contrasts stay as open tests: beating one baseline does not make AART the best.
    """
    ran = set(seeds_per_model(seeds))
    begun = {one.hypothesis for one in CONTRASTS if {one.first, one.second} <= ran}
    for contrast in CONTRASTS:
        if contrast.hypothesis not in begun:
            continue
        first, second, metric = contrast.first, contrast.second, contrast.measure.metric
        lacking = [model for model in (first, second) if model not in ran]
        yield Claim(
            contrast.hypothesis,
            STATEMENTS[contrast.hypothesis],
            f"{first} minus {second}",
            Side.ABOVE,
            contrast.line,
            not_run(lacking[0]) if lacking else model_difference(seeds, first, second, metric),
            contrast.measure,
            published_difference(context, dataset, first, second, metric),
        )


def map_claim(annotator_map: AnnotatorMap) -> Claim:
    apart = annotator_map.separation
    return Claim(
        "A7",
        STATEMENTS["A7"],
        "accuracy on the synthetic groups",
        Side.ABOVE,
        0.5,
        Estimate(apart.accuracy),
        permutation=PermutationTest(apart.p_above, apart.p_below),
    )


def in_papers_setting(context: Context) -> bool:
    return context.preset == PAPER_PRESET and not context.modified


def tested(results: Results) -> list[tuple[str, Claim]]:
    """Each test of a claim, with its data set."""
    context = results.context
    claims: list[tuple[str, Claim]] = []
    for dataset, seeds in results.by_seed(Scores).items():
        claims += [(dataset, claim) for claim in model_claims(context, dataset, seeds)]
    for dataset, maps in results.of(Maps).items():
        claims.append((dataset, map_claim(maps.by_dataset[dataset])))
    return [pair for pair in claims if context.datasets[pair[0]].tests_a_paper]


def verdicts(results: Results) -> Table:
    context, claims = results.context, required(tested(results), NEEDS)
    title = "Did AART reproduce?"
    caption = "The claims of Mokhberian et al. (2024). A7 rests on a permutation test at 0.05."
    if in_papers_setting(context):
        return claims_table(title, caption, claims)
    caption += (
        " The paper fine-tunes a whole RoBERTa over 10 seeds. These verdicts hold only for "
        f"this run's setting: {context.stamp()}"
    )
    return claims_table(title, caption, claims, PROVISO)
