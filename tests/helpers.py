"""Small crowds, and ways to run the commands."""

import os
import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

import crowdlens
from crowdlens.config.context import Context, Shown
from crowdlens.config.dataset import Reading, Simulation
from crowdlens.config.load import load_config
from crowdlens.core.votes import Votes
from crowdlens.reading.simulate import simulate
from crowdlens.studies.registry import ANALYSES
from crowdlens.studies.results import Results

ROOT = Path(__file__).resolve().parent.parent
PROJECT = ("Snakefile", "config.yaml", "envs", "profiles", "report", "workflow")


def frame(rows):
    return pd.DataFrame(rows, columns=["item", "annotator", "label"])


def crowd_of(rows, **options):
    return crowdlens.read(frame(rows), **options)


def triples(crowd):
    return list(crowd.annotations.astype(str).itertuples(index=False, name=None))


def simulated(**settings):
    return simulate(Simulation(**settings))


def random_votes(seed, items=40, annotators=8, classes=2, density=0.6):
    rng = np.random.default_rng(seed)
    seen = rng.random((items, annotators)) < density
    seen[np.arange(items), np.arange(items) % annotators] = True
    item, annotator = np.nonzero(seen)
    truth = rng.integers(classes, size=items)[item]
    label = np.where(rng.random(len(item)) < 0.6, truth, rng.integers(classes, size=len(item)))
    return Votes(item, annotator, label, items, annotators, classes)


def results_of(*found, dataset="mda", preset="quick", **shown):
    """What a view gets when one data set has these results. Several of a kind are its seeds."""
    kinds = {}
    for result in found:
        kinds.setdefault(type(result), {dataset: []})[dataset].append(result)
    entry = Shown(analyses=tuple(ANALYSES), **shown)
    return Results(Context(preset=preset, datasets={dataset: entry}), kinds)


def built_in(**overrides):
    return load_config([overrides], folder=ROOT)


def read_public(mirror, name):
    """One of the papers' data sets, as config.yaml describes it."""
    entry = built_in().datasets[name]
    return crowdlens.read(
        [f"{mirror}/{file}" for file in entry.labels],
        items=[f"{mirror}/{file}" for file in entry.items],
        annotators=entry.annotators and f"{mirror}/{entry.annotators}",
        **entry.model_dump(include=set(Reading.model_fields)),
    )


def write_config(folder, **settings):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.yaml").write_text(yaml.safe_dump(settings, sort_keys=False))
    return folder


def copy_project(target):
    target.mkdir(parents=True)
    # Another test process may be writing bytecode.
    copy_folder = partial(shutil.copytree, ignore=shutil.ignore_patterns("__pycache__"))
    for name in PROJECT:
        (copy_folder if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, target / name)
    return target


def run(*words, cwd=None, status=0, **variables):
    """Run a program. A variable set to None is removed from its environment."""
    env = {
        name: str(value) for name, value in (os.environ | variables).items() if value is not None
    }
    done = subprocess.run(
        list(map(str, words)), cwd=cwd, env=env, capture_output=True, encoding="utf-8", check=False
    )
    done.text = done.stdout + done.stderr
    assert status in (None, done.returncode), done.text[-6000:]
    return done


def command(*words, **options):
    return run(sys.executable, "-m", "crowdlens", *words, **options)


def snakemake_words(*words, project=ROOT, cores=1):
    program = [sys.executable, "-m", "snakemake", "--snakefile", project / "Snakefile"]
    no_lingering = ["--max-jobs-per-timespan", "100/1s"]
    return [*program, *no_lingering, "--cores", str(cores), *words]


def snakemake(folder, *words, project=ROOT, cores=1, **options):
    return run(*snakemake_words(*words, project=project, cores=cores), cwd=folder, **options)


def jobs(done):
    """How many jobs of each rule Snakemake planned."""
    stats = done.text.partition("Job stats:")[2].partition("\ntotal")[0]
    counts = {rule: int(n) for rule, n in re.findall(r"(?m)^([\w-]+) +(\d+)$", stats)}
    assert counts or "Nothing to be done" in done.text, done.text
    return counts


def contents(folder):
    found = {path.name: path.read_bytes() for path in sorted(folder.iterdir())}
    assert found
    return found


SMALL = {
    "preset": "demo",
    "device": "cpu",
    "seeds": 1,
    "truth": {"bounds": [0.05], "draws": 199, "fair_aggregators": ["post-td", "parity"]},
    "datasets": {
        "small": {
            "analyses": ["aggregate", "fairness", "downstream", "models"],
            "simulate": {"items": 400, "annotators": 14, "labels_per_item": 4},
        }
    },
}


def compile_tables(pdflatex, results, folder):
    body = "\n".join(path.read_text() for path in sorted((results / "tables").glob("*.tex")))
    preamble = r"\documentclass{article}\usepackage{booktabs,longtable}\begin{document}"
    (folder / "all.tex").write_text(f"{preamble}\n{body}\n\\end{{document}}\n")
    run(
        pdflatex,
        "-halt-on-error",
        "-interaction=nonstopmode",
        "-no-shell-escape",
        "all.tex",
        cwd=folder,
    )
    return (folder / "all.pdf").read_bytes()
