"""Atomic writes, checksums and versioned JSON."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from crowdlens.core.errors import CrowdlensError


def remove_partial(partial: Path) -> None:
    """Remove what a write left unfinished: a file, or the folder that holds one."""
    if partial.is_dir() and not partial.is_symlink():
        shutil.rmtree(partial)
    else:
        partial.unlink(missing_ok=True)


@contextmanager
def _partial(path: Path) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    # In a container, a killed run may have had the same process id.
    remove_partial(partial)
    try:
        yield partial
    finally:
        remove_partial(partial)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` only if the block succeeds."""
    with _partial(path) as partial:
        yield partial
        partial.replace(path)


@contextmanager
def atomic_in_folder(path: Path) -> Iterator[Path]:
    """`atomic`, for a library that writes to a temporary file of its own, beside the one named.

    After a kill, that file's name would not tell that it is ours to remove. The folder's name does.
    """
    with _partial(path) as folder:
        folder.mkdir()
        yield folder / path.name
        (folder / path.name).replace(path)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="")


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, indent=1, ensure_ascii=False, allow_nan=False) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(value: object) -> str:
    """A short, stable hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def check_version(path: Path, found: object, supported: int) -> None:
    if found != supported:
        raise CrowdlensError(
            f"{path} has format version {found}, and this crowdlens reads version {supported}. "
            "If a later release wrote it, upgrade crowdlens."
        )
