import gzip
import tracemalloc

import numpy as np
import pytest
from samples import ROOT, TINY, TRAINING, documents

from vetner import VetnerError
from vetner.lexicon import Term, read_terms
from vetner.text.windows import Windowing
from vetner.training.assembly import assemble
from vetner.training.config import load_config
from vetner.training.examples import make_examples
from vetner.training.lexicon_folder import lexicon_settings
from vetner.training.vectors import context_vectors, embedding_table, read_vectors

EXAMPLES = make_examples(documents(*TRAINING), Windowing())


def test_a_lexicon_is_mined_merged_and_used_in_training(cli, tmp_path):
    (tmp_path / "glossary.txt").write_text("菱形疹块\tsymptom\n噻苯达唑\n", "gbk")
    article = ROOT / "examples" / "swine-erysipelas.txt"
    command = ["lexicon", article, "--glossary", tmp_path / "glossary.txt", "--output", tmp_path / "out"]
    cli(*command, "--word-size", 12, "--char-size", 6)
    terms = read_terms(tmp_path / "out" / "terms.tsv")
    assert terms[:2] == [Term("菱形疹块", "symptom", 1), Term("噻苯达唑")]
    assert "猪丹毒" in [term.text for term in terms] and all(term.frequency >= 2 for term in terms[2:])
    header, *rows = [line.split(" ") for line in (tmp_path / "out" / "words.vec").read_text("utf-8").splitlines()]
    assert header == [str(len(rows)), "12"] and {len(row) for row in rows} == {13}
    assert "菱形疹块" in [row[0] for row in rows]

    config = load_config("pgla-dcner", values=TINY | lexicon_settings(tmp_path / "out"))
    tagger, featurizer = assemble(config, EXAMPLES)
    assert (tagger.words.size, tagger.chars.size, len(featurizer.lexicon)) == (12, 6, len(terms))
    with pytest.raises(SystemExit, match="--overwrite"):
        cli(*command)


@pytest.mark.parametrize("name", ["v.txt", "bare.txt", "v.bin", "v.txt.gz"])
def test_word2vec_files_are_read_in_each_form(tmp_path, name):
    rows = zip(["猪", "牛", "H5N1"], np.arange(9, dtype="<f4").reshape(3, 3), strict=True)
    content = b"3 3\n" * (name != "bare.txt") + b"".join(
        f"{word} ".encode() + (row.tobytes() if name == "v.bin" else " ".join(map(str, row)).encode()) + b"\n"
        for word, row in rows
    )
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    read = read_vectors(tmp_path / name, {"猪", "h5n1", "羊"})
    assert {word: vector.tolist() for word, vector in read.items()} == {"猪": [0, 1, 2], "h5n1": [6, 7, 8]}


@pytest.mark.parametrize(
    ("content", "message"), [("2 2\n猪 1 2\n牛 1\n".encode(), r"v\.txt:3: '牛'"), ("猪 1 2\n".encode("gbk"), "UTF-8")]
)
def test_a_bad_vector_file_is_refused(tmp_path, content, message):
    (tmp_path / "v.txt").write_bytes(content)
    with pytest.raises(VetnerError, match=message):
        read_vectors(tmp_path / "v.txt", {"猪", "牛"})


def test_memory_follows_the_words_kept(tmp_path):
    with gzip.open(tmp_path / "v.txt.gz", "wt", encoding="utf-8", compresslevel=1) as file:
        file.writelines(f"词{number}{' 0.5' * 50}\n" for number in range(100_000))
    tracemalloc.start()
    kept = read_vectors(tmp_path / "v.txt.gz", {"词99999"})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert list(kept) == ["词99999"] and peak < 3e6


def test_a_vector_file_adds_its_commonest_words_and_those_of_the_text(tmp_path):
    (tmp_path / "v.txt").write_text("山羊 1 0\n绵羊 0 1\n天气 1 1\n", "utf-8")
    values = {"lexicon.vectors": str(tmp_path / "v.txt"), "lexicon.common_words": 1}
    words = {term.text for term in assemble(load_config("fast", values=TINY | values), EXAMPLES)[1].lexicon.terms}
    assert words & {"山羊", "绵羊", "天气"} == {"山羊", "天气"}


def test_a_word_without_a_vector_takes_its_characters():
    table = embedding_table(
        ["猪", "瘟", "猪瘟"], {"猪": np.array([1.0, 0]), "瘟": np.array([0, 1.0]), "牛": np.ones(2)}, 0
    )
    np.testing.assert_allclose(table[2], table[:2].mean(axis=0), atol=1e-6)


def test_words_with_the_same_neighbours_get_like_vectors():
    sentences = [["病", animal, "发热"] for animal in "猪牛"] + [
        ["注射", drug, "三天"] for drug in ("青霉素", "链霉素")
    ]
    found = context_vectors(sentences, 16, 0)
    assert found["猪"].shape == (16,)
    assert found["猪"] @ found["牛"] > 0.9 > 0.1 > found["猪"] @ found["青霉素"]
    assert np.isfinite(context_vectors([["猪"]], 4, 0)["猪"]).all()
