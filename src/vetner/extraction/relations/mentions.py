"""Each mention of a disease: which disease it is, and what part it plays in its clause."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from vetner.document import Document, Entity
from vetner.extraction.relations.clauses import Clause, clauses
from vetner.extraction.relations.diseases import Disease, Diseases, is_variant
from vetner.labels import standard_label
from vetner.text.fold import fold


class Role(IntEnum):
    """From the weakest claim on the text around it to the strongest."""

    RIVAL = 0  # 应与猪瘟鉴别, 误诊为猪瘟
    RISK = 1  # 以防肺炎, 可继发肺炎
    NAMED = 2  # 易发生肺炎, 治疗肺炎
    SUSPECTED = 3  # 可能是肺炎
    SUBJECT = 4  # 肺炎则多见于羔羊
    DIAGNOSED = 5  # 确诊为肺炎
    DEFINED = 6  # 肺炎是由…引起的
    HEADING = 7  # 二、肺炎的防治


class Mention(NamedTuple):
    entity: Entity
    disease: Disease
    role: Role


_LEAST_SCORE = 0.5

_CALLED = "(?:[又也亦俗简统旧曾别学]|故亦|习惯上|[\u4e00-\u9fff]{2,3})?(?:称之?[为作做]?|名|叫[做作]?)"
_ALIAS = re.compile(f'[”"]?(?:[,:]?(?:所以|故|过去被?|英文)?(?:{_CALLED}|即是?|缩写[是为]?|就是)A?的?|\\()[“"]?')
_ALIAS_OF_TOPIC = re.compile(f'(?:^|,|[本该此个]病|所以){_CALLED}A?的?[“"]?$')
_ALIAS_HINT = re.compile("[称名叫即写就(]")
_JOINED = re.compile(r'(?:\([^()]{0,10}\))?[”")]?(?:以及|或者|还是|[、/和及或与]|\)、)?(?:严重的)?A?[“"]?')

# Each is matched against what comes before a list of diseases, or after it.
_RIVAL_BEFORE = re.compile(
    "(?:误[诊认]?[为成作]|莫当|错?当[成作]|以为是?(?:得了)?|不同于|区别于|类似于?|(?:起[先初]|又)怀疑是?|(?<![应可要])按)A?$"
)
_COMPARED = re.compile("[与和同跟]A?$")
_RIVAL_AFTER = re.compile("[^,]{0,24}?(?:鉴别|区[别分]|相[似近]|类似|混淆|不一样|分开|混合?感染|混感)")
_EXCLUDED_AFTER = re.compile("患?[畜者A]?的?[禁慎忌]用")
_RISK_BEFORE = re.compile(
    "(?:(?<![如何样么])防(?![治制控])|以免|避免|减少|继发|并发|诱发|引[起发]|导致|造成|形成|可致|转[为成]|死于|伴有|并有|传播|否则|加重|接种|因)"
    "[^,D]{0,6}$"
)
_RISK_AFTER = re.compile("[^,]{0,8}(?:免疫|疫苗|预防注射)|型|症状|病变")
_DIAGNOSED_BEFORE = re.compile(
    '(?:诊断?|确定|[判断定]为|死因|结果|这就?[是叫]|统称为|而是|就是|发生了)[为是]?[ :]?A?[“"]?$'
)
_SUSPECTED_BEFORE = re.compile('(?:可能|多[数半]?是|八九是|疑似?|拟|考虑|的是|是不是|想到)[为是]?[ :]?A?[“"]?$')
_SUBJECT_BEFORE = re.compile(
    '(?:(?P<soft>而|至于|对于?|其中|患|(?:治疗?|防治)(?=A?D,?可?[选采]?用))|【|[春夏秋冬]季|所谓)?(?:A的?)?[“"]?'
)
_DEFINED_AFTER = re.compile(
    f'[”"】]?(?:[:\\x20]|,?(?:主要|多|通常)?(?:{_CALLED}|[是系由]|本病|该病|病原|病因|发生?于))'
)
_TITLE_LENGTH = 22
_STATEMENT = re.compile("(?:是?由|是一|表现|可?[选采]?用|的症状是|[^,]*,).*[SPM]")
_BARE_HEADING = re.compile('[”"】]?[^,SMTPX则]{0,8}')
_CARE_HEADING = re.compile("(?=.{,11}$)(?:治|[^,:SMT]*(?:防治|治疗|诊治|防控))[^,:SMT]*")


def mentions(clauses: list[Clause]) -> list[list[Mention]]:
    """The mentions in each clause."""
    known = Diseases()
    found: list[list[Mention]] = [[] for _ in clauses]
    title = latest = None
    for index, clause in enumerate(clauses):
        for listed in _lists(clause.outline):
            start, end = listed[0][0], listed[-1][-1] + 1
            role = _role(clause, start, end, is_first=index == 0)
            if start == 0 and len(listed[0]) > 1:
                role = max(role, Role.DEFINED)
            if role < Role.HEADING and len(listed) == 1 and clause.entities[start].text == "中毒":  # by what?
                role = Role.RIVAL
            if index and all(is_doubtful(clause.entities[places[0]]) for places in listed):
                role = Role.RIVAL
            same_as = None
            if _ALIAS_OF_TOPIC.search(clause.outline[max(0, start - 16) : start]) and latest:
                same_as, role = latest, Role.NAMED
            elif index == 1 and role == Role.DEFINED and len(listed) == 1:  # the opening words define the title
                same_as = title
            for places in listed:
                aliases = [clause.entities[place] for place in places]
                disease = known.add(aliases, title if title and is_variant(aliases[0], title) else same_as)
                found[index] += (Mention(entity, disease, role) for entity in aliases)
            if role >= Role.NAMED or not latest:
                latest = disease
        if index == 0 and len({mention.disease for mention in found[0]}) == 1 and found[0][0].role == Role.HEADING:
            title = latest
        elif any(mention.role == Role.HEADING and mention.disease is not title for mention in found[index]):
            title = None
    return found


def is_doubtful(entity: Entity) -> bool:
    return entity.score is not None and entity.score < _LEAST_SCORE


def stated_aliases(document: Document) -> Iterator[tuple[Entity, Entity]]:
    """Each disease's first mention, with each later one that is another name for it, as in 猪丹毒俗称打火印."""
    before = (
        document.text[max(0, e.start - 4) : e.start] for e in document.entities if standard_label(e.label) == "disease"
    )
    if not any(_ALIAS_HINT.search(fold(text)) for text in before):
        return
    for disease in dict.fromkeys(mention.disease for named in mentions(list(clauses(document))) for mention in named):
        first, *others = disease.mentions
        yield from ((first, other) for other in others if other.text not in first.text)


def _lists(outline: str) -> Iterator[list[list[int]]]:
    """Diseases that are listed together, each as the places of its names."""
    listed: list[list[int]] = []
    place = -1
    while (place := outline.find("D", after := place + 1)) >= 0:
        if not listed:
            listed = [[place]]
        elif _ALIAS.fullmatch(outline, after, place):
            listed[-1].append(place)
        elif not _JOINED.fullmatch(outline, after, place):
            yield listed
            listed = [[place]]
        elif len(listed[-1]) > 1 and outline[after] != ")":  # 又称D、D
            listed[-1].append(place)
        else:
            listed.append([place])
    if listed:
        yield listed


def _role(clause: Clause, start: int, end: int, *, is_first: bool) -> Role:
    outline = clause.outline
    before = outline[max(0, start - 16) : start]
    if _RIVAL_BEFORE.search(before) or _EXCLUDED_AFTER.match(outline, end):
        return Role.RIVAL
    is_short = clause.stands_alone and len(outline) - (end - start) < _TITLE_LENGTH
    if is_first and is_short and not _STATEMENT.match(outline, end):
        return Role.HEADING
    if _COMPARED.search(before) and _RIVAL_AFTER.match(outline, end):
        return Role.RIVAL
    if (lead := _SUBJECT_BEFORE.match(outline)) and lead.end() == start:
        if lead["soft"]:
            return Role.SUBJECT
        if clause.numbering or (clause.stands_alone and _BARE_HEADING.fullmatch(outline, end)):
            return Role.HEADING
        return Role.DEFINED if _DEFINED_AFTER.match(outline, end) else Role.SUBJECT
    if _DIAGNOSED_BEFORE.search(before):
        return Role.DIAGNOSED
    if _SUSPECTED_BEFORE.search(before):
        return Role.SUSPECTED
    if clause.stands_alone and _CARE_HEADING.fullmatch(outline):
        return Role.HEADING
    return Role.RISK if _RISK_BEFORE.search(before) or _RISK_AFTER.match(outline, end) else Role.NAMED
