"""Scans and photographs, read by RapidOCR. Its models come in its wheel, so nothing is downloaded."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vetner.document import Document
from vetner.errors import VetnerError, located
from vetner.files import damaged
from vetner.formats import layout
from vetner.formats.layout import Line
from vetner.formats.options import ReadOptions

LONGER_SIDE = 2000  # in pixels: RapidOCR shrinks anything larger
_MOST_PIXELS = 80_000_000


class _Box(NamedTuple):
    text: str
    left: float
    right: float
    middle: float
    size: float


def read(stream: BinaryIO, name: str, options: ReadOptions) -> Iterator[Document]:
    with located(name):
        _engine(options.threads)
        with damaged("a picture"):
            pages = [lines(picture, options.threads) for picture in _pictures(stream)]
        if not any(pages):
            raise VetnerError("no text was found in this picture. Take it again, upright and more sharply.")
    return layout.documents(pages, name)


def lines(picture: NDArray[np.uint8], threads: int | None) -> list[Line]:
    """The lines of a picture in BGR, in reading order."""
    height, width = picture.shape[:2]
    # A long screenshot is read at full width, not shrunk until its height fits.
    found = _engine(threads, LONGER_SIDE * min(max(1, height // width), 8))(picture)
    boxes = [
        _Box(text.strip(), box[:, 0].min(), box[:, 0].max(), box[:, 1].mean(), np.hypot(*(box[3] - box[0])))
        for text, box in zip(found.txts or (), found.boxes if found.txts else (), strict=True)
        if text.strip()
    ]
    return [line for block in _blocks(boxes) for line in _rows(block)]


@cache
def _engine(threads: int | None, longer_side: int = LONGER_SIDE) -> Any:
    try:
        from rapidocr import RapidOCR
    except ImportError:
        raise VetnerError(
            'a scan or a picture needs the ocr extra. In vetner\'s source folder, run: pip install ".[ocr]"'
        ) from None
    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.max_side_len": longer_side,
            "EngineConfig.onnxruntime.intra_op_num_threads": threads or -1,
        }
    )


def _pictures(stream: BinaryIO) -> Iterator[NDArray[np.uint8]]:
    from PIL import Image, ImageOps, ImageSequence

    with Image.open(stream) as image:
        for frame in ImageSequence.Iterator(image) if image.format == "TIFF" else [image]:
            if frame.width * frame.height > _MOST_PIXELS:
                raise VetnerError(f"it has more than {_MOST_PIXELS:,} pixels, which is the limit. Make it smaller.")
            upright = ImageOps.exif_transpose(frame).convert("RGBA")
            paper = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)
            yield np.ascontiguousarray(np.asarray(paper)[:, :, 2::-1])


def _blocks(boxes: list[_Box]) -> list[list[_Box]]:
    """Split a page of two columns into what is read in turn: left, right, and whatever runs across both."""
    if not boxes:
        return []
    centre = (min(box.left for box in boxes) + max(box.right for box in boxes)) / 2
    span = max(box.right for box in boxes) - centre
    sides = [-1 if box.right < centre + box.size else 1 if box.left > centre - box.size else 0 for box in boxes]
    # The cells of a table also lie on both sides, but seldom fill them.
    wide = [side for box, side in zip(boxes, sides, strict=True) if box.right - box.left > 0.75 * span]
    if min(wide.count(-1), wide.count(1)) < 3:
        return [boxes]
    blocks: list[list[_Box]] = [[], []]
    for box, side in sorted(zip(boxes, sides, strict=True), key=lambda pair: pair[0].middle):
        if side:
            blocks[-1 if side > 0 else -2].append(box)
        else:
            blocks += [box], [], []
    return blocks


def _rows(boxes: list[_Box]) -> Iterator[Line]:
    rows: list[list[_Box]] = []
    for box in sorted(boxes, key=lambda box: box.middle):
        if rows and box.middle - rows[-1][0].middle < box.size / 2:
            rows[-1].append(box)
        else:
            rows.append([box])
    for row in rows:
        row.sort(key=lambda box: box.left)
        text = row[0].text
        for before, box in pairwise(row):
            text += "\t" * bool(box.left - before.right > box.size / 2) + box.text
        yield Line(text, float(row[-1].right), float(max(box.size for box in row)) or 1)
