from collections import Counter

import pytest

from vetner import VetnerError
from vetner.lexicon import Lexicon, Term, read_terms, write_terms
from vetner.lexicon.shipped import shipped_terms


def test_a_match_that_a_longer_one_covers_is_not_counted():
    lexicon = Lexicon([Term("猪瘟"), Term("非洲猪瘟"), Term("瘟疫")]).counted(["非洲猪瘟疫情", "猪瘟"])
    assert [term.frequency for term in lexicon.terms] == [1, 1, 1]


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffＨ５N1\tpathogen\t3\r\n\r\n猪瘟\n",
        "词表\nLabel;Term;Count\npathogen;H5N1;3\n;猪瘟;\n",
        "H5N1,3,pathogen\n猪瘟,,\n,,\n",
    ],
)
def test_term_files_as_people_save_them(tmp_path, content):
    (tmp_path / "terms.txt").write_text(content, "utf-8")
    assert read_terms(tmp_path / "terms.txt") == [Term("h5n1", "pathogen", 3), Term("猪瘟")]


def test_written_terms_are_read_back(tmp_path):
    terms = [Term("2,4-滴", "medicine", 2), Term('"猪"'), Term("term", "", 5)]
    write_terms(tmp_path / "terms.tsv", terms)
    assert read_terms(tmp_path / "terms.tsv") == terms


@pytest.mark.parametrize("line", ["\tdisease", "猪瘟 12 n", "猪瘟\tdisease\tmany", "猪瘟\ta\t1\tb"])
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "terms.txt").write_text(f"牛\tanimal\n{line}\n", "utf-8")
    with pytest.raises(VetnerError, match=r"terms\.txt:2: "):
        read_terms(tmp_path / "terms.txt")


def test_each_shipped_name_has_one_concept_under_its_label():
    counts = Counter(shipped_terms())
    assert len(counts) >= 8_000
    assert [term for term, count in counts.items() if count > 1 or not term.text or "|" in term.text] == []
