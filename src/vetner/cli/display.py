"""Documents and scores, for people to read."""

from collections.abc import Iterable
from typing import TextIO
from zlib import crc32

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from vetner.document import Document
from vetner.evaluation import Report
from vetner.evaluation.relations import triples
from vetner.labels import LIVESTOCK_LABELS, RELATION_NAMES

_COLOURS = ("red", "dark_orange", "green", "magenta", "purple", "dodger_blue2", "dark_cyan", "dark_goldenrod")
_STYLES = {label.name: colour for label, colour in zip(LIVESTOCK_LABELS, _COLOURS, strict=True)}
_NAMES = {label.name: label.chinese for label in LIVESTOCK_LABELS}
# Control characters in a user's text must not reach the terminal, which would obey them.
_CONTROLS = {code: " " for code in (*range(0x20), *range(0x7F, 0xA0)) if code != ord("\n")}


def show_documents(documents: Iterable[Document], stream: TextIO) -> None:
    console = Console(file=stream)
    for document in documents:
        if document.id is not None:
            console.rule(_text(str(document.id)), style="dim")
        text = _text(document.text)
        table = _table("起止", "实体", "类型", "状态", "标准名", "置信度")
        covered = 0
        for entity in document.entities:
            style = _STYLES.get(entity.label) or _COLOURS[crc32(entity.label.encode()) % len(_COLOURS)]
            inner = entity.end <= covered
            covered = max(covered, entity.end)
            text.stylize(
                "underline" if inner else f"{'strike' if entity.negated else 'bold'} {style}", entity.start, entity.end
            )
            table.add_row(
                f"{entity.start}-{entity.end}",
                _text("└ " * inner + entity.text, style),
                _text(_NAMES.get(entity.label, entity.label)),
                "否定" if entity.negated else "待定" if entity.hypothetical else "",
                _text(entity.concept or ""),
                f"{entity.score:.2f}",
            )
        console.print(text, soft_wrap=True)
        console.print(table if document.entities else "（未发现实体）")
        if document.relations:
            table = _table("疾病", "关系", "实体")
            for head, relation, tail in sorted(triples(document)):
                table.add_row(_text(head), RELATION_NAMES[relation], _text(tail))
            console.print(table)


def show_report(report: Report) -> None:
    heading, *rows = report.rows()
    table = _table(*heading)
    for column in table.columns[1:]:
        column.justify = "right"
    for row in rows:
        table.add_row(*map(_text, row))
    console = Console(highlight=False)
    console.print(table)
    console.print("Errors: " + ", ".join(f"{count} {kind}" for kind, count in report.errors.items()))


def _table(*headings: str) -> Table:
    return Table(*(Column(heading, overflow="fold") for heading in headings), box=box.SIMPLE_HEAD)


def _text(content: str, style: str = "") -> Text:
    return Text(content.translate(_CONTROLS), style)
