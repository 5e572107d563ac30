"""A report in one HTML file: the counts, then each text with its entities marked. It runs and loads nothing."""

from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files
from itertools import groupby
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import BinaryIO

from vetner.document import Document
from vetner.results.counts import HYPOTHETICAL, NEGATED, PRESENT, Count, Counts, Finding, label_rank

_CLASSES = {PRESENT: "", NEGATED: " no", HYPOTHETICAL: " maybe"}
_SHOWN = 8  # concepts of each label, before the rest are folded away
_HEAD = """<!doctype html>
<html lang="zh-CN"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>vetner 识别报告</title><style>{style}</style></head><body>
<h1>识别报告</h1><p class="note">共 {records:,} 条记录。结果由模型自动识别，可能有误，不能代替诊断。</p>
<h2>统计</h2><p class="note">数字是记录数：同一条记录多次提到，只算一次。点名称可跳到首次出现的记录。</p>
<div class="counts">{counts}</div>
<h2>原文</h2><p class="legend">{legend}</p>
"""


def write_page(documents: Iterable[Document], stream: BinaryIO) -> None:
    counts = Counts()
    first: dict[tuple[str, str], int] = {}
    with TemporaryFile() as body:
        for number, document in enumerate(documents, 1):
            found = counts.add(document)
            for _, label, concept, _ in found:
                first.setdefault((label, concept), number)
            body.write(_article(document, found, number).encode(errors="replace"))
        groups = {label: list(group) for label, group in groupby(counts, lambda count: count.label)}
        legend = [f'<mark class="l{label_rank(label)}">{escape(label)}</mark>' for label in groups]
        legend += [
            '<mark class="no">否定</mark>未见、排除、禁用',
            '<mark class="maybe">待定</mark>疑似、询问、预防',
        ]
        head = _HEAD.format(
            style="".join((files("vetner.results") / name).read_text("utf-8") for name in ("page.css", "marks.css")),
            records=counts.records,
            counts="".join(_card(label, group, first) for label, group in groups.items()),
            legend=" ".join(legend),
        )
        stream.write(head.encode(errors="replace"))
        body.seek(0)
        copyfileobj(body, stream)
        stream.write(b"</body></html>\n")


def _card(label: str, counts: list[Count], first: dict[tuple[str, str], int]) -> str:
    rows = [
        f'<tr><td><a href="#r{first[label, count.concept]}">{escape(count.concept)}</a></td>'
        + "".join(f"<td>{number or ''}</td>" for number in (count.present, count.negated, count.hypothetical))
        + "</tr>"
        for count in counts
    ]
    rest = rows[_SHOWN:]
    return (
        f'<section class="l{label_rank(label)}"><table><tr><th>{escape(label)}</th><th>{PRESENT}</th><th>{NEGATED}</th>'
        f"<th>{HYPOTHETICAL}</th></tr>{''.join(rows[:_SHOWN])}</table>"
        + f"<details><summary>其余 {len(rest):,} 项</summary><table>{''.join(rest)}</table></details>" * bool(rest)
        + "</section>"
    )


def _article(document: Document, found: list[Finding], number: int) -> str:
    source = document.source
    columns = (source and source.columns) or {}
    notes = [] if document.id in (None, document.origin) or "id" in document.extra else [str(document.id)]
    if source:
        place = source.file, source.sheet, source.row and f"第 {source.row} 行", source.page and f"第 {source.page} 页"
        notes.append(" ".join(map(str, filter(None, place))))
    notes += [
        f"{name}：{value}" for name, value in document.extra.items() if name not in columns and value not in ("", None)
    ]
    parts = [
        f"<dt>{escape(name)}</dt><dd>{''.join(_marked(document.text, found, *span))}</dd>"
        for name, span in columns.items()
    ]
    text = (
        f"<dl>{''.join(parts)}</dl>"
        if parts
        else f"<p>{''.join(_marked(document.text, found, 0, len(document.text)))}</p>"
    )
    header = "".join(f"<span>{escape(note)}</span>" for note in notes)
    return f'<article id="r{number}"><header>{header}</header>{text}</article>\n'


def _marked(text: str, found: list[Finding], start: int, end: int) -> Iterator[str]:
    ends = [end]  # of the text, and of each mark that is open
    position = start

    def advance(stop: int) -> Iterator[str]:
        nonlocal position
        while len(ends) > 1 and ends[-1] <= stop:
            yield escape(text[position : ends[-1]]) + "</mark>"
            position = ends.pop()
        yield escape(text[position:stop])
        position = stop

    for entity, label, concept, status in found:
        if start <= entity.start < end:
            yield from advance(entity.start)
            title = f"{label}：{concept}" + f"（{status}）" * (status != PRESENT)
            yield f'<mark class="l{label_rank(label)}{_CLASSES[status]}" title="{escape(title)}">'
            ends.append(min(entity.end, ends[-1]))
    yield from advance(end)
