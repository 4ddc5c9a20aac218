"""What the jobs `table` and `figure` share: read a view's results, and call it."""

from pathlib import Path
from typing import Any

from crowdlens.config.context import Context
from crowdlens.core.plugins import resolve
from crowdlens.pipeline.imports import without_collection
from crowdlens.studies.results import Results

Needs = dict[str, dict[str, list[str]]]
"""For the import path of each `Result` class, and each data set: its files."""


def read_results(needs: Needs, context: Context) -> Results:
    found = {}
    for path, by_dataset in needs.items():
        kind = resolve(path)
        found[kind] = {
            dataset: [kind.load(Path(file)) for file in files]
            for dataset, files in by_dataset.items()
        }
    return Results(context, found)


def build(view: str, needs: Needs, context: Context) -> Any:
    """Its Table or Plot. It may raise NothingToShowError."""
    with without_collection():
        function = resolve(view)
    return function(read_results(needs, context))
