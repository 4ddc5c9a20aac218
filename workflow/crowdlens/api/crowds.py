"""The first argument of every function: a crowd that was read, or what to read one from."""

from collections.abc import Sequence
from typing import Any

from crowdlens.config.base import validate
from crowdlens.config.dataset import Reading
from crowdlens.core.crowd import Crowd
from crowdlens.core.errors import CrowdlensError, first_few
from crowdlens.reading.reader import Table, read_crowd

Labels = Crowd | Table | Sequence[Table]


def _listed(tables: Table | Sequence[Table] | None) -> list[Table]:
    if tables is None:
        return []
    return list(tables) if isinstance(tables, list | tuple) else [tables]


def as_text(value: Any) -> Any:
    """Labels are strings inside, and may be given as numbers or booleans."""
    if isinstance(value, dict):
        return {as_text(key): as_text(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple | range):
        return [as_text(entry) for entry in value]
    if isinstance(value, bool):
        return str(value).lower()
    return None if value is None else str(value)


def read(
    labels: Table | Sequence[Table],
    *,
    items: Table | Sequence[Table] | None = None,
    annotators: Table | None = None,
    **options: Any,
) -> Crowd:
    """Read crowd labels from a frame or a file in any known form, or pool several or a folder.

    `items` and `annotators` are side tables. `options` are a data set's reading keys, such as
    `item`, `annotator`, `label`, `gold`, `group`, `classes`, `positive` and `label_map`.
    The result's `notes` and `details` say what was understood and what was left out.
    """
    if not (tables := _listed(labels)):
        raise CrowdlensError("There are no labels to read.")
    return read_crowd(
        tables, validate(Reading, as_text(options), "options"), _listed(items), annotators
    )


def as_crowd(labels: Labels, options: dict[str, Any]) -> Crowd:
    if not isinstance(labels, Crowd):
        return read(labels, **options)
    if options:
        raise CrowdlensError(
            f"This crowd is already read. Pass {first_few(options)} to crowdlens.read instead."
        )
    return labels
