"""Which entities a text denies, and which it only suspects, asks about or would prevent.

The rules are regular expressions over an outline: the folded text with each outer entity replaced by its label's code,
as in `未见S和S`. Folded text has no capitals, so a capital is always an entity, and a cue inside one (不食, 无乳,
非洲猪瘟) is out of sight. A rule applies to the entities in its group `hit`.
"""

from collections.abc import Sequence

import regex  # three times as fast on these rules as `re`, which tries every alternative at every position

from vetner.labels import LIVESTOCK_LABELS
from vetner.runtime.decoder import Span

_CODES = {name: label.code for label in LIVESTOCK_LABELS for name in (label.name, label.chinese)}
_OTHER = "X"

_AND = "(?:以及|或者|或是|[及或和]其他|[、/和及或与等])"
_WORD = "[^A-Z,。;:!?\\n 、但而却有见]"  # a character of an unlabelled word within one phrase
_END = "(?![\u3400-\u9fffa-z])"


def _any(words: str, most: int = 1) -> str:
    """One of the space-separated patterns, or up to `most` of them. Repeats are bounded to keep matching linear."""
    return f"(?:{words.replace(' ', '|')})" + (f"{{0,{most}}}" if most > 1 else "")


def _list(codes: str) -> str:
    """Entities of these labels joined as a list, which may have unlabelled members, and aliases in brackets."""
    item = f"[{codes}](?:\\([{codes}]\\))?"
    link = f"{_any('病毒 卵囊 虫卵 卵 类药物 类')}?(?:{_AND}(?:{_WORD}{{1,5}}{_AND})?{_any('明显 严重')}?的?)?"
    return f"(?P<hit>{item}(?>{link}{item}){{0,60}})"


_FINDINGS, _CAUSES, _REMEDIES = _list("SDCPX"), _list("DCP"), _list("MT")
_BEFORE = f"{_any('任何 明显 显著 典型 肉眼可见 其他 别的 啥 什么 特征性 继发')}?的?(?:{_WORD}{{1,4}}{_AND})?"
_SEEN = _any(
    "见到? 见有 看[见到]有? 发现有? 出现 发生 表现出? 检测?[出到] 查[出到见] 找到 分离[出到] 闻及? 听到 触及 摸到 "
    "观察到 感染 伴有? 有 呈现 引起 觉[着得]"
)
_USE = _any("再 随意 随便 盲目 急着 同时 大量 大剂量 直接 乱 长期 敢", 2) + _any(
    "使用 应用 采用 进行 投喂 饲喂 添加 加入 注射 接种 灌服 内服 口服 [用打喂灌投加做作给上吃输涂抹]"
)
_FORBID = (
    "禁止 严禁 切?忌 切?勿 (?<![分区个特鉴识级类性])别 (?<!要)不要 (?<!能)不能 (?<!敢)不敢 不[得可宜应必准需] 无[需须]"
)
_TEST = "病毒 核酸 抗原 抗体 卵囊 虫?卵 pcr elisa 检测 检查 试纸 快检 化验 结果 血清学 虎红 平板 试验 培养 g[eb]"

_NEGATED = (
    # 未见腹泻, 无咳嗽、气喘, 查不到球虫
    f"(?<!有){_any('(?<![论])无 没有? 未曾? 从未 不 不得 冇')}再?{_SEEN}过?{_BEFORE}{_FINDINGS}",
    f"(?<!有){_any('无 没有? 否认 [查找听摸见测检]不[到出见] 看不[到见]')}{_BEFORE}{_FINDINGS}(?!不)",
    # 不发烧, 不是猪瘟, 排除猪瘟
    f"(?<![要是会]){_any('不 未 不再 不咋 不怎么')}{_list('S')}",
    _any("(?<![是莫])不是 (?<![是莫除])非 (?<![像象])不[像象]是? 不属于 不考虑 不支持 不符合")
    + f"{_FINDINGS}(?![吗么吧]|,?就是)",
    f"(?<![不未难法能以全须需])排除了?{_FINDINGS}",
    f"可以排除{_FINDINGS}",
    # 禁用地塞米松, 不要打疫苗, 勿与红霉素同用
    _any(f"{_FORBID} 禁 莫 停止? 避免 未经? 没有? (?<![用打])不 不建议 不可以")
    + f"{_USE}过?{_REMEDIES}(?!过[量多久]|以外)",
    _any(f"{_any(_FORBID)}[与和跟同]?(?:其他)? 停止? 暂缓 未经? 先不 避开 减去 [者的猪畜牛羊方]去")
    + f"{_REMEDIES}(?!过[量多久])",
    # 支原体(-), 关节肿大未见, 腹泻已止
    _FINDINGS
    + _any(rf"{_TEST} 均 都 全部? 也 皆 为 呈 是 [\x20:]", 6)
    + _any(
        rf"\(\x20?(?:[-—−一无]|阴性?)\x20?\) 阴性 转阴 未{_SEEN}(?![A-Z]){_END} "
        rf"[-—×阴无否](?=$|[\x20,。;、)]) 没有了?{_END}"
    ),
    f"{_list('SD')}(?:等?症状|现象)?{_any('也 都 均 已经? 即 就 基本 完全 全部 随之', 4)}"
    + _any(rf"消失 消退(?!缓) 停止 止住 已[止退消] 平息 [停退消止好]了(?![又还再吗没]) [止退消]{_END}"),
    f"{_CAUSES}{_any('也 均 都 已经? 可[以予]? 基本 暂时? 被', 4)}(?:排除|不考虑)(?![A-Z])",
    # 地塞米松禁用于…
    _REMEDIES
    + _any(
        r"等 类 药物? 也 均 都 一律 同样 更?是 属于? 现 早?已经? 千万 绝对? 先 就 可 暂时? 被 孕畜 产蛋期 [A\x20]", 5
    )
    + _any(f"禁忌 [禁忌停未]用 [禁停]止使用 用不着 (?:{_any(_FORBID)}|莫)再?使?[用喂打灌上加]")
    + "(?![A-Z得])",
)
_SUSPECT = _any(
    "疑似? 怀疑 可疑 拟诊 考虑到? 是不是 是否 会不会 不会是 算不算 [像象]不[像象] 有无 有没有 可能 或许 也许 估计 "
    "估摸着? 恐怕 怕 担心 多半 八成 十有八九 大概 [好看更很]像 像是 提示 想到 以为 难不成 莫非 [不未][能可]?排除 "
    "不能完全排除 难以排除 无法排除 [须需]排除 不除外 排查 印象: 初步判断"
)
_PREVENT = _any("预防 防止 防范 (?<![国边消])防 以免 免得 避免 当心 小心 警惕")
_ARISE = _any(
    "是 为 有 会 就 还 也 得了? 患了?有? 感染了? 发生了? 出现 存在 继发 并发 由 引起 引发 诱发 导致 造成 生", 3
)
_HYPOTHETICAL = (
    # 疑似非洲猪瘟, 是不是蓝耳, 有无腹泻, 预防鸡新城疫
    f"(?:{_SUSPECT}|{_PREVENT}{_any('A的? 其 由P引起的 再次?')}?){_ARISE}{_BEFORE}{_FINDINGS}",
    # 蓝耳待排, 是猪瘟吗, 是肠炎还是球虫
    f"{_FINDINGS} ?(?:待[排查检定]|可疑|可能(?:性大|{_END})|\\(?\\?)",
    f"是{_FINDINGS}{_any('感染 引起的? 闹的')}?[了的]?(?:[吗吧么嘛]|不{_END})",
    "是[^,。;!?\\n]{0,8}?还是(?P<hit>[SDCP])",
    "是(?P<hit>[SDCP])[了啊呀呢吗, ]{0,2}还是",
    # 能不能打青霉素
    f"{_any('能不能 要不要 用不用 可不可以 该不该 敢不敢 能否')}{_USE}?点?{_REMEDIES}",
    _REMEDIES + _any("[管有]用[吗不么] 行[吗不] 可以[吗不] 中不中 管不管用 吗 能[用打喂][吗不]"),
)
_RULES = [[regex.compile(rule, regex.MULTILINE) for rule in rules] for rules in (_NEGATED, _HYPOTHETICAL)]


def assertions(folded: str, spans: Sequence[Span]) -> tuple[set[int], set[int]]:
    """The indices of the negated spans and of the hypothetical ones. Inner spans are neither. `spans` is in order."""
    pieces: list[str] = []
    index_at: dict[int, int] = {}
    covered = length = 0
    for index, (start, end, label, _) in enumerate(spans):
        if start >= covered:
            pieces += folded[covered:start], _CODES.get(label, _OTHER)
            length += start - covered + 1
            index_at[length - 1] = index
            covered = end
    if not index_at:
        return set(), set()
    outline = "".join(pieces) + folded[covered:]
    negated, hypothetical = (
        {
            index_at[place]
            for rule in rules
            for match in rule.finditer(outline)
            for place in range(*match.span("hit"))
            if place in index_at
        }
        for rules in _RULES
    )
    return negated, hypothetical - negated
