"""Where to compute, and in which precision."""

import os
from contextlib import AbstractContextManager
from importlib.metadata import version
from typing import Any

import torch

from crowdlens.config.encoder import HASHED, Encoder
from crowdlens.core.cpu import cpu_name
from crowdlens.core.errors import CrowdlensError
from crowdlens.models.gpus import check_supported, our_gpu


def choose_device(setting: str) -> torch.device:
    if setting != "cpu" and torch.cuda.is_available():
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        # With warn_only, fused attention keeps a backward pass that need not repeat.
        torch.use_deterministic_algorithms(True)
        # That mode would also fill each new tensor, which no kernel of ours reads unwritten.
        torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
        number, _ = our_gpu()
        check_supported(number)
        torch.cuda.set_device(number)
        return torch.device("cuda", number)
    if setting == "cuda":
        raise CrowdlensError(
            f"device is cuda, but torch {torch.__version__} sees no GPU. Check nvidia-smi and "
            "that torch is a CUDA build, or set device to auto or cpu."
        )
    return torch.device("cpu")


def uses_bfloat16(encoder: Encoder, device: torch.device) -> bool:
    if encoder.precision != "auto" or encoder.name == HASHED:
        return False
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def precision(encoder: Encoder, device: torch.device) -> AbstractContextManager[Any]:
    # A graph cannot use autocast's cache of cast weights, and a pass reads each weight once.
    enabled = uses_bfloat16(encoder, device)
    return torch.autocast(device.type, torch.bfloat16, enabled, cache_enabled=False)


def conditions(encoder: Encoder | None, device: torch.device) -> dict[str, Any]:
    """Where a fit ran, for its record. The same seed gives the same bytes under the same ones."""
    return {
        "device": torch.cuda.get_device_name(device) if device.type == "cuda" else "cpu",
        "cpu": cpu_name(),
        "threads": torch.get_num_threads(),
        "torch": str(torch.__version__),
        "transformers": version("transformers"),
        "bfloat16": encoder is not None and uses_bfloat16(encoder, device),
    }
