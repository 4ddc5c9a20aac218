"""A write of tensors that is cut short keeps the last whole file, and leaves nothing for good."""

import errno
import resource
import signal
import subprocess
import sys

import pytest
import torch

from crowdlens.core.disk import explain
from crowdlens.models.checkpoint import Checkpoints
from crowdlens.models.tensors import load_tensors, save_tensors
from crowdlens.pipeline.lock import clear_leftovers

# The kernel kills this process when its file reaches the limit, in the middle of the write.
KILLED_WRITE = """
import pathlib, resource, signal, sys, torch
from crowdlens.models.tensors import save_tensors
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
save_tensors(pathlib.Path(sys.argv[1]), {"weights": torch.zeros(1000)}, {})
"""
USERS_FILE = ".tmpAbC123"


def names(folder):
    return {path.name for path in folder.iterdir()}


@pytest.fixture
def killed(tmp_path):
    """A checkpoint, a killed attempt at the next, and a user's file with a temporary's name."""
    checkpoints = Checkpoints(tmp_path / "results/tuned/checkpoints/seed0", "settings")
    checkpoints.save("fit", {"weights": torch.ones(3)}, {})
    (checkpoints.folder / USERS_FILE).write_text("mine")
    words = [sys.executable, "-B", "-c", KILLED_WRITE, checkpoints.folder / "fit.safetensors"]
    assert subprocess.run(words, check=False).returncode == -signal.SIGXFSZ
    assert len(names(checkpoints.folder)) == 3
    return checkpoints


def test_the_next_run_clears_a_killed_write_and_resumes_the_one_before(killed, tmp_path):
    clear_leftovers(tmp_path)
    assert names(killed.folder) == {"fit.safetensors", USERS_FILE}
    assert killed.load("fit")[0]["weights"].tolist() == [1, 1, 1]


def test_the_next_checkpoint_clears_a_killed_write(killed):
    killed.save("fit", {"weights": torch.ones(2)}, {})
    assert names(killed.folder) == {"fit.safetensors", USERS_FILE}


def test_a_job_that_ends_before_its_next_checkpoint_clears_a_killed_write(killed):
    killed.clear()
    assert names(killed.folder) == {USERS_FILE}


def test_no_room_for_tensors_is_told_as_for_any_other_file(tmp_path):
    path = tmp_path / "weights.safetensors"
    save_tensors(path, {"weights": torch.ones(3)}, {})
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(OSError, match="File too large") as raised:
            save_tensors(path, {"weights": torch.zeros(1000)}, {})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert raised.value.errno == errno.EFBIG
    assert explain(raised.value, "out").endswith("Make room, and run the same command again.")
    assert names(tmp_path) == {path.name}
    assert load_tensors(path)[0]["weights"].tolist() == [1, 1, 1]
