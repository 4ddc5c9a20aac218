from dataclasses import replace
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import crowdlens
from benchmarks.replay import lead, replay
from crowdlens.cli.main import main
from crowdlens.studies.next_labels import claims, figures, gain, study, tables
from crowdlens.studies.next_labels.stability import stability
from helpers import ROOT, crowd_of, frame, results_of
from truth_sets import independent_crowd, read_truth_set

LABELS, ITEMS = (str(ROOT / f"examples/simulated-{name}.csv") for name in ("labels", "items"))


def rows_of(votes):
    return frame(zip(votes.item, votes.annotator, votes.label, strict=True))


def by_definition(p, likelihood, loss):
    """The least expected loss now, less its mean over what the next label may be."""
    after = sum((loss @ (p * column)).min() for column in likelihood.T)
    return (loss @ p).min() - after


def test_gain_by_hand():
    # A worker is right 80% of the time. At 60:40 they decide, and the error falls from 0.4 to 0.2.
    p, confusion = np.array([[0.6, 0.4], [0.9, 0.1]]), np.array([[0.8, 0.2], [0.2, 0.8]])
    assert gain.expected_gain(p, np.zeros((2, 2)), confusion, None) == pytest.approx([0.2, 0])
    assert gain.first_label_gain(confusion, None) == pytest.approx(0.3)


@pytest.mark.parametrize("values", [None, np.array([1, 2, 3, 5, 9.0])])
def test_gain_is_the_expected_fall_in_the_least_loss(values):
    rng = np.random.default_rng(0)
    p, counts = rng.dirichlet(np.ones(5), 30), rng.integers(3, size=(30, 5))
    confusion = (rng.dirichlet(np.ones(5), 5) + np.eye(5)) / 2
    loss = 1 - np.eye(5) if values is None else np.abs(values[:, None] - values)
    expected = [
        by_definition(row, (10 * confusion + seen) / (10 + seen.sum()), loss)
        for row, seen in zip(p, counts, strict=True)
    ]
    assert gain.expected_gain(p, counts, confusion, values) == pytest.approx(expected)


def test_split_votes_come_before_unanimous_ones_and_no_item_twice():
    votes, _ = independent_crowd(200, 20, each=2)
    table = crowdlens.next(rows_of(votes), 500)
    split = votes.tied()[table["item"].astype(int)]
    assert list(table) == ["item", "votes", "confidence", "gain"]
    assert len(table) == table["item"].nunique() == 200
    assert split[: split.sum()].all()
    assert table["gain"].is_monotonic_decreasing
    assert "The budget of 500 is more than the 200" in " ".join(table.attrs["notes"])


def test_the_order_of_rows_changes_nothing():
    rows = pd.read_csv(LABELS)
    shuffled = crowdlens.next(rows.sample(frac=1, random_state=0), 50)
    pd.testing.assert_frame_equal(shuffled, crowdlens.next(rows, 50))


def test_items_without_a_label_come_first():
    rows = pd.read_csv(LABELS).query("item not in ['item007', 'item002']")
    table = crowdlens.next(rows, 3, items=ITEMS)
    assert table["item"][:2].tolist() == ["item002", "item007"]
    assert (table["votes"] > 0).tolist() == [False, False, True]
    assert table.attrs["finding"].startswith("The list starts with 2 items with no label yet.")
    assert len(crowdlens.next(rows, 1, items=ITEMS)) == 1


def test_gold_counts_only_on_request():
    plain = crowdlens.next(LABELS, 20)
    gold = pd.read_csv(ITEMS)[["item", "truth"]]
    gold["truth"] = gold["truth"].where(gold["item"].isin(plain["item"][:10]))
    crowd = crowdlens.read(LABELS, items=gold, gold="truth")
    pd.testing.assert_frame_equal(crowdlens.next(crowd, 20), plain)
    settled = crowdlens.next(crowd, 20, use_gold=True)
    assert len(settled) == 20
    assert not settled["item"].isin(plain["item"][:10]).any()


def test_the_command(capsys):
    assert main(["next", LABELS, "--budget", "7"]) == 0
    printed, said = capsys.readouterr()
    assert len(pd.read_csv(StringIO(printed))) == 7
    assert "One more vote each for 7 doubtful items" in said
    assert (
        main(["next", LABELS, "--budget", "7", "--items", ITEMS, "--gold", "truth", "--use-gold"])
        == 0
    )
    printed, said = capsys.readouterr()
    assert printed == "item,votes,confidence,gain\n"
    assert "every item has a gold label" in said


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--budget", "0"], "at least 1"), (["--budget", "5", "--use-gold"], "with --gold")],
)
def test_bad_flags_get_one_message(flags, message, capsys):
    assert main(["next", LABELS, *flags]) == 2
    printed, said = capsys.readouterr()
    assert not printed
    assert message in said


def test_single_votes_promise_nothing():
    table = crowdlens.next(crowd_of([(k, f"w{k % 3}", k % 2) for k in range(30)]), 5)
    assert table.attrs["finding"] == "The labels cannot tell what one gains."


def test_the_curve_follows_the_binomial_law():
    votes, truth = independent_crowd(3000, 30, accuracy=(0.75, 0.75), each=6)
    for step in stability(votes, truth, 0).steps[:3:2]:
        right = binom.sf(step.votes // 2, step.votes, 0.75)
        assert step.with_gold.value == pytest.approx(right, abs=0.025)
        assert step.with_others.value == pytest.approx(right**2 + (1 - right) ** 2, abs=0.025)


def test_random_votes_buy_no_accuracy():
    covered = []
    for seed in range(60):
        votes, truth = independent_crowd(2600, 20, accuracy=(0.5, 0.5), each=2, seed=seed)
        found = [step.with_gold for step in stability(votes, truth, seed).steps]
        covered += [share.low <= 0.5 <= share.high for share in found]
    assert np.mean(covered) >= 0.9


@pytest.mark.parametrize("scale", ["nominal", "ordinal"])
def test_the_report_has_the_list_and_the_curve(scale):
    crowd = replace(crowdlens.read(rows_of(independent_crowd(60, 8, 3, each=4)[0])), scale=scale)
    results = results_of(study.run(crowd, study.NextSettings(budget=5)))
    assert len(tables.first_items(results).rows) == 5
    curve = tables.stability(results).data
    assert curve.query("beside == 'with_others'")["votes"].tolist() == [1, 2]
    assert set(curve["measure"]) == {"same" if scale == "nominal" else "distance"}
    assert len(figures.stability(results).figure.axes[0].lines) == 2
    assert claims.findings(results, "mda")[0].more.startswith("Two separate sets of 2 votes")


def test_replayed_on_real_votes_it_saves_a_quarter_of_the_labels(mirror):
    votes, gold = read_truth_set(mirror, "sentiment")
    found = sum(replay(votes, gold, seed) for seed in range(3)).mean() / 3
    assert found["next", 3.75] >= found["even", 5]


def test_a_replay_held_to_the_first_two_votes_buys_nothing(mirror):
    found = replay(*read_truth_set(mirror, "dog"), seed=0, most=2)
    assert found["next", 5].equals(found["even", 2])
    assert not found["even", 5].equals(found["even", 2])


def test_the_replays_interval_seldom_finds_a_lead_between_equals():
    rng = np.random.default_rng(0)
    chances = rng.beta(2, 1, (400, 1, 300))  # crowds, sides, items
    scores = 100 * rng.binomial(20, chances, (400, 2, 300)) / 20
    leads = [lead(*map(pd.Series, sides)) for sides in scores]
    assert 0.02 < np.mean([low > 0 or high < 0 for _, low, high in leads]) < 0.08
