"""Whole runs: resuming, repeating, several processes, and care for what is on disk."""

import os
import shutil
import subprocess
import sys
import time

import pytest
import torch
from safetensors.torch import load_file
from samples import TINY, TRAINING, documents, spans

import vetner
from vetner.runtime.folder import BUNDLED, FILES, WEIGHTS
from vetner.training import loop, run
from vetner.training.config import load_config

GOLD = documents(*TRAINING)
ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1"}


def same_weights(first, second):
    first, second = load_file(first / WEIGHTS), load_file(second / WEIGHTS)
    return first.keys() == second.keys() and all(torch.equal(first[name], second[name]) for name in first)


def test_a_killed_run_resumes_to_the_weights_of_an_unbroken_one(train_command, tmp_path):
    def command(name):
        return [*train_command, "--epochs", "50", "--device", "cpu", "--output", str(tmp_path / name)]

    with subprocess.Popen(command("killed"), env=ONE_THREAD, stderr=subprocess.DEVNULL) as process:
        while not (tmp_path / "killed.training" / "checkpoint.pt").exists() and process.poll() is None:
            time.sleep(0.005)
        process.kill()
    assert not (tmp_path / "killed").exists()
    with subprocess.Popen(command("unbroken"), env=ONE_THREAD, stderr=subprocess.DEVNULL):
        resumed = subprocess.run(command("killed"), env=ONE_THREAD, capture_output=True, check=True)
    assert b"Resuming" in resumed.stderr
    assert same_weights(tmp_path / "killed", tmp_path / "unbroken")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["killed", "unbroken"]


@pytest.fixture
def train(tmp_path, monkeypatch):
    """Train into a named folder, storing only the weights."""
    monkeypatch.setattr(run, "export_onnx", lambda *_, **__: None)
    monkeypatch.setattr(run, "_open", lambda _: vetner.runtime.folder.open_model())

    def train(name, *, dev=GOLD, overwrite=False, **values):
        settings = TINY | {"training.epochs": 2} | {f"training.{key}": value for key, value in values.items()}
        config = load_config("pgla-dcner", values=settings | {"augment.swaps": 0.3})
        run.train(GOLD, tmp_path / name, config, dev=dev, device="cpu", overwrite=overwrite)
        return tmp_path / name

    return train


def interrupt(monkeypatch, step):
    take_step = loop.Trainer.step
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", -1)

    def step_or_stop(self, batch):
        if self.history.step == step:
            monkeypatch.setattr(loop.Trainer, "step", take_step)
            raise KeyboardInterrupt
        take_step(self, batch)

    monkeypatch.setattr(loop.Trainer, "step", step_or_stop)
    return pytest.raises(KeyboardInterrupt)


def test_a_run_resumes_exactly_from_the_middle_of_an_epoch(train, monkeypatch):
    with interrupt(monkeypatch, 3):
        train("stopped")
    assert same_weights(train("stopped"), train("unbroken"))


def test_an_unfinished_run_is_not_mixed_with_another_or_dropped_unasked(train, monkeypatch):
    with interrupt(monkeypatch, 1):
        train("model")
    with pytest.raises(vetner.VetnerError, match="unfinished run with other settings"):
        train("model", seed=1)
    assert same_weights(train("model", seed=1, overwrite=True), train("fresh", seed=1))


def test_weights_depend_on_the_seed_and_not_on_the_held_out_text(train):
    first = train("first", epochs=1)
    assert same_weights(first, train("other-dev", epochs=1, dev=documents("{山羊|A}{咳嗽|S}")))
    assert not same_weights(first, train("other-seed", epochs=1, seed=1))


def test_training_stops_early_and_keeps_the_best_epoch(train, monkeypatch):
    def scoring(*scores):
        judge, remaining = loop.Trainer._judge, list(scores)
        with monkeypatch.context() as patch:
            patch.setattr(loop.Trainer, "_judge", lambda self, _: judge(self, lambda: remaining.pop(0)))
            return train(f"model-{len(scores)}", epochs=min(len(scores), 9), patience=2), remaining

    stopped, unused = scoring(0.1, 0.5, 0.4, 0.3, 0.9)
    assert unused == [0.9]
    assert same_weights(stopped, scoring(0.1, 0.5)[0])


def test_only_a_model_is_overwritten_and_only_when_asked(train, tmp_path):
    model = shutil.copytree(BUNDLED, tmp_path / "model")
    with pytest.raises(vetner.VetnerError, match="already holds a model"):
        train("model")
    (model / "notes.txt").touch()
    with pytest.raises(vetner.VetnerError, match=r"holds notes\.txt"):
        train("model", overwrite=True)
    assert {path.name for path in model.iterdir()} == {*FILES, "notes.txt"}
    (model / "notes.txt").unlink()
    assert not same_weights(train("model", overwrite=True), BUNDLED)


@pytest.mark.skipif(sys.platform == "win32", reason="torchrun's rendezvous needs libuv, which Windows builds lack")
def test_two_processes_train_one_model(train_command, tmp_path):
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--local-addr=127.0.0.1"]
    launch += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0"]
    options = ["--preset", "pgla-dcner", "--epochs", "100", "--device", "cpu", "--output", str(tmp_path / "model")]
    done = subprocess.run([*launch, *train_command[1:], *options], env=ONE_THREAD, capture_output=True, timeout=300)
    assert done.returncode == 0, done.stderr.decode()
    assert b"in 2 processes" in done.stderr and done.stderr.count(b"Wrote") == 1
    assert list(map(spans, vetner.load(tmp_path / "model").pipe(GOLD))) == list(map(spans, GOLD))
