from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import documents, found, spans

from vetner import Document, Entity, Relation, VetnerError
from vetner.corpus import read_labelled, write_labelled
from vetner.formats.conversion import Format, suffix_of
from vetner.formats.losses import Loss

PIECES = [*'猪瘟🐷𧌒aO1 \t\n\r\u2028\u3000{}|\\#/-?"<&', "# ", "R ", " | ", " / ", "\\u", "\\n", "\r\n"]
LABELS = ["disease", "D", "疾病", "body-part", "x-", "a|{b}?", '<"&>']


@st.composite
def corpora(draw, *, pieces=PIECES, overlap="crossing", flags=True, relations=True):
    def fits(new, old):
        apart = new.end <= old.start or old.end <= new.start
        nested = (new.start - old.start) * (new.end - old.end) <= 0
        distinct = (new.start, new.end, new.label) != (old.start, old.end, old.label)
        return distinct and {"none": apart, "nesting": apart or nested, "crossing": True}[overlap]

    corpus = []
    for number in range(draw(st.integers(1, 3))):
        text = "".join(draw(st.lists(st.sampled_from(pieces), min_size=1, max_size=12)))
        cuts = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
        entities = []
        for start, end in draw(st.lists(cuts, max_size=5)):
            negated, hypothetical = (flags and draw(st.booleans()) for _ in range(2))
            label = draw(st.sampled_from(LABELS))
            entity = Entity(start, end, label, text[start:end], None, None, negated, hypothetical)
            entities += [entity] if all(fits(entity, old) for old in entities) else []
        ends = st.sampled_from(entities) if entities and relations else st.nothing()
        facts = st.builds(Relation, ends, st.sampled_from(["is_a", "导致"]), ends)
        drawn = draw(st.lists(facts, max_size=3)) if entities and relations else ()
        corpus.append(Document(text, tuple(entities), tuple(drawn), f"病例-{number}"))
    return corpus


@pytest.fixture(scope="module")
def through(tmp_path_factory):
    def convert(corpus, form, **options):
        path = tmp_path_factory.mktemp("trip") / f"data{suffix_of(Format(form))}"
        write_labelled(corpus, path, form, **options)
        return read_labelled(path)

    return convert


def facts(document):
    return {(getattr(r.head, "text", r.head), r.relation, getattr(r.tail, "text", r.tail)) for r in document.relations}


@pytest.mark.parametrize("form", ["jsonl", "label-studio"])
@given(corpus=corpora(pieces=[*PIECES, "\0", "\ud800", "\ufeff"]))
def test_json_formats_keep_everything(through, form, corpus):
    corpus = [replace(document, extra={"耳号": "0012"}) for document in corpus]
    assert through(corpus, form) == corpus


@given(corpora(flags=False))
def test_doccano_keeps_all_but_flags(through, corpus):
    corpus = [replace(document, extra={"耳号": "0012"}) for document in corpus]
    assert through(corpus, "doccano") == corpus


@given(corpora())
def test_brat_keeps_all_labels(through, corpus):
    assert through(corpus, "brat") == corpus


@given(corpora(pieces=[*PIECES, "\0", "\ud800", "\ufeff"], overlap="nesting"))
def test_inline_marks_keep_nesting_flags_and_relations_by_name(through, corpus):
    back = through(corpus, "inline", allow_loss="mentions")
    assert [(d.id, d.text, d.entities, facts(d)) for d in back] == [
        (d.id, d.text, d.entities, facts(d)) for d in corpus
    ]


@given(
    corpora(pieces=[p for p in PIECES if p.strip("\t\r\n")], overlap="none", flags=False, relations=False),
    st.sampled_from(["bio", "bioes", "bmes", "bieo"]),
)
def test_conll_keeps_flat_spans(through, corpus, scheme):
    assert [(d.text, d.entities) for d in through(corpus, "conll", scheme=scheme)] == [
        (d.text, d.entities) for d in corpus
    ]


@given(corpora(), st.sampled_from(Format))
def test_with_every_loss_allowed_any_data_converts_and_gains_nothing(through, corpus, form):
    corpus = [*corpus, Document("猪", id="病例-9")]
    marks = {repr((e.text.split(), e.label)) for d in corpus for e in d.entities}
    assert {
        repr((e.text.split(), e.label)) for d in through(corpus, form, allow_loss=Loss) for e in d.entities
    } <= marks


def test_one_refusal_names_every_loss_and_writes_nothing(tmp_path):
    corpus = documents("{{肺|B}炎|D}\n未见{腹泻|S-}\nR 肺炎 | has_symptom | 腹泻")
    with pytest.raises(
        VetnerError, match=r"--allow-loss nesting,negation,relations,lines;.*\n  nesting, in 1 .* sample:1"
    ):
        write_labelled(corpus, tmp_path / "a.conll")
    assert not any(tmp_path.iterdir())
    write_labelled(corpus, tmp_path / "a.bmes", allow_loss="nesting,negation，relations,lines")
    expected = "肺 B-disease\n炎 E-disease\n\n未 O\n见 O\n腹 B-symptom\n泻 E-symptom\n\n"
    assert (tmp_path / "a.bmes").read_text("utf-8") == expected


@pytest.mark.parametrize(
    ("form", "document", "loss"),
    [
        ("doccano", documents("{腹泻|S-}")[0], "negation"),
        ("brat", documents("{猪瘟|D}\nR 猪瘟 | affects | 猪")[0], "relations"),
        ("brat", Document("猪", extra={"耳号": "0012"}), "fields"),
        ("label-studio", Document("猪", (Entity(0, 1, "animal", "猪", concept="猪"),)), "scores"),
        ("inline", Document("猪瘟病", (Entity(0, 2, "x", "猪瘟"), Entity(1, 3, "x", "瘟病"))), "crossing"),
    ],
)
def test_each_format_refuses_what_it_lacks(through, form, document, loss):
    with pytest.raises(VetnerError, match=f"--allow-loss {loss};"):
        through([document], form)
    assert spans(through([document], form, allow_loss=loss)[0]) == spans(document)[:1]


def test_a_relation_by_name_is_tied_to_the_nearest_mentions_that_are_not_negated(through):
    (document,) = through(documents("{咳|S}。。。。{咳|S-}{猪瘟|D}则{咳|S}\nR 猪瘟 | has_symptom | 咳"), "brat")
    assert [(r.head.start, r.tail.start) for r in document.relations] == [(6, 9)]


def test_inline_marks_are_written_as_the_corpus_has_them(tmp_path):
    marked = "疑似{猪丹毒|D?}，{{关节|B}肿大|S}\n{玉米|饲料}\nR 猪丹毒 | has_symptom | 关节肿大 / 高热"
    write_labelled(documents(marked), tmp_path / "a.txt", "inline")
    assert (tmp_path / "a.txt").read_text("utf-8") == f"# 0\n{marked}\n\n"


def test_brat_files_stay_in_a_new_folder_under_distinct_names(tmp_path):
    corpus = [Document(f"猪{n}", id=name) for n, name in enumerate(["../a", "A", "a", "con", None, "a"])]
    write_labelled([*corpus, Document("")], tmp_path / "out", "brat")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert sorted(d.text for d in read_labelled(tmp_path / "out")) == ["", *(d.text for d in corpus)]
    with pytest.raises(VetnerError, match="already there"):
        write_labelled(corpus, tmp_path / "out", "brat")


@pytest.mark.parametrize("form", ["brat", "conll"])
def test_a_label_with_a_blank_is_refused_where_blanks_part_the_columns(through, form):
    document = Document("肺", (Entity(0, 1, "body part", "肺"),))
    with pytest.raises(VetnerError, match="blank in 'body part'"):
        through([document], form)
    assert found(through([document], "inline")[0]) == [("肺", "body part")]
