"""The AART paper's claims and tables, from scores that are set by hand."""

import math

import numpy as np
import pandas as pd
import pytest

from crowdlens.config.context import Context, Shown
from crowdlens.core.estimate import Estimate
from crowdlens.core.table import Cell
from crowdlens.core.verdict import Verdict
from crowdlens.pipeline.jobs import figure, table
from crowdlens.stats.perspectives import Parity
from crowdlens.stats.separation import separation
from crowdlens.studies.consensus.result import Comparison
from crowdlens.studies.downstream.result import Classifiers
from crowdlens.studies.perspectives import beside_published, result
from crowdlens.studies.perspectives.additions import differences
from crowdlens.studies.perspectives.claims import map_claim, verdicts
from crowdlens.studies.perspectives.figures import figure2
from crowdlens.studies.perspectives.heads import heads
from crowdlens.studies.perspectives.map_result import AnnotatorMap, Maps
from crowdlens.studies.perspectives.tables import table1, table5
from crowdlens.studies.results import NothingToShowError, Results
from crowdlens.studies.summary.tables import claims
from crowdlens.studies.workers.result import WorkerAudit
from helpers import results_of
from interface import has_released_columns

SIZES = result.Sizes(
    train_items=200, dev_items=100, test_items=100, scored=9, annotators=9, test_ties=0
)
PAPER_MODELS = ("single-task", "multi-task", "aart-plain", "aart")


def model(annotator_f1=60, global_f1=60, r=0.3, dissenters=0.2, sparse=0.2, majority_f1=60):
    def estimate(value):
        return Estimate.of(value, or_else="nobody is scored")

    served = result.Served(
        annotator_f1=estimate(annotator_f1),
        global_f1=estimate(global_f1),
        parity_similarity=Parity(dissenters, 0.7, 2, 7),
        parity_contributions=Parity(sparse, 10, 2, 7),
    )
    by_band = dict.fromkeys(result.BANDS, estimate(annotator_f1))
    labels = result.OfLabels(
        scored=served, everyone=served, disagreement_r=estimate(r), f1_by_band=by_band
    )
    fit = result.OfFit(
        log_loss=0.5,
        calibration_error=0.1,
        manhattan=0.3,
        aggregated_f1=majority_f1,
        predicted_ties=0,
        truncated=0,
        small_crowd=False,
        chosen={},
    )
    return result.ModelScores(labels=labels, fit=fit)


def results(*seeds, public=True, **options):
    """Each seed maps models to their scores. There is no map."""
    scores = [result.Scores(sizes=SIZES, models=models) for models in seeds]
    found = results_of(*scores, public=public, **options)
    return Results(found.context, {**found.found, Maps: {}})


def f1_of_aart(values, others=(("single-task", 60),), **options):
    rest = {name: model(value) for name, value in others}
    return results(*({"aart": model(value)} | rest for value in values), **options)


# For each claim: the model and score that it is about, that score where the claim is on its line,
# and a step in the claim's favour.
LEVERS = [
    ("A1", "aart", "annotator_f1", 60, 3),
    ("A2", "aart", "global_f1", 60, 3),
    ("A3", "aart-plain", "annotator_f1", 60, -3),
    ("A3", "aart-plain", "r", 0.3, -0.1),
    ("A4", "single-task", "dissenters", 0.2, 0.1),
    ("A5", "multi-task", "sparse", 0.2, 0.1),
    ("A6", "aart", "majority_f1", 58, 1),
]


@pytest.mark.parametrize(("claim", "name", "score", "line", "step"), LEVERS)
@pytest.mark.parametrize(
    ("steps", "verdict"),
    [
        ([1, 1.05, 1.1], "supported"),
        ([-1, -1.05, -1.1], "not supported"),
        ([1, 1.05, -0.5], "inconclusive"),
        ([1, 1.05], "inconclusive"),
        ([math.nan] * 3, "inconclusive"),
    ],
)
def test_a1_to_a6_reach_each_verdict(claim, name, score, line, step, steps, verdict):
    level = dict.fromkeys(PAPER_MODELS, model())
    seeds = [level | {name: model(**{score: line + step * k})} for k in steps]
    data = verdicts(results(*seeds, preset="paper")).data
    moved = data[data["claim"].str.startswith(claim) & (data["value"] != 0)]
    assert set(moved["verdict"]) == {verdict}
    assert has_released_columns("claims-aart", data)


@pytest.mark.parametrize(
    ("positions", "verdict"),
    [
        (np.r_[0:8, 20:28][:, None], Verdict.SUPPORTED),
        # Each follower has a twin among the dissenters, and so lies nearer their centroid.
        (np.tile(np.eye(8), (2, 1)), Verdict.NOT_SUPPORTED),
        (np.r_[0:8, 1:9][:, None], Verdict.INCONCLUSIVE),
    ],
)
def test_a7_reaches_each_verdict(positions, verdict):
    apart = separation(positions, np.arange(16) < 8)
    annotator_map = AnnotatorMap(points=pd.DataFrame(), separation=apart)
    assert map_claim(annotator_map).verdict is verdict


def test_outside_the_papers_setting_a_verdict_says_so():
    assert verdicts(f1_of_aart([63, 63.2, 63.4])).data["verdict"][0] == "supported in this setting"
    paper = f1_of_aart([63, 63.2, 63.4], preset="paper")
    modified = Results(paper.context.model_copy(update={"modified": True}), paper.found)
    assert verdicts(modified).data["verdict"][0] == "supported in this setting"


def test_a_mistyped_metric_is_an_error():
    with pytest.raises(KeyError, match="anotator_f1"):
        model().figures(["anotator_f1"])


def test_table_1_sets_ours_beside_the_published_figure():
    found = table1(f1_of_aart([62, 63, 64]))
    assert found.data.iloc[0, :7].tolist() == ["mda", "aart", "annotator_f1", 63, 1, 3, 69.72]
    assert found.header == ["Data set", "single-task", "aart"]
    assert [cell.mark for cell in found.rows[1][1:]] == ["", "best"]


def opening_panel(found):
    """Of annotator F1 on mda: the points, the intervals by their middle, and the words."""
    axes = beside_published.figure(found).figure.axes[0]
    points = [x for line in axes.lines for x in line.get_xdata()]
    ends = [lines.get_segments()[0][:, 0] for lines in axes.collections]
    intervals = {round(both.mean(), 2): np.ptp(both) / 2 for both in ends}
    return points, intervals, [text.get_text() for text in axes.texts]


def test_the_opening_figure_has_both_intervals():
    _, intervals, _ = opening_panel(f1_of_aart([62, 63, 64]))
    assert intervals[63] == pytest.approx(4.303 * math.sqrt(1 / 3 + 1 / 2), abs=0.01)
    assert intervals[69.72] == pytest.approx(2.262 * 1.1 * math.sqrt(1 / 10 + 1 / 2), abs=0.01)


def test_the_opening_figure_marks_one_seed_and_what_did_not_run():
    points, intervals, words = opening_panel(f1_of_aart([63]))
    assert 63 in points
    assert 63 not in intervals
    assert words == ["1 seed", "not run", "not run", "1 seed", "not run"]
    with pytest.raises(NothingToShowError):
        beside_published.figure(f1_of_aart([63], public=False))


@pytest.mark.parametrize(
    ("aart", "multi_task", "verdict"),
    [
        ([70, 70.1, 70.2], 60, "Supported"),
        ([70, 70.1, 70.2], 70, "Partly supported"),
        ([70, 70.1, 70.2], 80, "Mixed"),
        ([50, 50.1, 50.2], 50, "Not supported"),
        ([70], 60, "Inconclusive"),
    ],
)
def test_a_claims_row_sums_up_its_tests(aart, multi_task, verdict):
    found = f1_of_aart(aart, (("single-task", 60), ("multi-task", multi_task)))
    others = {kind: {} for kind in (WorkerAudit, Comparison, Classifiers)}
    heading, a1, *_ = claims(Results(found.context, {**found.found, **others})).rows
    assert "not in the paper's setting" in heading[0]
    assert (a1[0].text[:2], a1[1].text) == ("A1", f"{verdict} on mda.")


@pytest.mark.parametrize(
    ("ran", "lacking"), [("single-task", "multi-task"), ("multi-task", "single-task")]
)
@pytest.mark.parametrize(("baseline", "verdict"), [(60, "Partly supported"), (80, "Not supported")])
def test_beating_one_baseline_does_not_make_aart_the_best(ran, lacking, baseline, verdict):
    found = f1_of_aart([70, 70.1, 70.2], [(ran, baseline)])
    others = {kind: {} for kind in (WorkerAudit, Comparison, Classifiers)}
    _, a1, *rest = claims(Results(found.context, {**found.found, **others})).rows
    assert a1[1].text == f"{verdict} on mda."
    assert not any(row[0].text.startswith("A3") for row in rest)
    cells = {test.below: cell for test, cell in verdicts(found).rows}
    expected = Cell("inconclusive", f"{lacking} did not run.", "open")
    assert cells[f"annotator F1: aart minus {lacking} above 0"] == expected


@pytest.mark.parametrize(
    ("view", "cause"),
    [(verdicts, "a baseline"), (differences, "two models"), (figure2, "a set in mapped")],
)
def test_a_view_that_the_choice_of_models_empties_says_what_it_needs(view, cause):
    with pytest.raises(NothingToShowError, match=cause):
        view(f1_of_aart([63], others=()))


def test_the_files_of_an_empty_view_say_what_it_needs(tmp_path):
    here, context = "crowdlens.studies.perspectives", Context(preset="p", datasets={})
    out = [tmp_path / f"heads.{suffix}" for suffix in ("csv", "md", "tex", "json")]
    table.main("heads", f"{here}.heads:heads", {f"{here}.result:Scores": {}}, context, out)
    assert all("multi-task-frozen" in file.read_text() for file in out[1:])
    out = [tmp_path / f"figure2.{suffix}" for suffix in ("svg", "pdf", "json")]
    figure.main(f"{here}.figures:figure2", {f"{here}.map_result:Maps": {}}, context, out)
    assert "They need aart" in out[0].read_text()


def test_a_users_set_of_the_same_name_is_not_the_papers():
    own = f1_of_aart([63], public=False)
    assert table1(own).data["published"].isna().all()
    with pytest.raises(NothingToShowError):
        verdicts(own)


def test_only_ratings_get_the_distances_on_their_scale():
    def rated(mae):
        plain = model()
        labels = plain.labels.model_copy(update={"mae": mae})
        fit = plain.fit.model_copy(update={"wasserstein": mae / 2})
        return result.ModelScores(labels=labels, fit=fit)

    rows = table5(results({"aart": rated(1.0), "pooled": rated(0.8)}, public=False)).rows
    blocks = dict(zip((row[0] for row in rows[::2]), rows[1::2], strict=True))
    distances = [row[2] for title, row in blocks.items() if "rating" in title]
    assert distances == [Cell("0.800", mark="best"), Cell("0.400", mark="best")]
    assert "mae" not in set(table5(f1_of_aart([63])).data["metric"])


def test_an_undefined_cell_says_why():
    found = table1(f1_of_aart([math.nan]))
    assert found.rows[1][2].text == "n/a"
    assert any(note.startswith("n/a: undefined, because") for note in found.notes)


def test_a_model_that_ran_on_fewer_seeds_or_data_sets_is_told_from_an_undefined_one():
    both = result.Scores(sizes=SIZES, models={"aart": model(), "pooled": model()})
    one = result.Scores(sizes=SIZES, models={"aart": model()})
    context = Context(preset="p", datasets={"a": Shown(), "b": Shown()})
    found = table1(Results(context, {result.Scores: {"a": [both, one], "b": [one]}}))
    assert found.rows[2][2] == Cell("not run")
    assert found.notes == ["Seeds on a, counted from seed 0: aart 2, pooled 1."]


@pytest.mark.parametrize(
    ("scores", "trained", "answer", "certainty"),
    [
        ([70], 65, "in part: 75%", "1 seed: too few for an interval"),
        ([69.9, 70, 70.1], 65, "in part: 75%", "3 seeds: what is left is beyond noise"),
        ([68, 70, 72], 70.5, "yes", "3 seeds: what is left is within noise"),
        ([70], 49, "no", "1 seed: too few for an interval"),
        ([45], 49, "no gap to close", "1 seed: too few for an interval"),
        ([math.nan], 49, "undefined", "0 seeds: too few for an interval"),
    ],
)
def test_whether_trained_heads_close_the_gap(scores, trained, answer, certainty):
    found = heads(f1_of_aart(scores, [("multi-task-frozen", 50), ("multi-task", trained)]))
    assert found.rows[1][1] == Cell(answer, certainty)
    assert has_released_columns("heads", found.data)
    with pytest.raises(NothingToShowError, match="multi-task-frozen among the models"):
        heads(f1_of_aart(scores, [("multi-task", trained)]))


def test_the_stamp_names_each_data_sets_seeds():
    def stamp(**seeds):
        shown = {name: Shown(encoder="e", seeds=n, public=True) for name, n in seeds.items()}
        return Context(preset="p", datasets=shown).stamp()

    assert stamp(a=1, b=3, c=1) == "Preset p; e; 1 seed (a, c); 3 seeds (b)."
    assert stamp(a=3, b=3, c=0) == "Preset p; e; 3 seeds."
