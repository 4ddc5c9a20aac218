from concurrent.futures import ThreadPoolExecutor, wait

import pytest
import torch

from crowdlens import CrowdlensError
from crowdlens.config.encoder import Encoder
from crowdlens.config.models import MODELS
from crowdlens.models.device import choose_device, claim_card, uses_bfloat16
from crowdlens.models.heads import HEADS
from crowdlens.models.heads.base import Shape
from crowdlens.models.network import Network
from crowdlens.models.optimiser import AdamW
from crowdlens.models.transformer import Transformer
from fitting import fit, held_out, same_weights
from helpers import built_in, random_votes, simulated

cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA card")


def test_cuda_without_a_card_is_an_error(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_device("auto").type == "cpu"
    with pytest.raises(CrowdlensError, match="sees no card"):
        choose_device("cuda")


@pytest.mark.parametrize(
    ("name", "precision", "capable", "expected"),
    [
        ("bert", "auto", True, True),
        ("bert", "auto", False, False),
        ("bert", "float32", True, False),
        ("hashed", "auto", True, False),
    ],
)
def test_who_computes_in_bfloat16(monkeypatch, name, precision, capable, expected):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": capable})
    assert uses_bfloat16(Encoder(name=name, precision=precision), torch.device("cpu")) == expected


def test_each_job_gets_a_card_of_its_own_or_waits(tmp_path):
    (first, first_lock), (second, second_lock) = (claim_card(2, tmp_path) for _ in range(2))
    with ThreadPoolExecutor() as pool, first_lock:
        third = pool.submit(claim_card, 2, tmp_path)
        waited = not wait([third], 0.2).done
        second_lock.close()
        card, lock = third.result()
        lock.close()
    assert (first, second, waited, card) == (0, 1, True, 1)


@cuda
@pytest.mark.filterwarnings("error:.*non-deterministic")
@pytest.mark.parametrize("model", MODELS)
def test_a_fit_on_a_card_repeats_and_predicts_as_the_processor_does(tiny_encoder, model):
    crowd = simulated(items=240, annotators=12).crowd
    settings = {"encoder": {"name": tiny_encoder, "tuned_layers": "all"}, "training": {"epochs": 2}}
    first, second = (fit(crowd, model, device="cuda", **settings) for _ in range(2))
    assert same_weights(first, second)
    on_card = first.network.probabilities(held_out(crowd))
    assert first.network.cpu().probabilities(held_out(crowd)) == pytest.approx(on_card, abs=0.03)


@cuda
def test_the_largest_step_of_the_paper_preset_fits_11_gb():
    experiment = built_in(preset="paper").experiment("mda", "multi-task", 0)
    votes, device = random_votes(0, 100, 819, density=0.006), choose_device("cuda")
    head = HEADS["multi-task"](Shape(768, 2, len(votes), torch.empty(819, 0)), experiment.training)
    network = Network(Transformer(experiment.encoder, [("word " * 200, "")] * 100), head)
    optimiser = AdamW(network.to(device).train(), experiment.training)
    torch.cuda.reset_peak_memory_stats()
    network.backward(votes, torch.arange(100).numpy(), torch.ones(2, device=device))
    optimiser.step(1)
    assert torch.cuda.max_memory_reserved() < 10e9
