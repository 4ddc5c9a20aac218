"""Time pieces of work in turn, each in a process of its own, so that its peak memory is its own."""

import multiprocessing
import os
import resource
import sys
import time
import warnings
from dataclasses import dataclass, field

import numpy as np

from crowdlens.pipeline.start import ALLOCATOR

TURNS_ON_GPU = 10


def peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def _finish_on_gpu():
    """Wait for the work that a GPU has queued, and give its peak memory in MB."""
    torch = sys.modules.get("torch")
    if torch is None or not torch.cuda.is_initialized():
        return 0
    torch.cuda.synchronize()
    return torch.cuda.max_memory_reserved() / 2**20


@dataclass
class Timed:
    seconds: list = field(default_factory=list)
    answers: list = field(default_factory=list)
    megabytes: float = 0
    on_gpu: float = 0


def _serve(prepare, pipe):
    warnings.simplefilter("ignore")
    work = prepare()
    pipe.send("ready")
    while pipe.recv():
        started = time.perf_counter()
        answer, on_gpu = work(), _finish_on_gpu()
        pipe.send((time.perf_counter() - started, np.asarray(answer, float), peak_mb(), on_gpu))


def in_turn(preparations, rounds):
    """Each preparation returns its work. Turns alternate, so a drift in speed meets all alike."""
    os.environ.update(ALLOCATOR)  # as in the workflow's jobs
    context, pipes = multiprocessing.get_context("spawn"), []
    for prepare in preparations:
        ours, theirs = context.Pipe()
        context.Process(target=_serve, args=(prepare, theirs), daemon=True).start()
        theirs.close()
        pipes.append(ours)
    for pipe in pipes:
        pipe.recv()
    found = [Timed() for _ in pipes]
    # A GPU's turns are short, and its first ones load kernels.
    while len(found[0].seconds) < (TURNS_ON_GPU if found[0].on_gpu else rounds):
        for pipe, timed in zip(pipes, found, strict=True):
            pipe.send(True)
            seconds, answer, timed.megabytes, timed.on_gpu = pipe.recv()
            timed.seconds.append(seconds)
            timed.answers.append(answer)
    for pipe in pipes:
        pipe.send(False)
    for process in context.active_children():
        process.join()
    return found
