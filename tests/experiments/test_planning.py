import pytest
from samples import TRAINING, documents, found

from vetner.errors import VetnerError
from vetner.experiments.design import READY
from vetner.experiments.planning import plan_runs, prepared
from vetner.experiments.sampling import few_shot, sample

GOLD = documents(*TRAINING)
DATA = prepared(GOLD, GOLD, GOLD[:3], None)


def keys(experiment, values=None, data=DATA):
    (plan,) = plan_runs([experiment], data, values or {}, 1)[0].values()
    return {row.model: row.runs[0] for row in plan.rows}


def test_the_ready_made_experiments_share_runs():
    plans, runs = plan_runs(list(READY), DATA, {}, None)
    rows = {name: {(row.model, row.share): row for row in plan.rows} for name, plan in plans.items()}
    comparison = rows["comparison"]
    assert len(comparison["pdcner", 1].runs) == 3 and comparison["pdcner", 1].against == "lebert"
    assert rows["glyphs"]["GLYNN", 1].runs == comparison["pgla-dcner", 1].runs == rows["ablation"]["pgla-dcner", 1].runs
    assert rows["few-shot"]["lebert", 1].runs == comparison["lebert", 1].runs[:1]
    assert all(row.runs == comparison[name].runs for name, row in rows["labels"].items())

    configs = {run.key: run.config for run in runs}
    ablated = [configs[row.runs[0]] for row in rows["ablation"].values()]
    assert len({(c.pinyin.enabled, c.glyph.enabled, c.attention.enabled) for c in ablated}) == 8
    assert {(c.attention.enabled, c.training.learning_rate) for c in ablated} == {(False, 0.005), (True, 0.002)}
    assert [configs[row.runs[0]].contrastive.kind for row in plans["contrastive"].rows] == [
        "none",
        "entity",
        "sentence",
    ]
    assert {run.key for run in runs if run.cost} == {row.runs[0] for row in plans["cost"].rows}


def test_a_share_of_the_text_is_trained_for_longer(tmp_path):
    design = "shares = [0.01, 0.25, 1]\nlonger = 0.5\nmodels.flat = { training.patience = 2 }"
    (tmp_path / "mine.toml").write_text(design, "utf-8")
    _, runs = plan_runs([str(tmp_path / "mine.toml")], DATA, {"training.epochs": "3"}, None)
    assert [(run.config.training.epochs, run.config.training.patience) for run in runs] == [(3, 2), (6, 4), (30, 20)]


def test_a_run_is_known_by_the_settings_that_it_uses_and_by_its_data(tmp_path):
    plain, shallow = keys("labels"), keys("labels", {"bert.layers": "4"})
    assert [name for name in plain if plain[name] == shallow[name]] == ["bilstm-crf", "softlexicon", "pgla-dcner"]
    for other in (prepared(GOLD[1:], GOLD, GOLD[:3], None), prepared(GOLD, GOLD, GOLD[:2], None)):
        assert not set(plain.values()) & set(keys("labels", data=other).values())

    def with_terms(name, content):
        (tmp_path / name).write_text(content, "utf-8")
        return keys("labels", {"lexicon.file": str(tmp_path / name)})["softlexicon"]

    assert with_terms("a.txt", "瘤胃") == with_terms("b.txt", "瘤胃") != with_terms("a.txt", "腹泻")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[models]", "models: .*at least 1"),
        ("seed = 3\nmodels.flat = {}", "seed: Extra"),
        ("baseline = 'x'\nmodels.flat = {}", "'x' is not one of the models"),
        ("shares = [10]\nmodels.flat = {}", "shares.0"),
        ("models.flta = {}", "models.flta: There is no preset"),
        ("models.flat = { encoder.sise = 3 }", "Did you mean 'encoder.size'"),
        ("models.flat = { encoder.layers = 2 }", "has one layer"),
        ("models.mect = { glyph.enabled = false }", "two streams"),
    ],
)
def test_a_mistake_in_the_file_is_named(content, message, tmp_path):
    (tmp_path / "mine.toml").write_text(content, "utf-8")
    with pytest.raises(VetnerError, match=rf"mine\.toml: .*{message}"):
        keys(str(tmp_path / "mine.toml"))


def test_test_data_with_other_labels_is_refused():
    with pytest.raises(VetnerError, match="--test data has no entities labelled"):
        prepared(GOLD, GOLD, documents("{牛|C}"), None)


@pytest.mark.parametrize("seed", range(5))
def test_a_smaller_sample_lies_within_a_larger(seed):
    many = documents(*(f"第{number}天。" + "".join(TRAINING) for number in range(20)))
    drawn = sample(many, 500, seed)
    assert 500 <= sum(len(document.text) for document in drawn) < 500 + len(many[-1].text)
    assert drawn == sample(many, 500, seed) != sample(many, 500, seed + 1)

    small, large, nearly_all = (few_shot(many, share, seed) for share in (0.001, 0.3, 0.9999))
    assert set(small) < set(large) and any(document.entities for document in small)
    assert sum(len(d.text) for d in large) / sum(len(d.text) for d in many) == pytest.approx(0.3, abs=0.02)
    assert [pair for d in nearly_all for pair in found(d)] == [pair for d in many for pair in found(d)]
    assert all(d.text[e.start : e.end] == e.text for d in nearly_all for e in d.entities)


def test_few_shot_does_not_cut_an_entity():
    assert [d.text for d in few_shot(documents("用{好!药|M}。再{隔离|T}。"), 0.99, 0)] == ["用好!药。", "再隔离。"]
