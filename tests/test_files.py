import pytest

from vetner import VetnerError
from vetner.files import atomic, decode, read_text

TEXTS = [
    "猪瘟",
    "腹泻",
    "病猪发热",
    "猪瘟,disease\n",
    "病牛瘤胃臌气，未见腹泻。\r\nT 39.8℃",
    "猪 B-A\n的 O\n\n" * 50,
    "plain",
    "",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "gb18030", "utf-16"])
@pytest.mark.parametrize("text", TEXTS)
def test_each_encoding_gives_the_same_text(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_binary_and_missing_files_are_named(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"PK\x03\x04\x00\x00\xff\xfe\x80")
    with pytest.raises(VetnerError, match=r"a\.txt: this is not text"):
        read_text(tmp_path / "a.txt")
    with pytest.raises(VetnerError, match=r"b\.txt: cannot read"):
        read_text(tmp_path / "b.txt")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "out"
    path.write_text("old", "utf-8")
    with pytest.raises(KeyError), atomic(path) as scratch:
        scratch.write_text("new", "utf-8")
        raise KeyError
    assert [file.read_text("utf-8") for file in tmp_path.iterdir()] == ["old"]
