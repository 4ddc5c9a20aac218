"""What to tell the user when a file cannot be read or written."""

import errno
import os
import re
from pathlib import Path

PARTIAL = re.compile(r"\.(.+)\.\d+\.partial")
"""The name under which `files.atomic` writes a file, or its folder, until it is whole."""
NO_ROOM = {
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "your disk quota is used up",
    errno.EFBIG: "a file is larger than this system allows",
}
FORBIDDEN = (errno.EACCES, errno.EPERM, errno.EROFS)


def explain(error: OSError, writing_to: Path | str) -> str:
    """One message, which names no temporary file. A failed write names no file at all."""
    reason = os.strerror(error.errno) if error.errno else str(error)
    path = (
        Path(os.fsdecode(error.filename))
        if isinstance(error.filename, str | bytes | Path)
        else None
    )
    partial = path and PARTIAL.fullmatch(path.name)
    if error.errno in NO_ROOM:
        return (
            f"Cannot write to {writing_to}: {NO_ROOM[error.errno]}. "
            "Make room, and run the same command again."
        )
    if path and partial and error.errno in FORBIDDEN:
        return read_only(path.parent, error)
    if path and partial:
        path = path.with_name(partial[1])
    return f"{path}: {reason}." if path else f"{reason}."


def read_only(folder: Path, error: OSError) -> str:
    return (
        f"Cannot write to {folder}: {error.strerror}. Make it writable, or choose another folder."
    )
