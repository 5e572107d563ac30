"""PDF, page by page. A page whose text cannot be copied is read by OCR."""

import re
from collections.abc import Iterator
from contextlib import closing
from threading import Lock
from typing import BinaryIO
from unicodedata import normalize

import pypdfium2 as pdfium
from pypdfium2 import raw

from vetner.document import Document
from vetner.errors import VetnerError, located
from vetner.files import damaged
from vetner.formats import layout, ocr
from vetner.formats.layout import Line
from vetner.formats.options import ReadOptions

_PDFIUM = Lock()  # it must never run in two threads at once, even on different files
_MOST_PAGES = 10_000
_STAMP_CHARACTERS = 60  # a scan may carry this much real text: a page number, or the scanner's mark
_GARBLED = re.compile("[\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")


def read(stream: BinaryIO, name: str, options: ReadOptions) -> Iterator[Document]:
    return layout.documents(_pages(stream, name, options), name)


def _pages(stream: BinaryIO, name: str, options: ReadOptions) -> Iterator[list[Line]]:
    with located(name), damaged("a PDF"), _PDFIUM:
        pdf = pdfium.PdfDocument(stream)
        count = len(pdf)
    try:
        if count > _MOST_PAGES:
            raise VetnerError(f"{name}: it has {count:,} pages, and the limit is {_MOST_PAGES:,}. Split it.")
        found = False
        for index in range(count):
            with located(f"{name}, page {index + 1}"), damaged("a PDF"):
                with _PDFIUM, closing(pdf[index]) as page:
                    lines, picture = _lines(page.get_textpage()), None
                    if _needs_ocr(page, "".join(line.text for line in lines)):
                        bitmap = page.render(scale=ocr.LONGER_SIDE / max(page.get_size()))
                        picture = bitmap.to_numpy().copy()
                        bitmap.close()
                if picture is not None:
                    lines = ocr.lines(picture, options.threads)
            found = found or bool(lines)
            yield lines
        if not found:
            raise VetnerError(f"{name}: no text was found on its pages. If it is a scan, scan it again more sharply.")
    finally:
        with _PDFIUM:
            pdf.close()


def _needs_ocr(page: pdfium.PdfPage, text: str) -> bool:
    if not text:
        return next(page.get_objects(), None) is not None
    if len(text) > _STAMP_CHARACTERS:
        return 3 * len(_GARBLED.findall(text)) > len(text)
    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return 3 * covered > page.get_width() * page.get_height() or 3 * len(_GARBLED.findall(text)) > len(text)


def _lines(page: pdfium.PdfTextPage) -> list[Line]:
    # One character for each index, which `get_text_range` does not promise.
    text = "".join([chr(raw.FPDFText_GetUnicode(page.raw, index)) for index in range(page.count_chars())])
    lines = []
    for line in re.finditer(r"[^\r\n]+", text):
        pieces: list[str] = []
        right = size = 0.0
        for word in re.finditer(r"\S+", line[0]):
            left, bottom, end, top = page.get_charbox(line.start() + word.start(), loose=True)
            size = max(size, top - bottom, end - left)
            if pieces:
                # Justified Chinese is spaced out, and PDFium takes the gaps for spaces.
                is_spacing = left - right < size / 2 and not (pieces[-1][-1].isascii() or word[0][0].isascii())
                pieces.append("" if is_spacing else "\t" if left - right > 1.5 * size else " ")
            pieces.append(word[0])
            right = page.get_charbox(line.start() + word.end() - 1, loose=True)[2]
        if pieces:
            joined = "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            lines.append(Line(_ideographs(joined), right, size or 1))
    return lines


def _ideographs(text: str) -> str:
    """Many fonts map 牛 and 羊 to the radicals that look the same."""
    return re.sub("[\u2f00-\u2fd5]", lambda match: normalize("NFKC", match[0]), text).translate(_SIMPLIFIED_RADICALS)


_SIMPLIFIED_RADICALS = str.maketrans(
    "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳", "民西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟"
)
