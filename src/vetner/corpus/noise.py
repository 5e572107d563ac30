"""What does not belong in a text: markup, garbled characters and stray blanks."""

import html
import re
from collections.abc import Callable
from typing import NamedTuple


class Rule(NamedTuple):
    kind: str
    pattern: re.Pattern[str]
    replacement: Callable[[re.Match[str]], str]


def _rule(kind: str, pattern: str, replacement: str | Callable[[re.Match[str]], str] = "") -> Rule:
    return Rule(kind, re.compile(pattern), (lambda _: replacement) if isinstance(replacement, str) else replacement)


def _tag(names: str) -> str:
    # Only HTML's own names, so that P<0.05 and <A型> stay text.
    return rf"""(?i)</?(?:{names})(?:\s+[a-z][\w:-]*(?:\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+))?)*+\s*/?>"""


def _from_western(match: re.Match[str]) -> str:
    """UTF-8 that was read as Windows-1252 or Latin-1: çŒªç˜Ÿ."""
    data = b"".join(character.encode("latin-1" if character <= "\xff" else "cp1252") for character in match[0])
    return data.decode("utf-8", "replace")


def _from_gbk(match: re.Match[str]) -> str:
    """UTF-8 that was read as GBK: 鐚槦. Read that way, real Chinese gives few common characters."""
    pieces = re.split("[€\ufffd]", match[0])  # how the byte 0x80, which GBK lacks, comes out
    repaired = b"\x80".join(piece.encode("gb18030", "ignore") for piece in pieces).decode("utf-8", "replace")
    common = len(re.findall("[\u4e00-\u9fa5，。、；：（）]", repaired))
    return repaired if common >= 4 and common >= 0.8 * len(re.findall("[^\0-\x7f]", repaired)) else match[0]


_TRAILING = "\x80-\xbf" + bytes(range(0x80, 0xA0)).decode("cp1252", "ignore")
_BLOCKS = "p|div|br|hr|h[1-6]|li|ul|ol|dl|dt|dd|tr|table|thead|tbody|html|head|body|title|section|article|blockquote"
_INLINE = "a|b|i|u|em|strong|span|font|img|sub|sup|small|big|center|meta|link|o:p"

RULES = (
    _rule("garbled", f"(?:[\xe2-\xe9\xef][{_TRAILING}]{{2}}){{2,}}", _from_western),
    _rule("garbled", "[^\n]{6,}", _from_gbk),
    _rule("markup", r"(?is)<(script|style)\b(?:(?!<\1).)*?</\1\s*>|<!--(?:(?!<!--).)*?-->|<!doctype[^<>]*>"),
    _rule("markup", _tag(_BLOCKS), "\n"),
    _rule("markup", _tag("td|th"), " "),
    _rule("markup", _tag(_INLINE)),
    _rule("markup", r"&#?[0-9A-Za-z]{1,8};", lambda match: html.unescape(match[0])),
    _rule("markup", r"!\[[^\[\]\n]*\]\([^()\s]*\)|(?m:^#{1,6} +)"),
    _rule("markup", r"\[([^\[\]\n]+)\]\((?:https?:|www\.|/|#)[^()\s]*\)", lambda match: match[1]),
    _rule("markup", r"(?<![*0-9])\*\*([^*\s][^*\n]*)\*\*(?!\*)", lambda match: match[1]),
    _rule("garbled", r"(?:锟斤拷)+|烫{3,}|屯{3,}|\(cid:[0-9]+\)|[\ufffd\ue000-\uf8ff\ud800-\udfff]+"),
    _rule("garbled", r"[\0-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u2060\ufeff]+"),
    _rule("blanks", r"\s{2,}|[^\S \n]", lambda match: "\n" if re.search("[\n-\r\x85\u2028\u2029]", match[0]) else " "),
    _rule("blanks", r"\A\s|\s\Z"),
)
