"""The main text of a web page, without its menus and scripts."""

import re
import warnings
from collections.abc import Iterator
from typing import BinaryIO

from lxml import etree

from vetner.document import Document, Source
from vetner.errors import VetnerError, located
from vetner.files import check_size, decode
from vetner.formats.options import ReadOptions

with warnings.catch_warnings(action="ignore"):  # it warns about proxies, and nothing is fetched here
    import trafilatura

_MOST_BYTES = 20_000_000
_WRAP = re.compile("(?<=[\u3400-\u9fff])[ \t]*[\r\n]\\s*(?=[\u3400-\u9fff])")


def read(stream: BinaryIO, name: str, options: ReadOptions) -> Iterator[Document]:
    with located(name):
        check_size(stream.seek(0, 2), _MOST_BYTES)
        stream.seek(0)
        page = decode(stream.read())
        if not re.search("<pre|<textarea", page, re.IGNORECASE):
            page = _WRAP.sub("", page)  # where the source wraps, a space would cut a name in two
        if not re.search("<html", page, re.IGNORECASE):
            page = f"<html><body>{page}</body></html>"
        text = _main_text(page)
        if not text:
            raise VetnerError("this page has no text, or a script draws it. Print it to PDF from a browser.")
    yield Document(text, id=name, origin=name, source=Source(name))


def _main_text(page: str) -> str | None:
    if (tree := trafilatura.load_html(page)) is None:
        return None
    # On a short page, trafilatura falls back on all the text, with a line break at every tag.
    etree.strip_elements(tree, "nav", "footer", with_tail=False)
    etree.strip_tags(tree, "span", "font", "b", "i", "u", "em", "strong", "sub", "sup", "mark", "small")
    for paragraph in tree.findall(".//p"):
        if 2 * sum(len(link.text_content()) for link in paragraph.iter("a")) < len(paragraph.text_content()):
            etree.strip_tags(paragraph, "a")
    # A copy, in which the pieces of text on both sides of a stripped tag are one.
    return trafilatura.extract(etree.tostring(tree, encoding="unicode", method="html"), favor_recall=True)
