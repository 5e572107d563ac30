"""Word, HTML, PDF, scans and folders."""

import io
import sys

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image, ImageDraw, ImageFont
from pylopdf_fonts_zh_cn import sans_path
from samples import ROOT, found

from vetner import VetnerError
from vetner.formats import jsonl, ocr, read_stream, read_texts

ARTICLE = (ROOT / "examples" / "swine-erysipelas.txt").read_text("utf-8")


def texts(data, name):
    return [document.text for document in read_stream(io.BytesIO(data), name)]


def pdf(*pages):
    """Each page is a list of lines, set in a font that readers have built in."""
    font = (
        "<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font/Subtype"
        "/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>"
        "/FontDescriptor<</FontName/STSong-Light/Flags 6/Ascent 880/Descent -120>>>>]>>"
    )
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for lines in pages:
        drawn = "".join(
            f"BT/F 12 Tf 50 {800 - 20 * row} Td<{line.encode('utf-16-be').hex()}>Tj ET\n"
            for row, line in enumerate(lines)
        )
        objects += (
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F{font}>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(drawn)}>>stream\n{drawn}endstream",
        )
    body = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def wrapped(text, width):
    return [line[start : start + width] for line in text.splitlines() for start in range(0, len(line), width)]


def scan(text, form):
    font = ImageFont.truetype(sans_path(), 26)
    image = Image.new("L", (900, 60 + 42 * len(lines := wrapped(text, 30))), "white")
    for row, line in enumerate(lines):
        ImageDraw.Draw(image).text((50, 30 + 42 * row), line, font=font)
    image.save(stream := io.BytesIO(), form)
    return stream.getvalue()


def test_word_keeps_tables_and_tracked_insertions_in_order():
    document = docx.Document()
    paragraph = document.add_paragraph("病猪")
    for change in (
        "<w:del {}><w:r><w:delText>不</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>发热</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "用药"
    table.cell(1, 0).text, table.cell(1, 1).text = "猪丹毒", "青霉素"
    document.add_paragraph("隔离")
    document.save(stream := io.BytesIO())
    assert texts(stream.getvalue(), "a.DOCX") == ["病猪发热\n用药\n猪丹毒\t青霉素\n隔离"]


def test_a_web_page_gives_its_main_text():
    paragraphs = "".join(
        f"<p>{line.replace('猪丹毒', '猪<b>丹</b>毒').replace('青霉', '青\n  霉')}</p>" for line in ARTICLE.split()
    )
    page = f'<html><nav><a href="/">首页</a></nav><script>var 猪瘟</script><article>{paragraphs}</article></html>'
    assert texts(page.encode("gbk"), "a.html") == ["\n".join(ARTICLE.split())]
    short = '<nav><a href="/">猪瘟</a></nav><article><p>病猪<a href="x">发</a>热，用<span>青</span>霉素。</p></article>'
    assert texts(short.encode(), "a.htm") == ["病猪发热，用青霉素。"]


@pytest.mark.parametrize("width", [17, 24, 31])
def test_wrapped_pdf_lines_are_joined_again(width, extractor):
    (text,) = texts(pdf(["猪丹毒", *wrapped(ARTICLE, width)]), "a.pdf")
    assert found(extractor(text)) == found(extractor("猪丹毒\n" + ARTICLE))


def test_a_sentence_that_runs_over_a_page_stays_whole_past_the_head_and_foot():
    pages = ["防治手册", "这一群仔猪经过检查以后确诊为猪丹", "- 1 -"], ["防治手册", "毒。用青霉素。", "- 2 -"], []
    first, second = read_stream(io.BytesIO(pdf(*pages)), "a.pdf")
    assert (first.text, first.source.page) == ("防治手册\n这一群仔猪经过检查以后确诊为猪丹毒。\n- 1 -", 1)
    assert (second.text, second.source.page) == ("防治手册\n用青霉素。\n- 2 -", 2)


@pytest.mark.parametrize("form", ["png", "pdf"])
def test_a_scan_gives_the_entities_of_its_text(form, extractor):
    (text,) = texts(scan(ARTICLE, form), f"a.{form}")
    wanted, read = set(found(extractor(ARTICLE))), set(found(extractor(text)))
    assert len(wanted & read) >= 0.9 * len(wanted) > 10


def test_a_scan_without_the_extra_is_an_error(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    ocr._engine.cache_clear()
    with pytest.raises(VetnerError, match=r'a\.pdf, page 1: .*pip install "\.\[ocr\]"'):
        texts(scan("病猪发热", "pdf"), "a.pdf")


@pytest.mark.parametrize("suffix", ["docx", "xlsx", "xls", "pdf", "png", "doc", "csv", "html", "bin"])
def test_a_damaged_file_is_named(suffix):
    with pytest.raises(VetnerError, match=rf"^a\.{suffix}: "):
        texts(b"\xd0\xcf\x11\xe0\x00\x00\xff", f"a.{suffix}")


def test_a_folder_is_read_without_its_clutter(tmp_path):
    for name in ("b.md", "a.htm", "a_files/x.js", "~$c.xlsx", "Thumbs.db", ".git/d.txt", "sub/e.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("病猪发热", "utf-8")
    assert [d.source.file for d in read_texts(tmp_path)] == [str(tmp_path / n) for n in ("a.htm", "b.md", "sub/e.txt")]


@pytest.mark.parametrize("encoding", ["gbk", "utf-8-sig", "utf-16"])
def test_a_long_file_whose_chinese_comes_late_is_decoded(encoding):
    lines = f'{{"text": "{"a" * 600_000}"}}\r\n' * 3 + '{"text": "病猪发热"}'
    assert texts(lines.encode(encoding), "a.jsonl")[-1] == "病猪发热"


def test_a_records_own_source_field_is_kept():
    (document,) = read_stream(io.BytesIO(b'{"text": "", "source": "web"}'), "a.jsonl")
    assert jsonl.write(document).endswith('"source": "web", "vetner_source": {"file": "a.jsonl", "row": 1}}')
