import csv
import io
import logging
from datetime import date, datetime

import openpyxl
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from vetner import Source, VetnerError
from vetner.formats import ReadOptions, jsonl, read_stream

CLEAN = "耳号,症状,用药\n0012,发热，咳嗽,青霉素\n0013,未见腹泻,\n"
RECORDS = [("0012", "发热，咳嗽\n青霉素"), ("0013", "未见腹泻")]


def read(content, name="a.csv", **options):
    data = content.encode() if isinstance(content, str) else content
    return list(read_stream(io.BytesIO(data), name, ReadOptions(**options)))


def records(documents):
    return [(document.extra["耳号"], document.text) for document in documents]


def saved(book):
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


@pytest.mark.parametrize("columns", [(), ("症状", " 用藥")])
@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "gbk", "utf-16")),
        *(CLEAN.replace(",", separator) for separator in ";\t|；"),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n,,\n", ",,\n")),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "病例记录\n" + CLEAN,
        "一场2026年治疗记录,,\n单位：一场,,填表人：张三\n\n" + CLEAN,
        CLEAN.replace("耳号,症状,用药", "耳号,诊疗情况,\n,症状,用药"),
        CLEAN.replace("0013", "耳号,症状,用药\n0013"),
    ],
)
def test_a_csv_file_reads_the_same_however_it_was_saved(content, columns):
    assert records(read(content, columns=columns)) == RECORDS


def test_a_record_knows_its_row_and_columns_and_keeps_them_in_json_lines():
    _, document = read('标题\n耳号,症状,text\n1,"发热\n咳嗽",\n2,腹泻,脱水\n')
    assert document.source == Source("a.csv", None, 4, None, {"症状": (0, 2), "text_column": (3, 5)})
    (again,) = jsonl.read(jsonl.write(document), "out")
    assert (again, again.source) == (document, document.source)


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("病猪发热，不吃食。\n仔猪腹泻\n", ["病猪发热，不吃食。", "仔猪腹泻"]),
        ("发热\n腹泻\n", ["发热", "腹泻"]),
        ("text\n发热,咳嗽\n腹泻,脱水\n", ["发热,咳嗽", "腹泻,脱水"]),
        ("病例记录\n症状\n发热\n", ["发热"]),
        ("1,病猪发热，不吃食\n2,对症治疗\n", ["病猪发热，不吃食", "对症治疗"]),
        ("序,甲,乙\n1,一场,病猪发热，不吃食\n", ["病猪发热，不吃食"]),
        ("诊断日期,养殖场地址,初步诊断\n2026-01-02,河南省周口市某某县某某镇,猪瘟\n", ["猪瘟"]),
        ('耳号,症状\n1,"猪瘟"疑似\n2,发热\n', ["猪瘟疑似", "发热"]),
        ("病猪,产后用药,发病头数,诊断\n母猪,青霉素,3,乳房炎\n", ["青霉素\n乳房炎"]),
        ("", []),
    ],
)
def test_the_text_is_found_with_unusual_headings_or_none(content, texts):
    assert [document.text for document in read(content)] == texts


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("序,甲,乙\n1,发热，咳嗽,隔离，消毒\n", r"not clear.*序 \(1\), 甲 \(发热，咳嗽\), 乙.*--column 甲 --column 乙"),
        ("症状,其他\n发热,隔离，消毒\n", "not clear.*--column 症状 --column 其他"),
        ("耳号,症状\n1,发热\n2,腹泻,脱水\n", "a.csv:3: this row has 3 cells"),
        ('耳号,症状\n1,"发热\n2,腹泻\n', "a.csv:2: a quotation mark"),
    ],
)
def test_an_ambiguous_table_is_refused_with_its_cause(content, message):
    with pytest.raises(VetnerError, match=message):
        read(content)


@given(st.lists(st.text('猪瘟，,;\t"\n🐷=0 ', min_size=1), min_size=1), st.sampled_from(",;\t"))
def test_any_cells_survive_csv(texts, separator):
    stream = io.StringIO()
    rows = [["耳号", "症状"], *(["0012", text] for text in texts)]
    csv.writer(stream, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(rows)
    assert records(read(stream.getvalue().encode("gb18030"))) == [("0012", text) for text in texts]


CELLS = [
    (12, "0000", "0012"),
    ("0012", "@", "0012"),
    (12, '"A"\\-000', "A-012"),
    (115010100000012, "0", 115010100000012),
    (12, "General", 12),
    (39.456, "0.0", 39.456),
    (0.15, "0%", "15%"),
    (date(2026, 1, 2), 'yyyy"年"m"月"d"日"', "2026-01-02"),
    (datetime(2026, 1, 2, 8, 30), "yyyy-mm-dd hh:mm", "2026-01-02 08:30:00"),
    (True, "General", True),
]


def test_cells_keep_their_form_in_both_kinds_of_workbook():
    new, old = workbook(病例=[["耳号", "症状"]]), xlwt.Workbook()
    sheet = old.add_sheet("病例")
    sheet.write(0, 0, "耳号")
    sheet.write(0, 1, "症状")
    for row, (value, code, _) in enumerate(CELLS, 1):
        new.active.append([value, "发热"])
        new.active.cell(row + 1, 1).number_format = code
        sheet.write(row, 0, value, xlwt.easyxf(num_format_str=code))
        sheet.write(row, 1, "发热")
    for book, name in ((new, "a.xlsx"), (old, "a.xls"), (new, "misnamed.xls")):
        assert records(read(saved(book), name)) == [(shown, "发热") for *_, shown in CELLS]


def test_merged_cells_count_for_each_row_that_has_something_of_its_own():
    rows = [["治疗记录"], [], [None, "耳号", "症状", "诊断"], [None, "1", "发热", "猪瘟"], [None, None, "腹泻"]]
    book = workbook(一月=[*rows, [None, "2", "咳嗽"], [], [None, "3", "=发热"]])
    for cells in ("A1:D1", "B4:B5", "D4:D5", "B6:B7", "C6:C7"):
        book.active.merge_cells(cells)
    documents = read(saved(book), "a.xlsx")
    assert records(documents) == [("1", "发热\n猪瘟"), ("1", "腹泻\n猪瘟"), ("2", "咳嗽"), ("3", "=发热")]
    assert [document.id for document in documents] == [f"a.xlsx:一月:{row}" for row in (4, 5, 6, 8)]


def test_sheets_are_all_read_unless_chosen_and_none_is_passed_over_silently(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("vetner"), "propagate", True)
    book = workbook(
        填表说明=[["每头猪一行，如猪瘟。"]],
        一月=[["症状"], ["发热"]],
        二月=[["耳号", "诊断"], [1, "猪瘟"]],
        旧=[["症状"], ["咳嗽"]],
        空=[],
    )
    book["旧"].sheet_state = "hidden"
    data = saved(book)
    assert [document.text for document in read(data, "a.xlsx")] == ["发热", "猪瘟"]
    assert "填表说明: not read" in caplog.text and "--sheet: 旧" in caplog.text
    assert [document.text for document in read(data, "a.xlsx", sheets=["旧"])] == ["咳嗽"]
    with pytest.raises(VetnerError, match=r"no sheet 三月. Choose among 填表说明, 一月"):
        read(data, "a.xlsx", sheets=["三月"])


def test_workbooks_past_a_limit_or_damaged_are_refused():
    book = workbook(一月=[["症状"], ["发热"]])
    with pytest.raises(VetnerError, match=r"a\.xlsx: it unpacks to"):
        read(saved(book), "a.xlsx", unpacked_bytes=1000)
    with pytest.raises(VetnerError, match=r"a\.xlsx: this is not a workbook"):
        read(saved(book)[:-200], "a.xlsx")
    book.active["XFD1048576"] = "x"
    with pytest.raises(VetnerError, match="row 1,048,576 and column XFD"):
        read(saved(book), "a.xlsx")


def test_what_only_looks_like_xls_is_read_or_named():
    assert records(read(CLEAN.replace(",", "\t").encode("gbk"), "a.xls")) == RECORDS
    with pytest.raises(VetnerError, match="web page"):
        read("<table><tr><td>发热", "a.xls")


def test_columns_choose_the_fields_of_json_lines_and_make_a_pipe_a_table():
    lines = (
        '{"耳号": "0012", "症状": "发热，咳嗽", "用药": "青霉素"}\n{"耳号": "0013", "症状": "未见腹泻", "用药": null}'
    )
    for content, name in ((lines, "a.jsonl"), (CLEAN, "stdin")):
        assert records(read(content, name, columns=["症状", "用药"])) == RECORDS
    with pytest.raises(VetnerError, match="no record has the field 诊断"):
        read(lines, "a.jsonl", columns=["症状", "诊断"])
