"""What a run was made with."""

import csv
import os
import platform
import subprocess
from collections import Counter
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from crowdlens import __version__
from crowdlens.core.cpu import cpu_name
from crowdlens.core.home import HOME

PACKAGES = (
    "numpy scipy pandas pyarrow scikit-learn torch transformers tokenizers fairlearn crowd-kit "
    "umap-learn matplotlib snakemake"
)
CONDITIONS = (
    "device",
    "cpu",
    "threads",
    "torch",
    "transformers",
    "bfloat16",
    "cuda_graphs",
    "code",
)


def versions() -> dict[str, str]:
    found = {"crowdlens": __version__, "python": platform.python_version()}
    for package in PACKAGES.split():
        try:
            found[package] = version(package)
        except PackageNotFoundError:  # a conda environment has no snakemake
            continue
    return found


def commit() -> str | None:
    """The checkout's commit, marked if its code was edited. None for an installed package."""

    def git(*words: str) -> str:
        done = subprocess.run(["git", *words], cwd=HOME, capture_output=True, text=True, check=True)
        return done.stdout.strip()

    try:
        if (HOME / ".git").exists():
            edited = git("status", "--porcelain", "Snakefile", "config.yaml", "workflow", "report")
            return git("rev-parse", "HEAD") + "+edits" * bool(edited)
    except (OSError, subprocess.CalledProcessError):
        pass
    return None


def hardware() -> dict[str, object]:
    """Of the machine that wrote the report. Training jobs record their own device."""
    return {
        "system": f"{platform.system()} {platform.machine()}",
        "processor": cpu_name(),
        "cores": os.cpu_count(),
    }


def fits(records: dict[Path, dict[str, Any]]) -> list[dict[str, Any]]:
    """Where each fit ran, and the hash of its code. Seeds that ran alike share an entry."""
    seeds: dict[tuple[tuple[str, Any], ...], list[int]] = {}
    for path, record in records.items():
        about = {"dataset": path.parents[1].name, "model": path.parent.name}
        about |= {name: record[name] for name in CONDITIONS if name in record}
        seeds.setdefault(tuple(about.items()), []).append(int(path.stem.removeprefix("seed")))
    return [dict(about) | {"seeds": listed} for about, listed in seeds.items()]


def costs(folders: list[Path]) -> dict[str, dict[str, float]]:
    """Per rule, from Snakemake's benchmark files: jobs, their seconds, and the most memory."""
    jobs, seconds, memory = Counter[str](), dict[str, float](), dict[str, float]()
    for folder in folders:
        for file in sorted(folder.rglob("*.tsv")):
            rule = file.relative_to(folder).parts[0].removesuffix(".tsv")
            for row in csv.DictReader(file.read_text().splitlines(), delimiter="\t"):
                jobs[rule] += 1
                seconds[rule] = seconds.get(rule, 0) + float(row["s"])
                used = float(row["max_rss"]) if row["max_rss"][0].isdigit() else 0
                memory[rule] = max(memory.get(rule, 0), used)
    return {
        rule: {"jobs": count, "seconds": round(seconds[rule], 1), "peak_mb": round(memory[rule])}
        for rule, count in jobs.items()
    }
