"""The paths of the paper and finetune presets, with a tiny encoder."""

import os
import re
import signal
import subprocess

import pandas as pd
import pytest

from helpers import SMALL, built_in, contents, jobs, snakemake, snakemake_words, write_config

TARGET = "results/paper/predictions/small/aart/seed0.parquet"


@pytest.fixture
def configure(tiny_encoder):
    settings = SMALL | {
        "preset": "paper",
        "encoder": {"name": tiny_encoder},
        "training": {"epochs": 3, "lr": 0.01, "encoder_lr": 0.01, "batch_size": 25},
        "variants": {model: {"grid": {"l2": [0, 0.1]}} for model in ("aart", "aart-plain")},
    }
    settings["variants"]["aart"]["alpha"] = 0.1
    return lambda folder: write_config(folder, **settings)


def test_every_variant_is_fine_tuned_and_scored(configure, tmp_path):
    done = snakemake(configure(tmp_path), "table1")
    assert re.search(r"Warning: fine-tuning on a CPU.* about \d+ min,", done.text)
    scores = pd.read_csv(tmp_path / "results/paper/tables/table1.csv").query(
        "metric == 'global_f1'"
    )
    scores = scores.set_index("model")["mean"]
    assert set(scores.index) == {*built_in(preset="paper").trained, "aart-threshold"}
    assert scores.between(0, 100).all()
    assert "fine-tuned" in (tmp_path / "results/paper/tables/table1.md").read_text()


def test_finetune_shares_the_lower_layers_and_answers_with_its_seed_count(tiny_encoder, tmp_path):
    own = {
        "preset": "finetune",
        "encoder": {"name": tiny_encoder, "tuned_layers": 1},
        "models": ["multi-task", "aart", "multi-task-frozen"],
        "training": {"epochs": 1},
        "seeds": 5,
        "dataset_seeds": {"small": 1},
    }
    planned = jobs(snakemake(write_config(tmp_path, **SMALL | own), "heads"))
    assert (planned["encode"], planned["train"]) == (1, 3)
    shown = (tmp_path / "results/finetune/tables/heads.md").read_text()
    assert "1 seed: too few for an interval" in shown
    assert "top 1 layers tuned; 1 seed." in shown


def kill_at(folder, words):
    """Start the job, and kill it with Snakemake and all once it has printed these words."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    command, seen = snakemake_words(TARGET, "--nolock"), ""
    with subprocess.Popen(command, cwd=folder, start_new_session=True, **options) as process:
        for line in process.stdout:
            seen += line
            if words in line:
                os.killpg(process.pid, signal.SIGKILL)
                break
    assert process.returncode == -signal.SIGKILL, seen
    return seen


def test_a_killed_job_ends_as_an_unbroken_one(configure, tmp_path):
    unbroken, killed = configure(tmp_path / "unbroken"), configure(tmp_path / "killed")
    snakemake(unbroken, TARGET)
    kill_at(killed, "l2=0 step")
    assert "resuming l2=0 after step" in kill_at(killed, "l2=0.1 step")
    checkpoint = killed / "results/paper/checkpoints/predictions/small/aart/seed0/fit.safetensors"
    checkpoint.write_bytes(checkpoint.read_bytes()[:1000])
    seen = kill_at(killed, "l2=0.1 step")
    assert "1 of 2 grid points finished" in seen
    assert "damaged" in seen
    assert "resuming l2=0.1 after step" in snakemake(killed, TARGET).text
    assert contents((killed / TARGET).parent) == contents((unbroken / TARGET).parent)
    assert not checkpoint.exists()
