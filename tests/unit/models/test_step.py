"""The GPU's way through a step, taken on a CPU: fixed shapes, and a recording that is replayed."""

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from crowdlens.models import graphs, layout
from crowdlens.models.attention import Slots
from crowdlens.models.checkpoint import Checkpoints
from crowdlens.models.encoder import encode
from crowdlens.models.search import Builder, search
from crowdlens.models.step import Stepper
from crowdlens.models.training import Course
from fitting import TapeRecorder, same_weights, setting
from helpers import ROOT, built_in, simulated

CROWD = simulated(items=120, annotators=12).crowd
CPU = torch.device("cpu")
HEADS_AND_LOSSES = [
    ("single-task", {}),
    ("multi-task", {}),
    ("multi-task-frozen", {"loss_mean": "annotators"}),
    ("aart", {"contrastive": "unit", "contrast_group": 4}),
    ("aart", {"contrastive": "raw"}),
    ("aart", {"contrastive": "margin"}),
    ("pooled", {}),
    ("annotator-prior", {}),
    ("offsets", {}),
]
BRIEF = {"epochs": 2, "batch_size": 12, "grid": {}, "alpha": 0.3, "l2": 0.1, "clip_norm": 1}


@pytest.fixture
def as_on_a_gpu(monkeypatch):
    """Returns the list of all recordings that are made."""
    recordings = []

    class Counting(TapeRecorder):
        def record(self, action):
            recordings.append(super().record(action))
            return recordings[-1]

    monkeypatch.setattr(layout, "FIXED_SHAPES", {"cpu"})
    monkeypatch.setattr(graphs, "Recorder", Counting)
    return recordings


def arguments(encoder, model, training, tuned="all", pooling="first", **overrides):
    spec = {"name": encoder, "tuned_layers": tuned, "pooling": pooling, "precision": "float32"}
    *given, features = setting(
        CROWD,
        model,
        encoder=spec | {"batch_tokens": 128},
        training=BRIEF | training,
        plugins=[str(ROOT / "examples/offsets_head.py")],
        **overrides,
    )
    if tuned == 1:
        features = encode(given[0].encoder, CROWD.texts, CPU)
    return *given, features


@pytest.mark.parametrize(("model", "training"), HEADS_AND_LOSSES)
def test_padding_changes_no_loss_and_no_gradient(tiny_encoder, monkeypatch, model, training):
    experiment, crowd, task, _ = arguments(tiny_encoder, model, training)
    network = Builder(experiment, crowd, task, None).network(experiment.training)
    for parameter in network.head.parameters():
        parameter.data += 0.3 * torch.randn_like(parameter)
    stepper, found = Stepper(network.eval()), []
    for pads in (False, True):
        monkeypatch.setattr(layout, "FIXED_SHAPES", {"cpu"} if pads else set())
        torch.manual_seed(0)
        steps = [Course(stepper, task.train, 0).plan(step) for step in range(3)]
        laid_out = layout.lay_out(layout.padded(steps) if pads else steps, CPU)
        _, penalty, *passes = laid_out[1].parts()
        network.zero_grad()
        stepper.backward(penalty, passes)
        found.append([stepper.loss.clone(), *(p.grad for p in network.parameters())])
    assert_close(*found, atol=1e-5, rtol=1e-3)


@pytest.mark.parametrize(
    ("model", "training", "encoder"),
    [
        *((model, training, {}) for model, training in HEADS_AND_LOSSES),
        ("pooled", {}, {"pooling": "mean"}),
        ("aart", {}, {"tuned": 1}),
        ("aart", {}, {"tuned": 0}),
    ],
)
def test_a_replayed_fit_is_the_eager_one(tiny_encoder, as_on_a_gpu, model, training, encoder):
    eager, replayed = (
        search(*arguments(tiny_encoder, model, training, **encoder, cuda_graphs=replay))
        for replay in (False, True)
    )
    assert 0 < len(as_on_a_gpu) < 10  # of ten steps or more, so some replay another's recording
    assert same_weights(eager, replayed)


def test_a_grid_of_rates_alpha_and_lambda_reuses_its_recordings(tiny_encoder, as_on_a_gpu):
    def scores(grid, replay):
        training = {"grid": grid, "select": "log_loss", "epochs": 1}
        return search(*arguments(tiny_encoder, "aart", training, cuda_graphs=replay)).record["grid"]

    scores({}, replay=True)
    for_one_point = len(as_on_a_gpu)
    grid = {"alpha": [0.1, 0.9], "l2": [0.1, 0.9], "encoder_lr": [0.001, 0.01]}
    assert scores(grid, replay=True) == scores(grid, replay=False)
    assert len(as_on_a_gpu) == 2 * for_one_point


def test_a_resumed_replay_is_an_unbroken_one(tiny_encoder, as_on_a_gpu, tmp_path, monkeypatch):
    monkeypatch.setenv("CROWDLENS_CHECKPOINT_MINUTES", "0")
    given = arguments(tiny_encoder, "aart", {"select": "log_loss"}, cuda_graphs=True)
    plan = Course.plan

    def dying(course, step):
        if step == 6:
            raise KeyboardInterrupt
        return plan(course, step)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(Course, "plan", dying)
        search(*given, Checkpoints(tmp_path, ""))
    assert Checkpoints(tmp_path, "").load("fit")[1]["step"] == 5
    assert same_weights(search(*given, Checkpoints(tmp_path, "")), search(*given))


def test_a_head_that_reads_a_value_cannot_be_recorded(tiny_encoder, as_on_a_gpu, monkeypatch):
    def reading(head, inputs):
        return head.bias.sum() if head.bias.sum() > 1 else None

    monkeypatch.setattr("crowdlens.models.heads.aart.Aart.penalty", reading)
    with pytest.raises(AssertionError, match="_local_scalar_dense"):
        search(*arguments(tiny_encoder, "aart", {}, cuda_graphs=True))


def test_replay_is_off_unless_asked_for():
    assert not built_in(preset="tuned").experiment("mda", "aart", 0).cuda_graphs


def test_short_texts_fill_the_gaps_beside_long_ones():
    inputs = Slots.inputs(np.array([2, 5, 3, 6]), longest=7)
    assert inputs["slot_text"].reshape(-1, 8).tolist() == [
        [4, 4, 4, 4, 4, 4, 1, 1],
        [2, 2, 2, 2, 2, 3, 3, 3],
    ]
    assert inputs["slot_token"][inputs["token_slot"]].tolist() == list(range(16))


def test_steps_are_laid_out_in_few_shapes_and_read_back_whole():
    steps = [
        [{"token_ids": np.arange(tokens), "weight": np.ones(labels, np.float32)}]
        for tokens, labels in ((250, 3), (256, 5), (257, 2))
    ]
    first, second, third = layout.lay_out(layout.padded(steps), CPU)
    assert first.form == second.form != third.form
    [inputs] = third.parts()
    assert inputs["token_ids"].tolist() == [*range(257), *[0] * 255]
    assert inputs["weight"].tolist() == [1, 1, 0, 0, 0, 0, 0, 0]
