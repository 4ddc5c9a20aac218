"""A training step and a prediction, beside plainer ways to compute them."""

import multiprocessing.util
import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.reading import RELEASE, checkout
from helpers import built_in, read_public

POINT = {"alpha": 0.1, "l2": 0.1, "dropout": 0}


def _mda():
    return read_public(Path(os.environ["CROWDLENS_MIRROR"]), "mda")


def _items(votes):
    items = np.random.default_rng(0).choice(votes.n_items, 20, replace=False)
    assert np.isin(votes.item, items).sum() == 100
    return items


def _overrides(float32=False):
    """A GPU computes as in the workflow. CPUs differ in whether they have bfloat16."""
    import torch

    precision = "auto" if torch.cuda.is_available() and not float32 else "float32"
    return {"preset": "paper", "encoder": {"precision": precision}}


def _without_dropout(network):
    import torch

    for module in network.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0
    return network


def _aart(crowd, float32=False):
    from crowdlens.models.search import Builder, make_task

    experiment = built_in(**_overrides(float32)).experiment("mda", "aart", 0)
    settings = experiment.training.at(POINT | {"clip_norm": 0})  # the release could not clip
    task = make_task(crowd.votes, np.full(len(crowd.items), "train"), 5)
    return _without_dropout(Builder(experiment, crowd, task, None).network(settings))


def our_step(cuda_graphs=True):
    """As in training, steps are planned and laid out ahead. The first turn pays for that."""
    from crowdlens.models.optimiser import learning_rates
    from crowdlens.models.step import Stepper

    crowd = _mda()
    network = _aart(crowd).train()
    stepper = Stepper(network, cuda_graphs)
    rates = learning_rates(network.head.settings, 1, network.device)
    plan = partial(stepper.plan, crowd.votes, _items(crowd.votes), np.ones(2), rates)
    steps = stepper.run(plan() for _ in range(100))

    def step():
        next(steps)
        return [stepper.loss.item()]

    return step


def padded_step(float32=False):
    """As the authors' code does it: a row per annotation, padded to 100 tokens."""
    import torch

    from crowdlens.models.batching import Batch
    from crowdlens.models.device import precision
    from crowdlens.models.layout import on_device
    from crowdlens.models.optimiser import AdamW, learning_rates

    crowd = _mda()
    network, votes, texts = _aart(crowd, float32).train(), crowd.votes, crowd.texts
    encoder, head, device = network.backbone, network.head, network.device
    optimiser, batch = AdamW(network, head.settings), Batch.of(votes, _items(votes))
    padding = {"padding": "max_length", "max_length": 100, "truncation": True}
    each = [texts[item][0] for item in votes.item[batch.rows]]
    rows = encoder.tokenizer(each, return_tensors="pt", **padding).to(device)
    given = on_device({"label": batch.label, "annotator": votes.annotator[batch.rows]}, device)
    penalty = on_device(head.penalty_inputs(batch), device)
    rates = on_device(learning_rates(head.settings, 1, device), device)

    def step():
        with precision(encoder.spec, device):
            text = encoder.model(**rows).last_hidden_state[:, 0].float()
        summed = head.norm(text + head.annotator_vectors[given["annotator"]])
        logits = summed @ head.weight.T + head.bias
        loss = torch.nn.functional.cross_entropy(logits, given["label"]) + head.penalty(penalty)
        loss.backward()
        optimiser.step(rates)
        return [loss.item()]

    return step


def _import_release():
    """From here on, this process's crowdlens is the release's.

    It comes from the git history, or from the checkout that CROWDLENS_RELEASE names.
    """
    folder = os.environ.get("CROWDLENS_RELEASE")
    if not folder:
        scratch = tempfile.TemporaryDirectory()
        multiprocessing.util.Finalize(None, scratch.cleanup, exitpriority=0)
        folder = checkout(RELEASE, scratch.name)
    for name in [name for name in sys.modules if name.partition(".")[0] == "crowdlens"]:
        del sys.modules[name]
    sys.path.insert(0, f"{folder}/workflow")
    return Path(folder)


def released_step():
    import torch

    crowd, folder = _mda(), _import_release()
    from crowdlens.config.load import load_config
    from crowdlens.models.optimiser import AdamW
    from crowdlens.models.search import build, make_task

    experiment = load_config([_overrides()], folder).experiment("mda", "aart", 0)
    task = make_task(crowd.votes, np.full(len(crowd.items), "train"), 5)
    network = _without_dropout(build(experiment, experiment.training.at(POINT), crowd, task, None))
    optimiser, items = AdamW(network.train(), network.head.settings), _items(crowd.votes)

    def step():
        loss = network.backward(crowd.votes, items, torch.ones(2, device=network.device))
        optimiser.step(1)
        return [loss]

    return step


def prediction():
    import torch

    crowd = _mda()
    network, items = _aart(crowd).eval().requires_grad_(False), np.arange(200)
    backbone, head, annotators = network.backbone, network.head, np.arange(len(crowd.annotators))

    def ours():
        return np.concatenate([p for _, p in network.everyone(items, annotators)])[:, 0, 1]

    def encoding():
        text = torch.cat([backbone(part) for part in backbone.sub_batches(items)])
        logits = head.norm(text + head.annotator_vectors[0]) @ head.weight.T + head.bias
        return logits.softmax(dim=1)[:, 1].cpu().numpy()

    return ours, encoding
