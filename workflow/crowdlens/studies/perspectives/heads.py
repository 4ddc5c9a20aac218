"""How much of the paper's gap between AART and multi-task is owed to untrained heads?"""

import math

import pandas as pd

from crowdlens.config.context import seed_count
from crowdlens.core.estimate import Estimate, Spread
from crowdlens.core.table import Cell, Row, Table, figures, interval, number
from crowdlens.studies.perspectives.over_seeds import (
    model_difference,
    per_seed,
    published_difference,
    seeds_per_model,
)
from crowdlens.studies.perspectives.result import Scores
from crowdlens.studies.results import Results, required

METRICS = {"annotator_f1": "Annotator-level F1", "global_f1": "Global F1"}
AART, UNTRAINED, TRAINED = "aart", "multi-task-frozen", "multi-task"
NEEDS = f"They need {AART}, {TRAINED} and {UNTRAINED} among the models, as in the preset finetune."
COLUMNS = [
    *["dataset", "metric", "seeds", "answer", "published"],
    *["untrained", "untrained_low", "untrained_high", "trained", "trained_low", "trained_high"],
]


def _answer(untrained: Estimate, trained: Estimate) -> str:
    """From AART's lead over each kind of head."""
    if not (untrained.defined and trained.defined):
        return "undefined"
    if untrained.value <= 0:
        return "no gap to close"
    if trained.value <= 0:
        return "yes"
    if trained.value >= untrained.value:
        return "no"
    return f"in part: {1 - trained.value / untrained.value:.0%}"


def _certainty(seeds: int, trained: Estimate) -> str:
    if not trained.has_interval:
        return f"{seed_count(seeds)}: too few for an interval"
    noise = "beyond" if trained.is_above(0) or trained.is_below(0) else "within"
    return f"{seed_count(seeds)}: what is left is {noise} noise"


def heads(results: Results) -> Table:
    runs = {
        dataset: seeds
        for dataset, seeds in results.by_seed(Scores).items()
        if {AART, UNTRAINED, TRAINED} <= set(seeds_per_model(seeds))
    }
    records = []
    rows: list[Row] = []
    for metric, title in METRICS.items():
        rows.append([title])
        for dataset, seeds in required(runs, NEEDS).items():
            untrained = model_difference(seeds, AART, UNTRAINED, metric)
            trained = model_difference(seeds, AART, TRAINED, metric)
            theirs = published_difference(results.context, dataset, AART, TRAINED, metric)
            theirs = math.nan if theirs is None else theirs
            count = Spread.of(per_seed(seeds, AART, metric)).n
            answer = _answer(untrained, trained)
            leads = *figures(untrained), *figures(trained)
            records.append((dataset, metric, count, answer, theirs, *leads))
            cells: Row = [number(theirs, 1), interval(untrained, 1), interval(trained, 1)]
            rows.append([dataset, Cell(answer, _certainty(count, trained)), *cells])
    data = pd.DataFrame(records, columns=COLUMNS)
    notes = []
    if data[["published", "untrained"]].isna().any(axis=None):
        notes.append("n/a: the paper has no figure for this data set, or no annotator is scored.")
    return Table(
        "Do trained multi-task heads close the gap to AART?",
        "As we read it, the authors' released code never trains the multi-task heads. The figures "
        "are AART's lead over multi-task: as published, with heads left at their random start, "
        "and with trained heads. The answer is the share of the second lead that training removes, "
        "in the setting named below. Brackets hold 95% intervals over seeds.",
        data,
        ["Data set", "Answer", "Published lead", "Over untrained heads", "Over trained heads"],
        rows,
        notes,
        words=2,
    )
