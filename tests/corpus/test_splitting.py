from dataclasses import replace

import pytest
from samples import ROOT

from vetner import VetnerError
from vetner.corpus import check, read_labelled, split

CORPUS = read_labelled(ROOT / "corpus" / "dev")[:100]


def ids(parts):
    return {name: sorted(document.id for document in part) for name, part in parts.items()}


@pytest.mark.parametrize(
    ("count", "ratio", "sizes"),
    [(100, "6:2:2", [60, 20, 20]), (100, "7：2：1", [70, 20, 10]), (10, "0.8:0.2", [8, 2]), (3, "7:2:1", [1, 1, 1])],
)
def test_every_document_lands_in_one_part_by_the_ratio(count, ratio, sizes):
    parts = split(CORPUS[:count], ratio)
    assert [len(part) for part in parts.values()] == sizes
    assert sorted(d.id for part in parts.values() for d in part) == sorted(d.id for d in CORPUS[:count])


def test_the_seed_decides_and_the_order_does_not():
    assert ids(split(CORPUS, seed=1)) == ids(split(CORPUS[::-1], seed=1)) != ids(split(CORPUS, seed=2))


@pytest.mark.parametrize("seed", range(3))
def test_near_duplicates_stay_on_one_side(seed):
    copies = [replace(document, text=document.text + "转载", id="copy") for document in CORPUS[:40]]
    kinds = [problem.kind for problem in check(split(CORPUS + copies, seed=seed))]
    assert (kinds.count("duplicate"), kinds.count("overlap")) == (40, 0)


def test_duplicates_do_not_all_go_to_one_part():
    parts = split(CORPUS[:50] * 2)
    assert [len(part) for part in parts.values()] == [60, 20, 20]


@pytest.mark.parametrize(("count", "ratio"), [(2, "6:2:2"), (9, "6"), (9, "6:0:4"), (9, "a:b")])
def test_an_impossible_split_is_refused(count, ratio):
    with pytest.raises(VetnerError, match=r"distinct documents|The ratio"):
        split(CORPUS[:count], ratio)
