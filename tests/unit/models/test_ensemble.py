from pathlib import Path

import numpy as np
import pytest

from crowdlens import CrowdlensError
from crowdlens.models import job as jobs
from crowdlens.models.job import Job
from crowdlens.models.saved import SavedModel, save_model
from crowdlens.stats.decision import Calibration
from fitting import held_out, setting
from helpers import built_in, simulated

CROWD = simulated(items=200, annotators=12).crowd
OUT = Path("results/tuned/predictions/model/seed0.parquet")


@pytest.fixture
def given(tiny_encoder, tmp_path, monkeypatch):
    """The tuned preset's ensemble, with a tiny encoder and brief fits."""
    monkeypatch.chdir(tmp_path)
    members = [{}, {"encoder": {"tuned_layers": 0}, "training": {"lr": 0.01}}]
    own = {"encoder": {"name": tiny_encoder}, "training": {"epochs": 1}, "members": members}
    experiment, _, task, _ = setting(CROWD, "pooled-ensemble", preset="tuned", **own)
    return experiment, task


def test_it_is_the_mean_of_its_members_and_fits_the_first_only_once(given, monkeypatch):
    (experiment, task), searched, search = given, [], jobs.search
    monkeypatch.setattr(jobs, "search", lambda *a: searched.append(search(*a)) or searched[-1])
    job, test = Job(CROWD, task, None, [], ""), held_out(CROWD)
    single = job.fit(experiment.members[0], OUT)
    ensemble = job.fit(experiment, OUT).network
    each = [trained.network.probabilities(test) for trained in searched]
    assert (len(each), searched[0]) == (3, single)
    assert not np.allclose(each[0], each[1])
    assert ensemble.probabilities(test) == pytest.approx(sum(each) / 3)
    [(items, everyone)] = ensemble.everyone(np.unique(test.item), np.arange(12))
    asked = everyone[np.searchsorted(items, test.item), test.annotator]
    assert asked == pytest.approx(sum(each) / 3, abs=1e-5)


def test_each_tuned_member_warns_of_its_own_time(given, capsys):
    experiment, task = given
    Job(CROWD, task, None, [], "").fit(experiment, OUT)
    warnings = [line for line in capsys.readouterr().err.splitlines() if "on a CPU" in line]
    assert len(warnings) == 2
    assert all("member of an ensemble has its own" in warning for warning in warnings)


def test_it_is_saved_whole(given, tmp_path):
    (experiment, task), test = given, held_out(CROWD)
    trained = Job(CROWD, task, None, [], "").fit(experiment, OUT)
    save_model(tmp_path, trained, experiment, CROWD, Calibration(1, [0, 0]), merge_links=False)
    loaded = SavedModel.load(tmp_path).network(CROWD.texts, "cpu")
    assert loaded.probabilities(test) == pytest.approx(
        trained.network.probabilities(test), abs=1e-5
    )


def test_a_killed_job_keeps_its_finished_members(given, monkeypatch, capsys):
    monkeypatch.setenv("CROWDLENS_CHECKPOINT_MINUTES", "0")
    experiment, task = given
    unbroken = Job(CROWD, task, None, [], "").fit(experiment, OUT)
    job = Job(CROWD, task, None, [], "")
    assert np.array_equal(job.fit(experiment, OUT).dev, unbroken.dev)
    assert capsys.readouterr().err.count("resuming with 1 of 1") == 3
    job.finish()
    assert [path for path in Path("results").rglob("*") if path.is_file()] == []


def test_the_rows_without_attributes_have_none_in_any_member():
    config = built_in(preset="tuned")
    for model, expected in (("pooled-ensemble", True), ("pooled-no-attributes-ensemble", False)):
        members = config.experiment("irony", model, 3).members
        assert {member.training.use_attributes for member in members} == {expected}
        assert len({member.seed for member in members}) == len(members) > 1
        assert members[0] == config.experiment("irony", model.removesuffix("-ensemble"), 3)


def test_an_ensemble_needs_members():
    with pytest.raises(CrowdlensError, match="needs members"):
        built_in(models=["pooled-ensemble"])
