"""The training step beside three others, and what a whole preset costs at its speed."""

import os
import time
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import in_turn
from benchmarks.training import RELEASE, our_step, padded_step, released_step
from helpers import built_in, read_public

SAME_STEP = {
    "single-task": "multi-task",
    "multi-task-frozen": "multi-task",
    "aart-plain": "aart",
    "aart-raw": "aart",
}
"""Models with the same batches. The encoder is nearly all of a step, so one is timed for all."""


def _has_gpu():
    import torch

    return torch.cuda.is_available()


def training_step():
    sides = {
        "crowdlens": our_step,
        f"commit {RELEASE}": released_step,
        "a padded row per annotation": padded_step,
    }
    if _has_gpu():
        sides["a padded row per annotation, in float32"] = partial(padded_step, float32=True)
        sides["crowdlens again"] = our_step
        sides["not replayed"] = partial(our_step, cuda_graphs=False)
    timed = dict(zip(sides, in_turn(sides.values(), rounds=2), strict=True))
    ours = timed["crowdlens"]
    for name, side in timed.items():
        seconds, memory = min(side.seconds), side.on_gpu or side.megabytes
        ratio = seconds / min(ours.seconds)
        print(f"training-step, {name}: {seconds:.3g} s and {memory:,.0f} MB. Ratio {ratio:.2f}.")
    for side in timed.values():
        # In bfloat16, rounding soon leads repeated steps on one batch apart.
        tolerance = 0.02 if ours.on_gpu else 1e-4
        np.testing.assert_allclose(side.answers[:2], ours.answers[:2], atol=tolerance)
    np.testing.assert_array_equal(timed.get("crowdlens again", ours).answers, ours.answers)
    print("  The losses agree.", flush=True)


def _fit_cost(experiment, crowd):
    """A fit's steps, the seconds of one, and its seconds on dev. Each timed step ran before."""
    from crowdlens.models.search import Builder, make_task
    from crowdlens.models.step import Stepper
    from crowdlens.models.training import Course
    from crowdlens.reading.splits import split_items

    task = make_task(crowd.votes, split_items(crowd, 0), experiment.min_labels)
    settings = experiment.training.at(experiment.training.points()[-1])
    network = Builder(experiment, crowd, task, None).network(settings)
    stepper, dev = Stepper(network, cuda_graphs=True), network.questions(task.dev)
    course = Course(stepper, task.train, 0)
    sample = range(min(course.stops[0], 50 if _has_gpu() else 1))
    for _ in range(2):
        network.train()
        started = time.perf_counter()
        list(stepper.run(map(course.plan, sample)))
        stepper.loss.item()
        trained = time.perf_counter()
        network.answer(dev)
    step, scoring = (trained - started) / len(sample), time.perf_counter() - trained
    return len(course.batches), step, len(course.stops) * scoring


def paper_cost(**overrides):
    """An upper bound, less each job's start: no fit stops early. Every set has mda's encoder."""
    config, all_steps, all_seconds = built_in(preset="paper", **overrides), 0, 0
    for dataset in ("mda", "irony", "racial-bias"):
        crowd = read_public(Path(os.environ["CROWDLENS_MIRROR"]), dataset)
        timed = dict.fromkeys(SAME_STEP.get(model, model) for model in config.trained)
        costs = {model: _fit_cost(config.experiment("mda", model, 0), crowd) for model in timed}
        for model in config.trained:
            experiment = config.experiment("mda", model, 0)
            points = 1 if experiment.refit_of else len(experiment.training.points())
            fits = points * config.seeds_for(dataset)
            steps, step, scoring = costs[SAME_STEP.get(model, model)]
            seconds = steps * step + scoring
            print(f"  {dataset}, {model}: {fits} fits of {seconds:.3g} s", end=", ")
            print(f"with {steps:,} steps of {1000 * step:.3g} ms")
            all_steps, all_seconds = all_steps + fits * steps, all_seconds + fits * seconds
    print(f"paper-cost: at most {all_steps:,} steps and {all_seconds / 3600:.3g} hours.")
