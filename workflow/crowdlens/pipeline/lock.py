"""Who is working in a folder.

Snakemake's locks are files, which outlast a killed run. This lock is the kernel's, and ends with
the last process that holds it. Whoever holds it alone knows that Snakemake's are left over.
"""

import contextlib
import errno
import fcntl
import os
import time
from collections.abc import Iterator
from pathlib import Path

from crowdlens.core.disk import FORBIDDEN, PARTIAL, read_only
from crowdlens.core.errors import CrowdlensError
from crowdlens.core.files import remove_partial

LOCK = Path(".snakemake/crowdlens.lock")
PATIENCE_SECONDS = 3
"""Time enough for the jobs of a run that was just killed to end."""
UNSUPPORTED = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)


def _open_lock(folder: Path) -> int:
    """Creates the folder, and refuses one that cannot be written to."""
    try:
        (folder / LOCK).parent.mkdir(parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        return os.open(folder / LOCK, os.O_RDWR | os.O_CREAT, 0o666)
    except OSError as error:
        if error.errno in FORBIDDEN:
            raise CrowdlensError(read_only(folder, error)) from None
        if isinstance(error, NotADirectoryError | FileExistsError):
            raise CrowdlensError(f"{folder} cannot be a folder: a file is in the way.") from None
        raise


def _take(lock: int, kind: int, seconds: float = 0) -> bool:
    deadline = time.monotonic() + seconds
    while True:
        try:
            fcntl.flock(lock, kind | fcntl.LOCK_NB)
            return True
        except BlockingIOError:
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.05)


def clear_leftovers(folder: Path) -> None:
    """Snakemake's locks, and the files that were half written, when a run was killed."""
    for path in (folder / ".snakemake/locks").glob("*.lock"):
        path.unlink()
    for pattern in (".*.partial", "model/.*.partial", "results/**/.*.partial"):
        for path in list(folder.glob(pattern)):
            if PARTIAL.fullmatch(path.name):
                remove_partial(path)


def _take_lock(lock: int, folder: Path, alone: bool) -> None:
    """Runs that are not `alone` may share a folder, as far as Snakemake's own locks allow."""
    left_locked = any((folder / ".snakemake/locks").glob("*.lock"))
    try:
        sole = _take(lock, fcntl.LOCK_EX, PATIENCE_SECONDS * (alone or left_locked))
    except OSError as error:
        if error.errno in UNSUPPORTED:  # as on some clusters, where Snakemake's locks must do
            return
        raise
    if sole:
        clear_leftovers(folder)
    if not (sole if alone else _take(lock, fcntl.LOCK_SH, PATIENCE_SECONDS)):
        raise CrowdlensError(
            f"Another run is working in {folder.resolve()}. Wait until it ends, or stop it."
        )


def announce(folder: Path) -> None:
    """Until this process ends, no other takes Snakemake's locks for leftovers."""
    (folder / LOCK).parent.mkdir(exist_ok=True)
    _take(os.open(folder / LOCK, os.O_RDWR | os.O_CREAT, 0o666), fcntl.LOCK_SH)


@contextlib.contextmanager
def locked(folder: Path, alone: bool) -> Iterator[int]:
    """Yields the lock's descriptor. A child that inherits it holds the lock too."""
    lock = _open_lock(folder)
    try:
        _take_lock(lock, folder, alone)
        yield lock
    finally:
        os.close(lock)
