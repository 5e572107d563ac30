import json
import os
import shutil
import subprocess
import sys

import pytest
from samples import ROOT, TRAINING, documents, spans

import vetner
from vetner.runtime import folder


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(folder.BUNDLED, tmp_path / "模型")


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(vetner.VetnerError, match="absent: there is no such model folder"):
        vetner.load(tmp_path / "absent")
    with pytest.raises(vetner.VetnerError, match=r"it has no model\.json"):
        vetner.load(tmp_path)


@pytest.mark.parametrize("name", [folder.MANIFEST, folder.VOCABULARY, folder.NETWORK])
def test_a_damaged_model_is_refused(copy, name):
    (copy / name).write_bytes((copy / name).read_bytes()[:100])
    with pytest.raises(vetner.VetnerError, match="incomplete or damaged"):
        vetner.load(copy)


def test_a_later_format_is_refused(copy):
    (copy / folder.MANIFEST).write_text(json.dumps({"format": folder.FORMAT_VERSION + 1}), "utf-8")
    with pytest.raises(vetner.VetnerError, match="Upgrade vetner"):
        vetner.load(copy)


def test_a_stored_folder_of_format_1_extracts_and_trains_further(cli, training_file, tmp_path):
    stored = ROOT / "tests" / "runtime" / "format-1"
    cli("train", training_file, "--from", stored, "--epochs", 1, "--output", tmp_path / "model")
    gold = documents(*TRAINING)
    for model in (stored, tmp_path / "model"):
        assert list(map(spans, vetner.load(model).pipe(gold))) == list(map(spans, gold))


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_a_model_keeps_to_the_cores_that_the_process_is_given():
    program = """
import os
core = min(os.sched_getaffinity(0))
os.sched_setaffinity(0, {core})
import vetner
extractor = vetner.load()
extractor("病牛腹泻")
assert all(os.sched_getaffinity(int(thread)) == {core} for thread in os.listdir("/proc/self/task"))
"""
    subprocess.run([sys.executable, "-c", program], check=True)
