"""Which diseases each clause is about.

A title, heading or definition opens a section, and the section's disease holds until the next one. A disease that is
named in passing holds for its own sentence, and for those that carry on from it.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from vetner.extraction.relations.clauses import Clause
from vetner.extraction.relations.diseases import Disease, split_name
from vetner.extraction.relations.mentions import Mention, Role

type Topic = list[Disease]

_PARTS = (
    "(?:主要|临床|临诊|综合)?"
    "(?:症状|病[因原变理]|剖检|流行|发病|诊断|鉴别|预防|治疗|防[治控制]|处[理置方]|方[一二三四五剂]|[中西]药)"
)
_PART = re.compile(f"【?{_PARTS}")
_ADVICE = re.compile("【?(?:在|综合)?(?:预防|治疗|防[治控制])")
_COMPARISON = re.compile(".{0,4}(?:鉴别|区别).{0,2}$")
_THIS_DISEASE = re.compile("[本该此]病")
_TAKES_UP = re.compile("[本该此]病|这[种个]病|这是|它")
_BOTH = re.compile("两种?病|[两二]者")
_ALL_DISEASES = re.compile("(?:上述|以上|这些|这几种)[^,]{0,3}病")
_ONE_OF_TWO = re.compile("([前后])者")
_COMPLAINT = re.compile("A[SP]$")
_HARMS = re.compile("【?(?:不良反应|副作用|禁忌|注意】|注意事项】)")
_CARRIES_ON = re.compile(
    f"{_PARTS}|[本该此]病|[病患][A羔犊雏]|表现|用法|内服|混饮|一次量|^(?:[也还亦]?可|另|[取用应]|初期|[轻重][者的症]|严重)"
)
_SIGN_BEFORE_RISK = re.compile("[^防D]*S")  # S，可继发D: the sign is not that disease's own
_INDICATION = re.compile("[^D]*(?:[主可能防]治|治疗|用于|[给让]患)[^,D]{0,8}D[^M]*$")
_CLINICAL = re.compile("[本该此]病|[病患]A|剖检|临床症状")
# A longer list is a catalogue, and what follows it is not said of each member.
_MOST_DISEASES = 8
_RECIPE_CLAUSES = 4
_ARTICLE_CLAUSES = 8  # with fewer it is a record, whose diagnosis may stand anywhere


def topics(clauses: list[Clause], mentions: list[list[Mention]], title: str) -> list[Topic]:
    whole = _of_whole_document(clauses, mentions, title)
    reader = _Reader(whole, section=whole, pair=whole)
    found: list[Topic] = []
    recipe: list[int] = []  # the clauses with medicines since a disease was last named
    names_last = False  # the text gives a remedy first, and then what it is for
    for index, (clause, named) in enumerate(zip(clauses, mentions, strict=True)):
        topic = reader.read(clause, named)
        found.append(topic if len(topic) <= _MOST_DISEASES else [])
        if clause.numbering:
            recipe = []
        if named:
            is_indication = bool(recipe and not reader.section and _INDICATION.match(clause.outline))
            if names_last := is_indication and (names_last or not found[recipe[-1]]):
                for earlier in recipe[-_RECIPE_CLAUSES:]:
                    found[earlier] = found[index]
            recipe = []
        elif "M" in clause.outline:
            recipe.append(index)
    return found


@dataclass
class _Reader:
    whole: Topic
    section: Topic
    pair: Topic  # what 前者 and 后者 mean
    numbering: str | None = None  # of the heading that opened the section, if one did
    passing: Topic = field(default_factory=list)
    reach: int = 0  # for how many more sentences `passing` holds
    comparing: bool = False  # under a heading such as 鉴别诊断
    harms: bool = False  # under a heading such as 不良反应
    sections: dict[Disease, None] = field(default_factory=dict)

    def read(self, clause: Clause, named: list[Mention]) -> Topic:
        self._move_on(clause)
        if self.harms:
            return []
        role = max((mention.role for mention in named), default=Role.RIVAL)
        diseases = _diseases(mention for mention in named if mention.role == role)
        if role == Role.RIVAL:
            topic = self._referred_to(clause.outline)
            if diseases:
                self.pair = topic + diseases
            return topic
        if len(diseases) == 2:
            self.pair = diseases

        if self._opens_section(role, diseases):
            self.section, self.passing = diseases, []
            self.sections |= dict.fromkeys(diseases)
            if role == Role.HEADING:
                self.numbering = clause.numbering
        elif role in (Role.SUBJECT, Role.DEFINED, Role.HEADING):
            self.passing, self.reach = diseases, 2 if clause.opens_sentence and not self.comparing else 0
        elif self.section:
            # Of the diseases that a section shares, a clause that names some is about those.
            if shared := [disease for disease in diseases if disease in self.whole or disease in self.section]:
                self.passing, self.reach = shared, 0
        elif role > Role.RISK:
            self.passing, self.reach = diseases, 2 if role >= Role.SUSPECTED else 0
        elif not _SIGN_BEFORE_RISK.match(clause.outline):
            return diseases
        return self.passing or self.section

    def _move_on(self, clause: Clause) -> None:
        """End whatever the start of this clause shows to be over."""
        outline = clause.outline
        is_part = _PART.match(outline)
        if self.passing and not self.section and not clause.numbering and _TAKES_UP.match(outline):
            self.section, self.passing = self.passing, []
        if clause.opens_sentence and (self.section or not _CARRIES_ON.search(outline)):
            self.reach -= 1
        returns = self.section and (is_part or _THIS_DISEASE.search(outline))
        if self.reach < 0 or returns or (clause.numbering and not is_part):
            self.passing = []
        self.comparing = bool(_COMPARISON.match(outline) or (self.comparing and not _ADVICE.match(outline)))
        if outline.startswith("【") or is_part or (clause.stands_alone and len(outline) < 8):
            self.harms = bool(_HARMS.match(outline))

        if clause.stands_alone and _COMPLAINT.match(outline) and self.numbering == "" and self.section != self.whole:
            self.section, self.passing = [], []
        elif self.numbering and clause.numbering == self.numbering:
            if clause.is_first_item:  # a list within the section, numbered as its heading was
                self.numbering = ""
            elif not is_part:
                self.section, self.numbering = self.whole, None
        elif len(self.whole) > 1 and not self.numbering and outline.startswith(("预防", "在预防")):
            self.section = self.whole

    def _referred_to(self, outline: str) -> Topic:
        if len(self.pair) == 2 and (which := _ONE_OF_TWO.search(outline)):
            self.passing, self.reach = [self.pair[which[1] == "后"]], 0
        elif len(self.whole) > 1 and (_BOTH.search(outline) or _ALL_DISEASES.search(outline)):
            self.section, self.passing = self.whole, []
        elif not self.whole and 1 < len(self.sections) <= _MOST_DISEASES and _ALL_DISEASES.search(outline):
            self.section, self.passing = [*self.sections], []
        return self.passing or self.section

    def _opens_section(self, role: Role, diseases: Topic) -> bool:
        if role == Role.SUBJECT and self.whole:
            return all(disease in self.whole for disease in diseases)
        if role == Role.SUBJECT:
            return bool(self.section) and self.numbering is None and not self.comparing
        return role >= Role.DEFINED and not self.comparing


def _of_whole_document(clauses: list[Clause], mentions: list[list[Mention]], title: str) -> Topic:
    """The diseases of the title or, without any, the one disease that the document arrives at or dwells on."""
    if titled := _diseases(mention for mention in mentions[0] if mention.role >= Role.SUBJECT):
        return [] if clauses[0].numbering and _has_sibling(clauses, mentions) else titled
    everything = [mention for named in mentions for mention in named if mention.role > Role.RIVAL]
    # The model may have missed in the title a name that it found further on.
    for mention in everything:
        if len(core := split_name(mention.entity.text)[1]) > 2 and set(core) <= set(title):
            return [mention.disease]

    # What comes before a late heading, such as the end of the last page's section, is not about its disease.
    opened = (index for index, named in enumerate(mentions) for mention in named if mention.role >= Role.DEFINED)
    if len(clauses) >= _ARTICLE_CLAUSES and next(opened, 0) > 2 and all(m.role != Role.DIAGNOSED for m in everything):
        return []
    prominent = _diseases(mention for mention in everything if mention.role >= Role.DIAGNOSED)
    if prominent and (len(prominent) > 1 or sum(mention.role == Role.SUBJECT for mention in everything) < 3):
        return prominent if len(prominent) == 1 else []
    counts = Counter(mention.disease for mention in everything)
    if not counts:
        return []
    (first, most), *others = counts.most_common(2)
    if most >= 3 and all(most >= 2 * count + 1 for _, count in others):
        return [first]
    found = _diseases(mention for mention in everything if mention.role >= Role.SUSPECTED) or _diseases(
        mention for named in mentions[:3] for mention in named if mention.role > Role.RIVAL
    )
    is_case = len(clauses) < 3 or any(_CLINICAL.search(clause.outline) for clause in clauses)
    return found if len(found) == 1 and is_case and len(counts) < 3 else []


def _has_sibling(clauses: list[Clause], mentions: list[list[Mention]]) -> bool:
    """Whether the first heading is one of a series, and so no title."""
    return any(
        clause.numbering == clauses[0].numbering and any(mention.role == Role.HEADING for mention in named)
        for clause, named in zip(clauses[1:], mentions[1:], strict=True)
    )


def _diseases(mentions: Iterable[Mention]) -> Topic:
    return list(dict.fromkeys(mention.disease for mention in mentions))
