"""Tensors on disk: safetensors, with a JSON header that holds a version and a checksum."""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from crowdlens.core.errors import CrowdlensError
from crowdlens.core.files import atomic_in_folder, check_version

FORMAT_VERSION = 1
Tensors = dict[str, torch.Tensor]


def _checksum(tensors: Tensors, meta: object) -> str:
    checksum = hashlib.sha256(json.dumps(meta, sort_keys=True).encode())
    for name in sorted(tensors):
        if tensors[name].numel():
            checksum.update(tensors[name].reshape(-1).view(torch.uint8).numpy().data)
    return checksum.hexdigest()


def save_tensors(path: Path, tensors: Tensors, meta: dict[str, Any]) -> None:
    tensors = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    header = {"format_version": FORMAT_VERSION, "sha256": _checksum(tensors, meta), "meta": meta}
    with atomic_in_folder(path) as partial:
        try:
            save_file(tensors, partial, {"crowdlens": json.dumps(header)})
        except SafetensorError as error:
            # A full disk, for one, which safetensors reports only in words.
            if found := re.search(r"os error (\d+)", str(error)):
                code = int(found[1])
                raise OSError(code, os.strerror(code), path) from None
            raise
        partial.chmod(0o666 & path.parent.stat().st_mode)  # safetensors makes it private


def load_tensors(path: Path) -> tuple[Tensors, dict[str, Any]]:
    try:
        with safe_open(path, "pt") as file:
            header = json.loads(file.metadata()["crowdlens"])
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        version, checksum, meta = header["format_version"], header["sha256"], header["meta"]
    except (SafetensorError, OSError, ValueError, KeyError, TypeError):
        raise CrowdlensError(f"{path} is missing or damaged.") from None
    check_version(path, version, FORMAT_VERSION)
    if checksum != _checksum(tensors, meta):
        raise CrowdlensError(f"{path} is damaged: its checksum is wrong.")
    return tensors, meta
