"""Which aggregator to use, and labels that use gold."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import crowdlens
from crowdlens.cli.main import main
from crowdlens.config.truth import Truth
from crowdlens.stats.reliability import Reliability
from crowdlens.studies.consensus import against_gold, claims, figures, study
from crowdlens.studies.results import NothingToShowError
from helpers import crowd_of, frame, results_of
from planted import coin_crowd, with_gold_for


def compared(crowd, **settings):
    return study.run(crowd, Truth(aggregators=["calibrated"], fair_aggregators=[], **settings))


def advice(crowd, **settings):
    return " ".join(claims.advice(compared(crowd, **settings), True))


def test_reliability_by_hand():
    probabilities = np.repeat([[0.95, 0.05], [0.35, 0.65]], 10, axis=0)
    found = Reliability.of(np.repeat([0, 1, 1, 0], [8, 2, 7, 3]), probabilities)
    assert np.array(found.curve) == pytest.approx(np.array([[0.65, 0.7], [0.95, 0.8]]))
    assert found.calibration_error == pytest.approx((0.05 + 0.15) / 2)
    assert found.log_loss == pytest.approx(-np.log([0.95, 0.05, 0.65, 0.35]) @ [8, 2, 7, 3] / 20)


def test_the_advice_follows_the_evidence():
    crowd = coin_crowd(0, careless=10)
    assert "Use calibrated: at" in advice(crowd, method="mv")
    assert "Use calibrated: no other" in advice(crowd)
    assert "too few to tell" in advice(with_gold_for(crowd, 0.003))
    assert "cannot be told" in advice(with_gold_for(crowd, 0))


def test_where_workers_are_alike_no_method_is_called_better():
    crowds = (coin_crowd(seed, 500, careless=0, base_rates=(0.5, 0.5)) for seed in range(20))
    assert sum(compared(crowd).better is not None for crowd in crowds) <= 1


def test_the_views_need_gold():
    crowd = coin_crowd(0)
    results = results_of(compared(with_gold_for(crowd, 0.2)))
    assert set(against_gold.methods(results).data["method"]) == {"mv", "calibrated"}
    lines = figures.reliability(results).figure.axes[0].lines
    assert [line.get_label() for line in lines[1:]] == ["mv", "calibrated"]
    wrong = crowdlens.aggregate(crowd)["label"].to_numpy() != crowd.items["gold"]
    rates = against_gold.error_rates(results).data.query("metric == 'error'").set_index("group")
    assert wrong.groupby(crowd.items["group"]).mean().between(rates["low"], rates["high"]).all()

    blind = results_of(compared(with_gold_for(crowd, 0)))
    assert set(against_gold.error_rates(blind).data["metric"]) == {"positive_rate"}
    for view in (against_gold.methods, figures.reliability):
        with pytest.raises(NothingToShowError):
            view(blind)


def test_gold_reaches_the_labels_only_on_request_and_is_then_not_scored():
    crowd = with_gold_for(coin_crowd(0, 600), 0.5)
    blind = replace(crowd, items=crowd.items.drop(columns="gold"))
    pd.testing.assert_frame_equal(crowdlens.aggregate(crowd), crowdlens.aggregate(blind))
    with pytest.raises(crowdlens.CrowdlensError, match="needs gold labels"):
        crowdlens.aggregate(blind, use_gold=True)

    plain, used = (compared(crowd, max_gap=0.5, use_gold=flag) for flag in (False, True))
    gold = crowd.items["gold"].dropna()
    assert (used.exports["labels"].set_index("item")["label"][gold.index] == gold).all()
    assert used.methods["calibrated"].scores.accuracy == plain.methods["calibrated"].scores.accuracy
    assert not used.exported_fair.labels.scores.accuracy.defined


ROWS = [("a", 1, "x"), ("a", 2, "y"), ("b", 3, "x"), ("b", 4, "x"), ("c", 5, "y"), ("c", 6, "y")]


def test_ties_are_counted_and_ds_warns_of_a_sparse_crowd():
    assert crowdlens.aggregate(crowd_of(ROWS)).attrs["ties"] == {"votes": 1, "labels": 1}
    with pytest.warns(UserWarning, match="too sparse for ds"):
        crowdlens.aggregate(crowd_of(ROWS), "ds")
    with pytest.warns(UserWarning, match="No item has two labels"):
        crowdlens.aggregate(crowd_of(ROWS[::2]))


def test_the_command_prints_probabilities_and_keeps_gold(tmp_path, capsys):
    rows = frame(ROWS)
    rows.assign(gold=rows["item"].map({"a": "y"})).to_csv(tmp_path / "a.csv", index=False)
    assert main(["aggregate", str(tmp_path / "a.csv"), "--probabilities"]) == 0
    printed = capsys.readouterr()
    table = pd.read_csv(io.StringIO(printed.out))
    assert table.iloc[0].to_dict() == dict(
        zip(["item", "label", "confidence", "p:x", "p:y"], ["a", "x", 0.5, 0.5, 0.5], strict=True)
    )
    assert "1 item has tied votes" in printed.err
    assert main(["aggregate", str(tmp_path / "a.csv"), "--use-gold"]) == 0
    assert capsys.readouterr().out.splitlines()[:2] == ["item,label,confidence", "a,y,1.0"]
