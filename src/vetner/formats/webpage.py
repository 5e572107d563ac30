"""The main text of a web page, without its menus and scripts."""

import re
from collections.abc import Iterator
from typing import BinaryIO

import trafilatura

from vetner.document import Document, Source
from vetner.errors import VetnerError, located
from vetner.files import check_size, decode
from vetner.formats.options import ReadOptions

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
        text = trafilatura.extract(page, favor_recall=True)
        if not text:
            raise VetnerError("this page has no text, or a script draws it. Print it to PDF from a browser.")
    yield Document(text, id=name, origin=name, source=Source(name))
