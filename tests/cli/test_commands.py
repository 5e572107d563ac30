import io
import json
import os
import subprocess
import sys

import pytest
from samples import ROOT, WITHOUT_TRAINING, found, tiny_options

import vetner

EXAMPLE = ROOT / "examples" / "swine-erysipelas.txt"


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_extract_gives_in_a_pipe_what_the_library_gives(cli, extractor):
    (record,) = records(cli("extract", EXAMPLE))
    assert (record["id"], record["text"]) == (str(EXAMPLE), EXAMPLE.read_text("utf-8"))
    assert [(e["text"], e["label"]) for e in record["entities"]] == found(extractor(record["text"])) != []


def test_extract_keeps_each_records_fields_and_replaces_its_entities(cli, tmp_path):
    (tmp_path / "in.JSONL").write_text(
        '{"id": 7, "text": "腹泻", "耳号": "0012", "entities": 1}\n\n{"text": ""}', "gbk"
    )
    assert cli("extract", tmp_path / "in.JSONL", "--output", tmp_path / "new" / "out.jsonl") == ""
    first, second = records((tmp_path / "new" / "out.jsonl").read_text("utf-8"))
    assert (first["id"], first["耳号"], first["entities"][0]["text"], second["entities"]) == (7, "0012", "腹泻", [])


def test_extract_reads_standard_input(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("病猪腹泻".encode("gbk")), encoding="utf-8"))
    assert records(cli("extract"))[0]["text"] == "病猪腹泻"


def test_the_table_has_chinese_labels_and_shows_markup_as_text(cli, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    output = cli("extract", "--text", "[bold]\x1b]0;x\x07病猪未见腹泻，咳嗽。", "--format", "table")
    assert all(piece in output for piece in ("[bold]", "症状", "否定", "m咳嗽\x1b[0m。"))
    assert "\x1b]" not in output


def test_evaluate_maps_filters_and_flattens(cli, tmp_path):
    (tmp_path / "gold.txt").write_text("# a\n病牛患{乳房炎|病}，{乳房|部}肿胀。\n", "utf-8")
    options = ["--label-map", "disease=病,body_part=部", "--labels", "病,部"]
    nested, flat = (
        json.loads(cli("evaluate", tmp_path / "gold.txt", "--json", *options, *more)) for more in ([], ["--flat"])
    )
    assert (nested["errors"]["spurious"], flat["f1"], flat["labels"]["病"]["gold"]) == (1, 1, 1)
    assert "100.0" in cli("evaluate", tmp_path / "gold.txt", *options)


def test_train_splits_off_dev_and_takes_chinese_labels(cli, tmp_path):
    lines = [f"{number} O\n猪 B-疾病\n瘟 I-疾病\n了 O\n\n" for number in range(10)]
    (tmp_path / "data.txt").write_text("".join(lines), "gbk")
    cli("train", tmp_path / "data.txt", "--output", tmp_path / "model", "--epochs", 12, "--seed", 3, *tiny_options())
    assert found(vetner.load(tmp_path / "model")("3猪瘟了")) == [("猪瘟", "疾病")]
    card = (tmp_path / "model" / "README.md").read_text("utf-8")
    assert "seed 3" in card and "| Dev | 1 |" in card


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["extract", "absent.txt"], "absent.txt: there is no such file"),
        (["extract", "a.csv", "--column", "诊断"], "no column 诊断. Its columns are 症状, 用药"),
        (["extract", "a.csv", "--output", "b.xls"], "does not write .xls"),
        (["extract", "a.csv", "--output", "b.xlsx", "--format", "csv"], "named as xlsx"),
        (["extract", "a.csv", "--rows", "counts"], "is for spreadsheets"),
        (["extract", "a.csv", "--output", "a.csv"], "also an input"),
        (["extract", "--text", "猪", "--model", "absent"], "no such model folder"),
        (["evaluate", "a.csv"], "a.csv:1: "),
        (["evaluate", "a.csv", "--label-map", "disease"], "FROM=TO"),
        (["train", "absent.txt", "--output", "m"], "no such file"),
    ],
)
def test_a_mistake_ends_in_one_message(cli, arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("症状,用药", "utf-8")
    with pytest.raises(SystemExit, match=f"^Error: .*{message}.*$"):
        cli(*arguments)


def test_without_the_train_extra_and_under_a_gbk_locale(training_file, tmp_path):
    def run(*arguments):
        environment = os.environ | {
            "PYTHONIOENCODING": "gbk",
            "PYTHONUTF8": "0",
            "PYTHONCOERCECLOCALE": "0",
            "LC_ALL": "C",
        }
        command = [sys.executable, "-c", WITHOUT_TRAINING, *map(str, arguments)]
        return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")

    (tmp_path / "a.txt").write_text("🐷病猪腹泻", "utf-8")
    assert records(run("extract", tmp_path / "a.txt").stdout)[0]["entities"][-1]["text"] == "腹泻"
    refused = run("train", training_file, "--output", tmp_path / "model")
    assert (refused.returncode, len(refused.stderr.splitlines())) == (1, 1)
    assert 'pip install ".[train]"' in refused.stderr
