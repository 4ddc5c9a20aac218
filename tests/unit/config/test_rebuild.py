"""The report's command for rebuilding a table asks for the run that made the table."""

import json
import shlex

import pytest

from crowdlens.config.load import load_config, parse_yaml, read_yaml
from crowdlens.report.rebuild import flags, recorded
from helpers import ROOT

OWN_DATA = {"mine": {"labels": "labels.csv"}}


def record_of(settings):
    return json.loads(json.dumps(recorded(load_config([settings], ROOT))))


@pytest.mark.parametrize("preset", ["quick", "finetune", "tuned", "paper"])
def test_a_preset_as_it_is_needs_only_its_name(preset):
    assert flags(record_of({"preset": preset})) == f"--config preset={preset}"


def test_only_what_was_changed_is_named():
    record = record_of({"seeds": "2", "use": "irony", "truth": {"draws": "99"}})
    wanted = """--config preset=quick seeds=2 'use=["irony"]' 'truth={"draws": 99}'"""
    assert flags(record) == wanted


@pytest.mark.parametrize(
    "settings",
    [
        read_yaml(ROOT / "examples/tuned-on-a-cpu.yaml"),
        {"variants": {"aart": {"grid": {"alpha": ["0.1", "0.3"]}}}, "show_ids": "true"},
        {"encoder": {"name": "it's; $(a) model", "revision": None}},
    ],
)
def test_the_flags_as_a_shell_splits_them_give_the_same_config(settings):
    record = record_of(settings)
    pairs = [word.split("=", 1) for word in shlex.split(flags(record))[1:]]
    assert record_of({key: parse_yaml(value, key) for key, value in pairs}) == record


@pytest.mark.parametrize(
    "settings",
    [
        {"datasets": OWN_DATA, "use": ["mine", "irony"]},
        {"datasets": {"irony": {"repeats": "drop"}}},
        {"datasets": {"racial-bias": {"merge_links": "false"}}},  # back to the key's default
        {"presets": {"quick": {"seeds": "2"}}},
        {"preset": "mine", "presets": {"mine": {"encoder": {"name": "a/model"}}}},
        {"encoder": {"name": "/models/mine"}},
    ],
)
def test_own_files_folders_and_presets_are_left_to_the_config_file(settings):
    assert flags(record_of(settings)) is None
