"""Finding a table's heading row, and telling from it which columns hold the text."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from vetner.text.fold import fold

type Cells = Sequence[Any]

_TOPICS = (
    "症状|体征|表现|主诉|病史|病情|病况|病例|病历|病因|病原|病变|病名|病种|疾病|疫病|发病|死因|原因|诊断|确诊|诊疗|剖检|解剖|"
    "检查|化验|治疗|处理|处置|处方|用药|药物|药品|兽药|疫苗|措施|防治|医嘱|转归|文本|正文|内容|原文|句子|描述|记录|备注|标题|"
    "摘要|问题|提问|回答|答案"
)
_QUALIFIERS = (
    "临床|主要|初步|最终|实验室|鉴别|既往|现|病理|死亡|淘汰|使用|所用|预防|咨询|兽医|详细|情况|结果|结论|方案|方法|意见|建议|"
    "名称|名|所见|变化|经过|说明|详情|[及与和、/]|[0-9]"
)
_ENGLISH = (
    "(?:clinical|case)?(?:text|content|sentence|description|symptom|sign|diagnosis|disease|treatment|medicine|medication"
    "|drug|history|finding|note|remark|comment|title|abstract|question|answer)s?"
)
_TEXT = re.compile(f"(?=.*(?:{_TOPICS}))(?:{_TOPICS}|{_QUALIFIERS})+|{_ENGLISH}")
_TOPIC = re.compile(f"{_TOPICS}|[病症药]")
# Columns that may hold long Chinese names, but no findings.
_NOT_TEXT = re.compile(
    "(?:地址|住址|地点|地区|单位|公司|机构|医院|[场厂]名?|厂家|企业|[畜场货户]主|[人员者户]|姓名|兽医师?|来源|出处|日期|时间|文件|号|动物|[猪牛羊鸡畜禽舍])"
    "(?:名称)?$"
)
_CHINESE = re.compile("[\u3400-\u9fff]")
_PROSE = re.compile("[\u3400-\u9fff]{7}|[\u3400-\u9fff][，。；！？、,;]")
# What data has and headings lack: a sentence, a number or date, or a filled-in form such as 单位：一场.
_DATA = re.compile(r"[。！；，]|^[-+]?\d[-\d\s.,:/%]*$|[:：]\s*\S|^.{40}", re.DOTALL)
_UNIT = re.compile(r"\(.*\)|[*:]")
_TITLE_ROWS = 30


@lru_cache(4096)
def key(name: str) -> str:
    """A heading or sheet's name without what typing varies: width, case, traditional forms and blanks."""
    return "".join(fold(unicodedata.normalize("NFKC", name)).split())


def is_text_heading(name: str) -> bool:
    return len(name) < 40 and _TEXT.fullmatch(_UNIT.sub("", key(name)).replace("_", "")) is not None


def filled(cells: Cells) -> list[str]:
    return [text for cell in cells if (text := str(cell).strip())]


def recognised(cells: Cells, wanted: Sequence[str]) -> int:
    """How surely these are headings: how many are asked for by name, or are usual for text."""
    names, keys = filled(cells), set(map(key, wanted))
    asked = sum(len(name) < 200 and key(name) in keys for name in names)
    return asked + (sum(map(is_text_heading, names)) if asked or _could_be_headings(names) else 0)


def find_headings(rows: Sequence[Cells], wanted: Sequence[str]) -> tuple[int, list[str]]:
    """How many of the first rows are titles and headings, and the headings. A table may have neither."""
    counts = [len(filled(row)) for row in rows]
    width = sorted(counts)[len(counts) * 3 // 4]
    for index, row in enumerate(rows[:_TITLE_ROWS]):
        score = recognised(row, wanted)
        following = rows[index + 1] if index + 1 < len(rows) else ()
        if counts[index] == 1 and (width > 1 or score):
            # A title, unless it is the only heading: 病例记录 could be either.
            if score and not any(recognised(later, wanted) for later in rows[index + 1 : _TITLE_ROWS]):
                if width == 1 or not any(map(_could_be_headings, map(filled, rows[index + 1 : index + 4]))):
                    return index + 1, _names(row)
            elif score and width == 1 and not recognised(following, wanted):
                return index + 1, _names(row)
            continue
        if recognised(following, wanted) > score and (score or _could_be_headings(filled(row))):
            # Two tiers, as in 诊疗情况 over 症状 and 诊断.
            upper = _names(row) + [""] * len(following)
            return index + 2, [name or above for name, above in zip(_names(following), upper, strict=False)]
        if score:
            return index + 1, _names(row)
        if 2 * counts[index] > width and not all(re.search("[:：]", name) for name in filled(row)):
            # The first full row. Past it, only headings that are beyond doubt make it part of the title.
            if any(recognised(later, wanted) and len(filled(later)) > counts[index] for later in rows[:_TITLE_ROWS]):
                continue
            return (index + 1, _names(row)) if width > 1 and _could_be_headings(filled(row)) else (0, [])
    return 0, []


def text_columns(names: Sequence[str], rows: Sequence[Cells]) -> tuple[list[int], bool]:
    """The columns that seem to hold the text, and whether that is clear."""
    samples = ["\n".join(str(row[index])[:200] for row in rows if index < len(row)) for index in range(len(names))]
    known = [
        index
        for index, name in enumerate(map(key, names))
        if is_text_heading(name)
        or (_TOPIC.search(name) and not _NOT_TEXT.search(name) and _CHINESE.search(samples[index]))
    ]
    others = [index for index, name in enumerate(names) if index not in known and not _NOT_TEXT.search(key(name))]
    prose = [index for index in others if _PROSE.search(samples[index])]
    if known:
        return sorted(known + prose), not prose
    likely = prose or [index for index in others if _CHINESE.search(samples[index])]
    return likely, len(likely) == 1


def _could_be_headings(names: list[str]) -> bool:
    return not any(_DATA.search(_UNIT.sub("", name) if len(name) < 40 and "(" in name else name) for name in names)


def _names(cells: Cells) -> list[str]:
    return [" ".join(str(cell).split()) for cell in cells]
