import pytest

from crowdlens import CrowdlensError
from crowdlens.config.load import load_config
from helpers import built_in


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"presett": "demo"}, 'Did you mean "preset"'),
        ({"preset": "quik"}, 'Did you mean "quick"'),
        ({"training": {"epoch": 3}}, 'Did you mean "epochs"'),
        ({"encoder": {"poolin": "mean"}}, 'Did you mean "pooling"'),
        ({"truth": {"bounds": [2]}}, "truth.bounds"),
        ({"datasets": {"own": {"labels": "a.csv", "glod": "g"}}}, 'Did you mean "gold"'),
        ({"datasets": {"a b": {"labels": "a.csv"}}}, "names a folder"),
        ({"models": ["art"]}, 'Did you mean "aart"'),
        ({"use": "mdaa"}, 'Did you mean "mda"'),
        ({"variants": {"aart": {"grid": {"alfa": [1]}}}}, 'Did you mean "alpha"'),
        ({"models": ["multi-task-frozen"]}, "nothing to train"),
        ({"dataset_seeds": {"mdaa": 2}}, 'Did you mean "mda"'),
        ({"dataset_training": {"mda": {"epoch": 2}}}, 'Did you mean "epochs"'),
        ({"seeds": 0}, "seeds"),
        ({"format_version": 2}, "format_version"),
    ],
)
def test_a_mistake_is_named(settings, message):
    with pytest.raises(CrowdlensError, match=message):
        built_in(**settings)


def test_the_paper_preset_is_appendix_a():
    config = built_in(preset="paper")
    assert [config.training_for(m).contrastive for m in ("aart", "aart-raw")] == ["margin", "raw"]
    aart = config.experiment("mda", "aart", 0)
    assert (aart.encoder.max_tokens, aart.encoder.pooling) == (100, "first")
    assert aart.encoder.tuned_layers == "all"
    training = aart.training
    assert training.lr == training.encoder_lr == training.annotator_lr == 5e-5
    assert (training.batch_size, training.batch_unit, training.epochs) == (100, "annotations", 20)
    assert training.grid == {"alpha": [0.1, 0.2, 0.3], "l2": [0, 0.1, 0.2]}
    assert config.training_for("multi-task").batch_unit == "items"
    assert config.encoder_for("racial-bias").name.startswith("cardiffnlp/")
    assert config.encoder_for("racial-bias").revision is None


def test_single_data_sets_have_their_own_seeds_and_training_until_overridden():
    def settings(**overrides):
        config = built_in(preset="finetune", **overrides)
        return [
            (config.seeds_for(name), config.experiment(name, "aart", 0).training.epochs)
            for name in ("mda", "racial-bias")
        ]

    assert settings() == [(1, 3), (3, 5)]
    assert settings(seeds=2, training={"epochs": 9}) == [(2, 9), (2, 9)]
    own = {"dataset_seeds": {"mda": 4}, "dataset_training": {"mda": {"epochs": 7}}}
    assert settings(**own) == [(4, 7), (3, 5)]


def test_an_ablation_inherits_all_but_what_sets_it_apart():
    config = built_in(variants={"aart": {"contrastive": "margin", "lr": 0.5}})
    raw = config.training_for("aart-raw")
    assert (raw.contrastive, raw.lr) == ("raw", 0.5)


def test_pooled_and_aart_search_as_many_points_in_quick():
    config = built_in()
    assert [len(config.training_for(m).points()) for m in ("aart", "pooled")] == [9, 9]


def test_own_data_sets_replace_the_papers_and_keep_their_words(tmp_path):
    entry = "datasets:\n  own:\n    labels: a.csv\n    classes: [no, yes, 007]\n"
    (tmp_path / "config.yaml").write_text(entry)
    config = load_config(folder=tmp_path)
    assert config.use == ["own"]
    assert config.datasets["own"].classes == ["no", "yes", "007"]


def test_broken_yaml_names_its_line(tmp_path):
    (tmp_path / "config.yaml").write_text("seeds: 3\nuse: [a\nmirror: b\n")
    with pytest.raises(CrowdlensError, match="not valid YAML on line 3"):
        load_config(folder=tmp_path)
