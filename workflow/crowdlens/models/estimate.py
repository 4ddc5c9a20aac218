"""Warn before a CPU is set to work meant for a GPU."""

import time

import numpy as np
import torch

from crowdlens.core.errors import counted
from crowdlens.core.progress import say
from crowdlens.models.network import Network
from crowdlens.models.training import Task


def warn_if_slow(network: Network, task: Task, fits: int) -> None:
    """Time a forward pass on a sample. A training pass costs about three, and dev one."""
    backbone, training = network.backbone.eval(), network.head.settings
    train = np.unique(task.train.item)
    sample, started = train[:: max(1, len(train) // 32)], time.monotonic()
    with torch.no_grad():
        for items in backbone.sub_batches(sample):
            backbone(items)
    per_text = (time.monotonic() - started) / len(sample)
    passes = 3 * len(train) + training.evaluations_per_epoch * len(np.unique(task.dev.item))
    minutes = per_text * passes * training.epochs * fits / 60
    duration = f"{minutes / 60:,.0f} hours" if minutes >= 120 else f"{max(minutes, 1):.0f} min"
    say(
        f"Warning: fine-tuning on a CPU. {counted(fits, 'fit')} of up to "
        f"{counted(training.epochs, 'epoch')} may take about {duration}, "
        "and each data set, model, seed and member of an ensemble has its own. "
        "A GPU, or the preset quick, is much faster."
    )
