"""Replace results/reference/PRESET, or its folder PART, with the finished run in results/PRESET."""

import shutil
import sys
from pathlib import Path


def main(preset: str = "quick", part: str = "") -> None:
    run, target = Path("results", preset), Path("results/reference", preset, part)
    if not (run / "report.html").exists():
        sys.exit(f"{run} has no report. Build it first: ./run --config preset={preset}")
    staged = target.with_name(f".{target.name}.partial")
    shutil.rmtree(staged, ignore_errors=True)
    for folder in ("tables", "figures"):
        shutil.copytree(run / folder, staged / folder)
    for file in ("report.html", "provenance.json"):
        shutil.copy(run / file, staged)
    shutil.rmtree(target, ignore_errors=True)
    staged.rename(target)


if __name__ == "__main__":
    main(*sys.argv[1:])
