"""The config that a run records, and the flags that ask for the same run again."""

import json
import shlex
from typing import Any

from crowdlens.config.load import load_config
from crowdlens.config.schema import Config
from crowdlens.core.home import HOME

Tree = dict[str, Any]
NOT_CHOSEN = {"format_version", "missing"}
NEED_FILES = ("datasets", "presets", "plugins")
"""Keys whose values belong in a config file, and may name a user's own files."""


def recorded(config: Config) -> Tree:
    """The merged config in JSON's types, less this machine's mirror and what the run leaves out."""
    record = config.model_dump(mode="json", exclude={"mirror", "presets", "datasets"})
    record["presets"] = {config.preset: config.presets[config.preset].model_dump()}
    record["datasets"] = {
        name: config.datasets[name].model_dump(exclude_defaults=True) for name in config.use or []
    }
    return dict(json.loads(json.dumps(record)))


def _changed(record: Tree, usual: Tree) -> Tree:
    changed = {}
    for key, value in record.items():
        if isinstance(value, dict) and isinstance(usual.get(key), dict):
            if within := _changed(value, usual[key]):
                changed[key] = within
        elif key not in usual or value != usual[key]:
            changed[key] = value
    return changed


def _setting(key: str, value: Any) -> str:
    """`--config` reads its values as YAML, of which JSON is a part."""
    return shlex.quote(f"{key}={json.dumps(value)}")


def flags(record: Tree) -> str | None:
    """What `crowdlens run` needs beside the built-in config. None if that is a user's own file."""
    built_in, preset = load_config(folder=HOME), record["preset"]
    if preset not in built_in.presets or set(record["use"]) - built_in.datasets.keys():
        return None
    usual = recorded(load_config([{"preset": preset, "use": record["use"]}], HOME))
    if any(record[key] != usual[key] for key in NEED_FILES):
        return None
    usual["use"] = load_config([{"preset": preset}], HOME).use
    changed = _changed(record, usual)
    settings = [_setting(key, value) for key, value in changed.items() if key not in NOT_CHOSEN]
    names_a_folder = any('"/' in setting for setting in settings)
    return None if names_a_folder else " ".join([f"--config preset={preset}", *settings])
