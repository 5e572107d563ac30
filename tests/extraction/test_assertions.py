import pytest
from samples import documents

from vetner.extraction.assertions import assertions
from vetner.runtime.decoder import Span
from vetner.text.fold import fold


@pytest.mark.parametrize(
    "marked",
    [
        "未见{腹泻|S-}，但有{咳嗽|S}",
        "无{咳嗽|S-}、{气喘|S-}，{发热|S}",
        "无{发热|S-}、死亡及明显{跛行|S-}",
        "无{腹泻|S-} {咳嗽|S}",
        "排除{猪瘟|D-}",
        "暂不考虑{猪瘟|D-}",
        "{支原体|P-}（－） {PRRSV|P}(+) {PCV2|P-}核酸阴性",
        "{孕牛|A}禁用{地塞米松|M-}",
        "{地塞米松|M-}禁用于{孕牛|A}",
        "{{关节|B}肿大|S-}未见",
        "{腹泻|S-}已止，{咳嗽|S}未见好转",
        "不{发烧|S-}也不{拉稀|S-}",
        "{不食|S}，{无乳|S}，{不孕|S}，{非洲猪瘟|D}",
        "{青霉素|M}无效，对{链霉素|M}耐药",
        "分别用{青霉素|M}和{链霉素|M}",
        "不排除{猪瘟|D?}",
        "观察有无{腹泻|S?}",
        "疑似{非洲猪瘟|D?}，确诊{猪丹毒|D}",
        "是不是{蓝耳|D?}",
        "预防{鸡新城疫|D?}和{禽流感|D?}",
        "{蓝耳|D?}待排",
        "未见好转。{腹泻|S}",
    ],
)
def test_the_guides_cases(marked):
    (document,) = documents(marked)
    negated, hypothetical = assertions(
        fold(document.text), [Span(e.start, e.end, e.label, 1) for e in document.entities]
    )
    assert [(index in negated, index in hypothetical) for index in range(len(document.entities))] == [
        (entity.negated, entity.hypothetical) for entity in document.entities
    ]
