import json
import subprocess
import sys
from pathlib import Path

import pytest
from samples import ROOT, WITHOUT_TRAINING, documents, found

from vetner.corpus import read_labelled, write_labelled

DEV = ROOT / "corpus" / "dev"


@pytest.fixture(autouse=True)
def two_labellers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_labelled(documents("病{牛|A}{腹泻|S}"), "both/li.json")
    write_labelled(documents("{病牛|A}{腹泻|S}"), "both/wu", "brat")


@pytest.mark.parametrize(
    "command",
    [
        "train both --output m",
        "evaluate both",
        "corpus convert both --output a.jsonl",
        "corpus clean both --output a.jsonl",
        "corpus split both --output parts",
        "corpus stats both",
        "corpus check both",
    ],
)
def test_every_command_asks_where_labellers_disagree(cli, command):
    with pytest.raises(SystemExit, match=r"li/unnamed and wu/0 disagree.*--labeller"):
        cli(*command.split())


def test_the_choice_of_labeller_is_followed(cli):
    assert [json.loads(cli("evaluate", "both", "--labeller", name, "--json"))["f1"] for name in ("li", "wu")] == [
        1,
        0.5,
    ]
    cli("corpus", "convert", "both", "--output", "a.bio", "--labeller", "majority", "--label-map", "symptom=症状")
    assert Path("a.bio").read_text("utf-8") == "病 O\n牛 O\n腹 B-症状\n泻 I-症状\n\n"


@pytest.mark.parametrize("paths", [["both"], ["both/li.json", "both/wu"]])
def test_agreement(cli, paths):
    assert json.loads(cli("corpus", "agreement", *paths, "--json"))["f1"] == 0.5
    assert "{牛|animal} against {病牛|animal}" in cli("corpus", "agreement", *paths)


def test_split_stats_and_check(cli):
    cli("corpus", "split", DEV, "--output", "parts")
    with pytest.raises(SystemExit, match="--overwrite"):
        cli("corpus", "split", DEV, "--output", "parts", "--seed", 1)
    cli("corpus", "split", DEV, "--output", "parts", "--ratio", "8:2", "--to", "label-studio", "--overwrite")
    counted = json.loads(cli("corpus", "stats", "parts", "--json"))
    assert (list(counted["parts"]), counted["documents"]) == (["train", "test"], len(read_labelled(DEV)))
    assert f"{counted['entities']:,}" in cli("corpus", "stats", "parts", "--plot", "labels.png")
    assert Path("labels.png").read_bytes().startswith(b"\x89PNG")
    assert "Errors: 0." in cli("corpus", "check", "parts")
    with pytest.raises(SystemExit, match="1"):
        cli("corpus", "check", DEV, "parts/test.json")


def test_check_lists_every_bad_record(cli, capsys):
    Path("a.jsonl").write_text(
        "".join(f'{{"text": "猪", "entities": [[0, {end}, "A"]]}}\n' for end in (5, 1, 0)), "gbk"
    )
    with pytest.raises(SystemExit, match="1"):
        cli("corpus", "check", "a.jsonl", "--json")
    assert [p["place"] for p in json.loads(capsys.readouterr().out) if p["error"]] == ["a.jsonl:1", "a.jsonl:3"]


def test_clean_tells_labelled_data_from_raw_text(cli):
    Path("raw.txt").write_text("# 猪瘟\n<b>高热</b>", "utf-8")
    Path("marked.txt").write_text("# a\n<b>{腹泻|S}</b>", "utf-8")
    cli("corpus", "clean", "marked.txt", "raw.txt", "--output", "a.jsonl")
    assert [(d.text, found(d)) for d in read_labelled("a.jsonl")] == [
        ("腹泻", [("腹泻", "symptom")]),
        ("猪瘟\n高热", []),
    ]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("convert both/li.json --output both/li.json", "also an input"),
        ("convert both --output both/li.json", "also an input"),
        ("prelabel both/li.json --output both/../both/li.json", "also an input"),
        ("prelabel both/wu/0.txt --output tasks.jsonl", "only from a .json file"),
        ("convert both/wu --output a.txt", "Give --to"),
        ("convert both/wu --output . --to jsonl", "is a folder"),
        ("convert both/wu --output a.conll --allow-loss nest", "Give one of crossing"),
        ("convert both/wu --output a.conll --label-map Animal=x", "one of animal, symptom"),
        ("clean both/wu --output a.jsonl --similarity 80", "from 0.7 to 1"),
        ("stats both/wu --plot a.doc", ".png"),
        ("agreement both/wu", "labelled twice"),
    ],
)
def test_a_mistake_ends_in_one_message(cli, command, message):
    with pytest.raises(SystemExit, match=f"^Error: .*{message}"):
        cli("corpus", *command.split())


def test_the_base_install_is_enough():
    command = [sys.executable, "-c", WITHOUT_TRAINING, "corpus", "stats", "both/wu", "--json"]
    assert json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["entities"] == 2


@pytest.mark.parametrize(("command", "output"), [("clean", "a.jsonl"), ("prelabel", "a.json")])
def test_a_corrupt_file_is_named_and_the_rest_are_read(cli, capsys, command, output):
    Path("raw").mkdir()
    Path("raw/a.xlsx").write_bytes(b"PK broken")
    Path("raw/b.csv").write_text("耳号;甲;乙\n0012;病牛腹泻;已卖\n", "gbk")
    with pytest.raises(SystemExit, match="1 of 2 files"):
        cli("corpus", command, "raw", "--column", "甲", "--output", output)
    assert "a.xlsx" in capsys.readouterr().err
    assert all(piece in Path(output).read_text("utf-8") for piece in ('"text": "病牛腹泻"', '"耳号": "0012"'))


def test_clean_does_not_bring_back_a_column_named_text(cli):
    Path("a.csv").write_text("id,text\n7,<p>猪瘟</p><p>腹泻</p>\n", "utf-8")
    cli("corpus", "clean", "a.csv", "--paragraphs", "--output", "a.jsonl")
    assert [(d.id, d.text) for d in read_labelled("a.jsonl")] == [("7#1", "猪瘟"), ("7#2", "腹泻")]
