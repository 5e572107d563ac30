"""Word documents, read from their XML: python-docx passes over text boxes, form fields and tracked insertions."""

from collections.abc import Iterator
from typing import BinaryIO
from xml.etree import ElementTree

from vetner.document import Document, Source
from vetner.errors import VetnerError, located
from vetner.files import damaged
from vetner.formats.archive import open_archive
from vetner.formats.options import ReadOptions

# Deleted text, a second copy for older programs, pinyin above characters, and tab stops.
_UNSEEN = {"del", "moveFrom", "Fallback", "rt", "pPr"}
_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_MOST_BYTES = 100_000_000  # as a tree, XML takes ten times its size


def read(stream: BinaryIO, name: str, options: ReadOptions) -> Iterator[Document]:
    with located(name), damaged("a Word document"):
        archive = open_archive(stream, min(options.unpacked_bytes, _MOST_BYTES))
        names = archive.namelist()
        parts = ["word/document.xml", *(part for part in ("word/footnotes.xml", "word/endnotes.xml") if part in names)]
        text = "\n".join(_text(ElementTree.fromstring(archive.read(part))).strip("\n") for part in parts).rstrip("\n")
        if not text.strip() and any(part.startswith("word/media/") for part in names):
            raise VetnerError("it holds pictures and no text. Save it as PDF, whose pages are read by OCR.")
    yield Document(text, id=name, origin=name, source=Source(name))


def _text(element: ElementTree.Element) -> str:
    """A line for each paragraph, and for each row of a table, with tabs between its cells."""
    tag = element.tag.rpartition("}")[2]
    if tag in _UNSEEN:
        return ""
    if tag == "t":
        return element.text or ""
    inner = "".join(map(_text, element))
    match tag:
        case "p":
            return inner + "\n"
        case "tc":
            return inner.rstrip("\n") + "\t"
        case "tr":
            return inner.rstrip("\t") + "\n"
        case "txbxContent":
            return "\n" + inner
    return _MARKS.get(tag, inner)
