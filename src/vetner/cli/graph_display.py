"""The graph's look-ups, for people to read."""

import os
from collections.abc import Mapping
from itertools import groupby
from pathlib import Path

from rich.console import Console
from rich.text import Text

from vetner.cli.display import _table, _text
from vetner.graph import Entry, Evidence, Matches, Source
from vetner.labels import RELATION_NAMES, STANDARD_LABELS

_CONTEXT = 18


def show_sources(sources: list[Source]) -> None:
    table = _table("来源", "文档数", "证据数")
    for source in sources:
        table.add_row(_text(source.name), f"{source.documents:,}", f"{source.evidence:,}")
    Console().print(table)


def show_entries(entries: list[Entry], quotes: Mapping[int, list[Evidence]]) -> None:
    console = Console(highlight=False, soft_wrap=True)
    for entry in entries:
        node = entry.node
        console.rule(_text(f"{node.name}（{STANDARD_LABELS[node.label].chinese}）", "bold"))
        if entry.aliases:
            console.print(_text("别名：" + "、".join(entry.aliases)))
        for relation, group in groupby(entry.edges, lambda edge: edge.relation):
            edges, total = list(group), entry.totals[relation]
            heading = RELATION_NAMES[relation] if node.label == "disease" else "相关疾病"
            more = f"，列出前 {len(edges)} 条；--limit 0 列出全部" * (len(edges) < total)
            console.print(_text(f"\n{heading}（共 {total} 条{more}）", "bold"))
            for edge in edges:
                other = edge.tail if edge.head == node else edge.head
                console.print(_text(f"  {other.name}  {edge.documents} 篇"))
                for quote in quotes.get(edge.id) or [edge.quote]:
                    console.print(_quoted(quote))


def show_matches(matches: Matches) -> None:
    console = Console(highlight=False, soft_wrap=True)
    console.print(_text(matches.notice, "bold"))
    for heading, words in (("动物", matches.species), ("症状", matches.signs), ("未见", matches.denied)):
        if words:
            console.print(_text(f"{heading}：{'、'.join(words)}"))
    if not matches.candidates:
        console.print("（图谱中没有与这些症状相符的疾病）")
    for rank, candidate in enumerate(matches.candidates, 1):
        console.print(_text(f"\n{rank}. {candidate.disease.name}  {candidate.score:.2f}", "bold"))
        for mark, signs in (("相符", candidate.supporting), ("不符", candidate.against)):
            for sign in signs:
                console.print(_text(f"  {mark}：{sign.described} → {sign.edge.tail.name}  {sign.edge.documents} 篇"))
                console.print(_quoted(sign.edge.quote))


def _quoted(quote: Evidence) -> Text:
    """The words around the entity, and their place."""
    sentence = quote.sentence
    start, end = quote.start - quote.sentence_start, quote.end - quote.sentence_start
    before = "…" * (start > _CONTEXT) + sentence[max(0, start - _CONTEXT) : start]
    after = sentence[end : end + _CONTEXT] + "…" * (len(sentence) > end + _CONTEXT)
    place = quote.place.removeprefix(f"{Path.cwd()}{os.sep}") + "，待定" * quote.hypothetical
    pieces = (f"    “{before}", ""), (sentence[start:end], "underline"), (f"{after}” ", ""), (f"({place})", "dim")
    return Text.assemble(*(_text(*piece) for piece in pieces))
