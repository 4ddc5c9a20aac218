"""Time and memory on simulated crowds with ten times the labels of a base crowd."""

import os
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.timing import in_turn, peak_mb
from helpers import simulated

# Items, annotators, and labels an item.
BASE = 2_000, 100, 5
GROWN = {
    "the items": (20_000, 100, 5),
    "the annotators": (2_000, 1_000, 50),
    "both, at five labels an item": (20_000, 1_000, 5),
}


def _fit(model, crowd):
    """One fit of two epochs at the last point of quick's grid, on vectors of roberta's width."""
    import torch

    from crowdlens.models.search import search
    from fitting import setting

    experiment, _, task, _ = setting(crowd, model, preset="quick", training={"epochs": 2})
    settings = experiment.training.at(experiment.training.points()[-1])
    experiment = experiment.model_copy(update={"training": settings})
    features = torch.randn(len(crowd.items), 768, dtype=torch.half)
    return partial(search, experiment, crowd, task, (features, 0.0))


def _audit(crowd):
    from crowdlens.config.truth import Truth
    from crowdlens.steps.audit import main

    def work():
        with tempfile.TemporaryDirectory() as folder:
            main(crowd, None, Truth(), Path(folder, "a.parquet"), Path(folder, "a.csv"))

    return work


def _prepare(name, size):
    """The work answers with its memory above that of the same work on a tiny crowd."""
    os.environ["OMP_NUM_THREADS"] = "1"  # as in its job

    def on(items, annotators, each):
        crowd = simulated(items=items, annotators=annotators, labels_per_item=each).crowd
        return _audit(crowd) if name == "audit" else _fit(name, crowd)

    on(40, 5, 3)()
    floor, work = peak_mb(), on(*size)

    def measured():
        work()
        return peak_mb() - floor

    return measured


def scaling():
    for name in ("multi-task", "aart-plain", "aart", "pooled", "audit"):
        sizes = [BASE, *GROWN.values()]
        base, *grown = in_turn([partial(_prepare, name, size) for size in sizes], rounds=5)
        print(f"{name}: {min(base.seconds):.3g} s and {base.answers[0]:,.0f} MB on the base crowd")
        for what, timed in zip(GROWN, grown, strict=True):
            seconds, memory = (
                min(timed.seconds) / min(base.seconds),
                timed.answers[0] / base.answers[0],
            )
            print(f"  10 times {what}: time x {seconds:.1f}, memory x {memory:.1f}", flush=True)
