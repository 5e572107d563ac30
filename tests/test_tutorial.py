"""The commands of docs/tutorial.md and the program of docs/corpus.md, as they are written."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from samples import ROOT

from vetner.formats import read_labelled


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples" / "tutorial", tmp_path / "tutorial"))


def test_the_tutorial_leads_from_raw_files_to_a_model_with_a_new_label(cli):
    outputs = {}
    for line in re.findall(r"(?m)^vetner (.*)", (ROOT / "docs" / "tutorial.md").read_text("utf-8")):
        command, *arguments = shlex.split(line)
        # Rehearsing on four sentences, and not on hundreds, is what keeps this test short.
        quicker = ["--unlabelled", "raw/notes.txt"] * (command == "train")
        outputs[command] = cli(command, *arguments, *quicker)

    tasks = json.loads(Path("tasks.json").read_text("utf-8"))
    assert sorted(task["data"]["text"] for task in tasks) == sorted(d.text for d in read_labelled("export.json"))
    assert "饲料" in outputs["evaluate"]
    found = [(entity["text"], entity["label"]) for entity in json.loads(outputs["extract"])["entities"]]
    assert found == [("奶牛", "animal"), ("苜蓿", "饲料"), ("腹泻", "symptom")]


def test_the_python_example_runs():
    (program,) = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs" / "corpus.md").read_text("utf-8"))
    exec(program, {})
    assert len(read_labelled("train.bmes")) == 14
