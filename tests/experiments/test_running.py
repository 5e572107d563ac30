import csv
import shutil
import time

import pytest
from samples import tiny_options

from vetner.experiments import trial
from vetner.experiments.workers import workers
from vetner.training import loop, run


@pytest.fixture
def command(cli, training_file, tmp_path):
    def start(content, output, *options):
        (tmp_path / "mine.toml").write_text(content, "utf-8")
        data = [item for option in ("--train", "--dev", "--test") for item in (option, training_file)]
        settings = [*tiny_options(), "--set", "training.epochs=12", "--device", "cpu"]
        return cli("experiment", tmp_path / "mine.toml", *data, *settings, "--output", tmp_path / output, *options)

    return start


def table(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_an_interrupted_experiment_resumes_and_its_report_is_rebuilt_elsewhere(command, cli, tmp_path, monkeypatch):
    design = "shares = [0.5, 1]\nmodels.bilstm-crf = {}\nmodels.twin = { preset = 'bilstm-crf' }"
    monkeypatch.delattr(run, "export_onnx")
    command(design, "whole")
    assert len(list((tmp_path / "whole/runs").iterdir())) == 2
    runs = table(tmp_path / "whole/mine/runs.csv")
    assert int(runs[0]["characters"]) < int(runs[1]["characters"])
    assert all(float(row["f1"]) > 0 and row["f1"] == row["dev_f1"] for row in runs)

    steps, step = [], loop.Trainer.step

    def interrupted(trainer, batch):
        steps.append(trainer.history.step)
        if len(steps) == 29:  # the first run has 24
            raise KeyboardInterrupt
        step(trainer, batch)

    monkeypatch.setattr(loop.Trainer, "step", interrupted)
    monkeypatch.setattr(trial, "_CHECKPOINT_SPACING", 0)
    with pytest.raises(SystemExit):
        command(design, "broken")
    command(design, "broken")
    assert steps[28] == steps[29] == 4

    shutil.copytree(tmp_path / "broken", tmp_path / "别处", ignore=shutil.ignore_patterns("*.csv", "*.md", "*.png"))
    report = cli("experiment", "--report", "--output", tmp_path / "别处")
    assert report.strip() == str(tmp_path / "别处/mine/report.md")
    assert table(tmp_path / "别处/mine/runs.csv") == runs


def test_a_run_that_fails_in_a_worker_spares_the_rest(command, tmp_path):
    with pytest.raises(SystemExit, match=r"1 of 2 runs failed.*softlexicon, seed 0: none\.txt"):
        command("models.softlexicon = { lexicon.file = 'none.txt' }\nmodels.bilstm-crf = {}", "out", "--jobs", 2)
    assert [row["model"] for row in table(tmp_path / "out/mine/scores.csv")] == ["bilstm-crf"]


def test_cost_is_measured_on_the_exported_model(command, tmp_path):
    command("cost = true\nmodels.bilstm-crf = {}", "out")
    (row,) = table(tmp_path / "out/mine/cost.csv")
    assert float(row["Training, s/epoch"]) > 0 and float(row["Extraction, characters/s"]) > 0
    assert 10 < float(row["Extraction, MB"]) < float(row["Training, MB"])
    assert [path.suffix for path in (tmp_path / "out/runs").iterdir()] == [".json"]


def test_busy_workers_end_with_their_block():
    with workers(1, threads=1) as pool:
        sleeping = pool.submit(time.sleep, 60)
    assert isinstance(sleeping.exception(), RuntimeError)


def test_a_folder_with_other_files_is_left_alone(command, tmp_path):
    with pytest.raises(SystemExit, match="holds something other than experiments"):
        command("models.flat = {}", ".")
