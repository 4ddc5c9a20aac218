"""An audit's config.yaml, which both the command and the user write."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml

from crowdlens.config.base import merge
from crowdlens.config.load import parse_yaml

NAME = "crowd"
"""The data set that the command writes."""
HEADER = "# Written by crowdlens audit. Edit it, then use crowdlens run in this folder.\n"
PLAIN = re.compile(r"true|false|0|[1-9]\d*|\d+\.\d+")
"""Values that any YAML tool writes back as they are. `no` and `007` need their quotes."""

Tree = dict[str, Any]
Key = tuple[str, ...]
ABSENT = object()


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.Node:
        if PLAIN.fullmatch(text) and str(yaml.safe_load(text)).lower() == text:
            return self.represent_data(yaml.safe_load(text))
        return self.represent_str(text)


_Dumper.add_representer(str, _Dumper.represent_text)


def as_read(settings: Tree) -> Tree:
    """As they come back from a file, where every value is text."""
    return dict(parse_yaml(yaml.safe_dump(settings, sort_keys=False), "the settings"))


def _comments(text: str) -> list[str]:
    outside = list(text)
    for token in yaml.scan(text):
        start, end = token.start_mark.index, token.end_mark.index
        outside[start:end] = " " * (end - start)
    return re.findall(r"#.*\n", "".join(outside) + "\n")


def config_text(settings: Tree, earlier: str = "") -> str:
    """The comments of the `earlier` text move to the top."""
    comments = [line for line in _comments(earlier) if line != HEADER]
    body = yaml.dump(settings, Dumper=_Dumper, sort_keys=False, allow_unicode=True)
    return "".join([HEADER, *comments, body])


def leaves(tree: Tree, above: Key = ()) -> Iterator[tuple[Key, Any]]:
    for name, value in tree.items():
        if isinstance(value, dict) and value:
            yield from leaves(value, (*above, name))
        else:
            yield (*above, name), value


def tree_of(values: dict[Key, Any]) -> Tree:
    tree: Tree = {}
    for key, value in values.items():
        for name in reversed(key):
            value = {name: value}
        tree = merge(tree, value, whole=())
    return tree


def describe(key: Key, value: Any) -> str:
    name = ".".join(map(str, key)).removeprefix(f"datasets.{NAME}.")
    if value is ABSENT:
        return f"no {name}"
    shown = f"[{', '.join(map(str, value))}]" if isinstance(value, list) else value
    return f"{name}: {'null' if value is None else shown}"


@dataclass(frozen=True)
class Merged:
    settings: Tree
    kept: list[str]
    """The user's edits that stand."""
    replaced: list[str]
    """Those that a flag overrules."""


def with_edits(defaults: Tree, given: Tree, before: Tree, now: Tree) -> Merged:
    """An edit is what differs between the last command's settings, `before`, and the file `now`.

    It overrules the command's `defaults`, and yields to the flags that were `given`.
    """
    flags, old, edited = (dict(leaves(tree)) for tree in (given, before, now))
    values, kept, replaced = dict(leaves(merge(defaults, given))), [], []
    for key in old | edited:
        value = edited.get(key, ABSENT)
        if value in (old.get(key, ABSENT), values.get(key, ABSENT)):
            continue
        if key in flags:
            replaced.append(describe(key, value))
        else:
            kept.append(describe(key, value))
            values[key] = value
    return Merged(tree_of({k: v for k, v in values.items() if v is not ABSENT}), kept, replaced)
