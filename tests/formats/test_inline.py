import pytest
from samples import documents, found, spans

from vetner import Relation, VetnerError
from vetner.formats import inline, read_labelled


def test_nesting_flags_escapes_and_relations():
    (document,) = documents(
        "疑似{{牛皮蝇|P}蛆病|D?}\n未见{腹泻|S-}\\{\\|\\\\{麸皮|饲料}\nR 蛆病 | has_symptom | 高热 / 消瘦\n"
    )
    assert document.text == "疑似牛皮蝇蛆病\n未见腹泻{|\\麸皮"
    assert spans(document) == [(2, 7, "disease"), (2, 5, "pathogen"), (10, 12, "symptom"), (15, 17, "饲料")]
    assert [(e.negated, e.hypothetical) for e in document.entities[:3]] == [
        (False, True),
        (False, False),
        (True, False),
    ]
    assert document.relations == (Relation("蛆病", "has_symptom", "高热"), Relation("蛆病", "has_symptom", "消瘦"))


@pytest.mark.parametrize("line", ["{猪瘟|D", "猪瘟|D}", "{猪瘟}", "{|D}", "{猪瘟", "猪\\"])
def test_a_broken_mark_is_refused_with_the_line(line):
    with pytest.raises(VetnerError, match="f:2: "):
        list(inline.read(f"# a\n{line}", "f"))


def test_a_folder_may_mix_formats_and_encodings(tmp_path):
    (tmp_path / "a.txt").write_text("# a\n{猪|A}病了\n", "gbk")
    (tmp_path / "b.txt").write_text("# O\n猪 S-animal\n", "utf-8-sig")
    (tmp_path / "c.txt").write_text('{"text": "猪", "entities": [[0, 1, "animal"]]}', "utf-16")
    assert [found(document) for document in read_labelled(tmp_path)] == [[("猪", "animal")]] * 3
