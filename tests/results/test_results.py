import csv
import io
from dataclasses import replace
from html.parser import HTMLParser

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import documents

from vetner import Document, Entity, results
from vetner.formats import ReadOptions, read_stream
from vetner.results import xlsx
from vetner.results.counts import count

RECORDS = [
    replace(document, id=None, extra={"耳号": tag, "体温": 39.5})
    for tag, document in zip(
        ["0012", "0013", "0014"],
        documents("{腹泻|S}，{腹泻|S}，排除{{大肠杆菌|P}病|D-}", "未见{腹泻|S-}，疑似{猪瘟|D?}", "正常"),
        strict=True,
    )
]


def written(documents, form, rows="records"):
    results.write(documents, stream := io.BytesIO(), form, rows)
    return stream.getvalue()


def sheets(documents, rows="records"):
    book = openpyxl.load_workbook(io.BytesIO(written(documents, "xlsx", rows)))
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    return {sheet.title: list(sheet.values) for sheet in book}


def test_a_workbook_keeps_statuses_apart_and_counts_records():
    book = sheets(RECORDS)
    assert book["记录"] == [
        ("耳号", "体温", "文本", "症状", "疾病（否定）", "症状（否定）", "病原（否定）", "疾病（待定）"),
        ("0012", 39.5, "腹泻，腹泻，排除大肠杆菌病", "腹泻", "大肠杆菌病", None, "大肠杆菌", None),
        ("0013", 39.5, "未见腹泻，疑似猪瘟", None, None, "腹泻", None, "猪瘟"),
        ("0014", 39.5, "正常", None, None, None, None, None),
    ]
    assert ("症状", "腹泻", 1, 1, 0, 3, 0.3333, "腹泻") in book["统计"]


def test_spellings_are_counted_under_their_concept():
    found = [Document(text, (Entity(0, 2, "symptom", text, concept="腹泻"),)) for text in ("腹泻", "拉稀", "拉稀")]
    assert [(c.concept, c.present, c.spellings) for c in count(found)] == [("腹泻", 3, ["拉稀", "腹泻"])]


def test_csv_has_a_bom_and_a_row_for_each_entity():
    content = written(RECORDS, "csv", "entities").decode()
    rows = list(csv.DictReader(io.StringIO(content.removeprefix("\ufeff"))))
    assert content[0] == "\ufeff"
    assert [(row["耳号"], row["实体"], row["状态"]) for row in rows[3:]] == [
        ("0012", "大肠杆菌", "否定"),
        ("0013", "腹泻", "否定"),
        ("0013", "猪瘟", "待定"),
        ("0014", "", ""),
    ]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "<r><t>x</t></r>", "{=1}", "http://a.b"])
def test_text_never_becomes_a_formula(text):
    document = Document(text, extra={text: "-1.5"})
    assert sheets([document])["记录"] == [(text, "文本"), ("-1.5", text)]
    guarded = "'" * (text.strip()[0] in "=+-@") + text
    assert list(csv.reader(io.StringIO(written([document], "csv").decode("utf-8-sig")))) == [
        [guarded, "文本"],
        ["-1.5", guarded],
    ]


def test_nothing_is_cut_at_excels_limits(monkeypatch):
    text = "猪🐷" * 30_000
    assert "".join(sheets([Document(text)])["记录"][1]) == text
    monkeypatch.setattr(xlsx, "_MOST_ROWS", 301)
    book = sheets([Document(str(number)) for number in range(601)])
    assert [row[0] for name in ("记录", "记录2", "记录3") for row in book[name][1:]] == list(map(str, range(601)))


@given(st.lists(st.sampled_from(["猪", "🐷", " ", "\r", "\n", "\x01", "_x0041_", "&lt;", "<", "]]>"])).map("".join))
def test_any_text_and_typed_cells_come_back_from_a_workbook(text):
    cells = {"耳号": "0012", "日期": "2026-01-02", "体温": 39.5, "死亡": True}
    (again,) = read_stream(
        io.BytesIO(written([Document(f"猪{text}", extra=cells)], "xlsx")), "a.xlsx", ReadOptions(["文本"], ["记录"])
    )
    assert again.extra == cells | {"文本": f"猪{text}"}


class Page(HTMLParser):
    """The tags of a report, and the text and marks of its one article."""

    def __init__(self, content):
        super().__init__()
        self.tags, self.text, self.open, self.marks = [], "", [], []
        self.feed(content)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        if tag == "p":
            self.text, self.marks = "", []
        elif tag == "mark":
            self.open.append(len(self.text))

    def handle_endtag(self, tag):
        if tag == "mark":
            self.marks.append((self.open.pop(), len(self.text)))

    def handle_data(self, data):
        self.text += data


@given(st.lists(st.sampled_from(["猪", "🐷", "<script>", "&amp;", '"', "</mark>"]), min_size=4).map("".join), st.data())
def test_the_report_shows_any_text_as_text_with_nested_marks(text, data):
    a, b, c, d = sorted(data.draw(st.lists(st.integers(0, len(text)), min_size=4, max_size=4, unique=True)))
    spans = [(a, c), (a, b), (b, c), (c, d)]
    entities = tuple(Entity(start, end, text, text[start:end]) for start, end in spans)
    page = Page(written([Document(text, entities, id=text, extra={text: text})], "html").decode())
    assert (page.text.rstrip("\n"), sorted(page.marks)) == (text, sorted(spans))
    assert "script" not in page.tags


@pytest.mark.parametrize("form", list(results.Format))
def test_odd_values_and_no_records_can_be_written(form):
    odd = Document("猪\ud83d\x00", extra={"a": [1, {"b": None}], "c": float("nan"), "d": 10**30})
    assert len(written([odd], form)) > len(written([], form))
