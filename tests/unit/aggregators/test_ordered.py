from dataclasses import replace

import numpy as np
import pytest

import crowdlens
from crowdlens import CrowdlensError
from crowdlens.aggregators import aggregate
from crowdlens.aggregators.calibrated.choice import hold_out
from crowdlens.stats.evaluation import absolute_error
from helpers import crowd_of
from rated import rated
from truth_sets import independent_crowd, read_truth_set


def test_the_label_is_the_median_and_the_mean_stands_beside_it():
    votes = {"a": [1, 1, 4, 5, 3], "b": [2, 2, 2, 2, 5], "c": [1, 2, 4, 5]}
    rows = [(item, f"r{k}", v) for item, given in votes.items() for k, v in enumerate(given)]
    labels = crowdlens.aggregate(crowd_of(rows, scale="ordinal"), "mv")
    assert labels["label"].tolist() == ["3", "2", "2"]
    assert labels["mean"].tolist() == pytest.approx([2.8, 2.6, 3])
    assert labels.attrs["ties"] == {"votes": 1, "labels": 1}
    unordered = crowdlens.aggregate(crowd_of(rows), "mv")
    assert (unordered["label"][0], "mean" in unordered) == ("1", False)


@pytest.mark.parametrize("points", [5, 10, 101])
def test_where_raters_lean_it_beats_the_median_and_knows_how_sure_it_is(points):
    too_sure = []
    for seed in range(8):
        crowd = crowdlens.read(rated(seed, points, items=600).rows, scale="interval")
        gold = crowd.values[crowd.gold]
        ours, median = (crowdlens.aggregate(crowd, method) for method in ("calibrated", "mv"))
        errors = [np.abs(table["label"].astype(float) - gold) for table in (ours, median)]
        assert errors[0].mean() < errors[1].mean()
        too_sure.append(ours["confidence"].mean() - (errors[0] == 0).mean())
    assert abs(np.mean(too_sure)) < 0.05


@pytest.mark.parametrize("name", ["web", "adult"])
def test_where_graders_confuse_grades_it_keeps_its_confusion_matrices(mirror, name):
    votes, gold = read_truth_set(mirror, name)
    graded = replace(votes, values=np.arange(float(votes.n_classes)))
    ours, median = (aggregate(method, graded) for method in ("calibrated", "mv"))
    assert np.array_equal(ours.probabilities, aggregate("calibrated", votes).probabilities)
    errors = [np.abs(found.labels - gold)[gold >= 0].mean() for found in (ours, median)]
    assert errors[0] < 0.8 * errors[1]


def test_real_ratings_of_sarcasm_get_leanings(mirror):
    file = f"{mirror}/multipico/data_practice_phase.zip::CSC/CSC_train.json"
    rest, held = hold_out(crowdlens.read(file, scale="ordinal").votes)
    ours, median = (aggregate(method, rest).labels[held.item] for method in ("calibrated", "mv"))
    assert np.abs(ours - held.label).mean() < np.abs(median - held.label).mean()


def test_errors_that_ignore_the_order_are_seldom_taken_for_leanings():
    def taken(seed):
        votes, _ = independent_crowd(200, 20, classes=5, accuracy=(0.6, 0.9), seed=seed)
        ours = aggregate("calibrated", replace(votes, values=np.arange(5.0)))
        return not np.array_equal(ours.probabilities, aggregate("calibrated", votes).probabilities)

    assert sum(map(taken, range(20))) <= 1


def test_a_bound_at_a_cut_moves_ratings_just_across_it():
    crowd = crowdlens.read(rated(0, group_shift=0.2).rows, scale="ordinal", positive="4+")
    free, fair = (
        crowdlens.aggregate(crowd, max_gap=gap)["label"].astype(int) for gap in (None, 0.02)
    )

    def gap(labels):
        return np.ptp((labels >= 4).groupby(crowd.group).mean())

    assert round(gap(fair), 9) <= 0.02 < 0.1 < gap(free)
    changed = fair != free
    assert fair[changed].tolist() == np.where(free[changed] >= 4, 3, 4).tolist()


@pytest.mark.parametrize("end", ["1", "5"])
def test_either_end_of_the_scale_is_a_cut(end):
    crowd = crowdlens.read(rated(0, group_shift=0.2).rows, scale="ordinal", positive=end)
    at_end = crowdlens.aggregate(crowd, max_gap=0.02)["label"] == end
    assert round(np.ptp(at_end.groupby(crowd.group).mean()), 9) <= 0.02


def test_a_class_in_the_middle_is_no_cut():
    crowd = crowdlens.read(rated(0).rows, scale="ordinal", positive="3")
    with pytest.raises(CrowdlensError, match=r"such as --positive 3\+"):
        crowdlens.aggregate(crowd, max_gap=0.02)


@pytest.mark.parametrize("chances", [[0.6, 0.3, 0.1], [0.97, 0.03, 0]])
def test_the_interval_of_the_absolute_error_covers(chances):
    rng, values = np.random.default_rng(0), np.array([1.0, 2, 4])
    truth = np.dot(chances, values - 1)
    found = [
        absolute_error(rng.choice(3, 60, p=chances), np.zeros(60, int), values) for _ in range(400)
    ]
    assert np.mean([estimate.low <= truth <= estimate.high for estimate in found]) > 0.92


def test_a_frame_with_options_gives_what_the_crowd_read_with_them_does():
    rows = rated(0, items=60).rows.drop(columns="group").rename(columns={"gold": "checked"})
    options = {"scale": "ordinal", "gold": "checked"}
    adds = {crowdlens.aggregate: "mean", crowdlens.audit_workers: "accuracy"}
    for function, column in adds.items():
        found = function(rows, **options)
        assert found.equals(function(crowdlens.read(rows, **options)))
        assert found[column].notna().all()


@pytest.mark.parametrize("name", ["aggregate", "audit_workers", "inspect", "agreement"])
def test_a_scale_for_a_crowd_that_is_already_read_is_refused(name):
    crowd = crowdlens.read(rated(0, items=60).rows)
    with pytest.raises(CrowdlensError, match=r"Pass scale to crowdlens\.read"):
        getattr(crowdlens, name)(crowd, scale="ordinal")
