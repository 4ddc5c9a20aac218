"""Work in progress that survives a kill."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from crowdlens.core.disk import PARTIAL
from crowdlens.core.errors import CrowdlensError
from crowdlens.core.files import remove_partial
from crowdlens.core.progress import say
from crowdlens.models.tensors import Tensors, load_tensors, save_tensors

MINUTES = "CROWDLENS_CHECKPOINT_MINUTES"
STATES = ("fit", "search")


def _remove_unfinished(path: Path) -> None:
    """What a job that was killed while it saved this state has left."""
    for partial in path.parent.glob(f".{path.name}.*.partial"):
        if PARTIAL.fullmatch(partial.name):
            remove_partial(partial)


class Timer:
    """When a job's next checkpoint is due, and the finished work that waits for it."""

    def __init__(self) -> None:
        self.interval = 60 * float(os.environ.get(MINUTES, 5))
        self.last = time.monotonic()
        self.waiting: dict[Path, tuple[Tensors, dict[str, Any]]] = {}

    def due(self) -> bool:
        return time.monotonic() - self.last >= self.interval

    def write(self) -> None:
        for path, (tensors, meta) in self.waiting.items():
            _remove_unfinished(path)
            save_tensors(path, tensors, meta)
        self.waiting.clear()
        self.last = time.monotonic()


@dataclass(frozen=True)
class Checkpoints:
    """A search's folder of saved states. One with another fingerprint is never resumed."""

    folder: Path
    fingerprint: str
    timer: Timer = field(default_factory=Timer)

    def within(self, name: str) -> Self:
        return replace(self, folder=self.folder / name)

    def _queue(self, name: str, tensors: Tensors, meta: dict[str, Any]) -> None:
        marked = meta | {"fingerprint": self.fingerprint}
        self.timer.waiting[self.folder / f"{name}.safetensors"] = tensors, marked

    def save(self, name: str, tensors: Tensors, meta: dict[str, Any]) -> None:
        """Write this state now, after any that wait."""
        self._queue(name, tensors, meta)
        self.timer.write()

    def save_when_due(self, name: str, tensors: Tensors, meta: dict[str, Any]) -> None:
        """For tensors that no longer change. A job that ends first never writes them."""
        self._queue(name, tensors, meta)
        if self.timer.due():
            self.timer.write()

    def load(self, name: str) -> tuple[Tensors, dict[str, Any]] | None:
        path = self.folder / f"{name}.safetensors"
        if not path.exists():
            return None
        try:
            tensors, meta = load_tensors(path)
        except CrowdlensError as error:
            say(f"{error} That work is done again.")
            return None
        if meta.pop("fingerprint") != self.fingerprint:
            say(f"{path} is from other settings, data or code, and is not resumed.")
            return None
        return tensors, meta

    def clear(self) -> None:
        """Remove the saved states, and the folder if it holds nothing else."""
        for name in STATES:
            path = self.folder / f"{name}.safetensors"
            path.unlink(missing_ok=True)
            _remove_unfinished(path)
        with suppress(OSError):
            self.folder.rmdir()


def nest(**groups: Tensors) -> Tensors:
    return {f"{group}/{k}": v for group, tensors in groups.items() for k, v in tensors.items()}


def unnest(tensors: Tensors, group: str) -> Tensors:
    prefix = f"{group}/"
    return {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}
