import pytest

from vetner import VetnerError


def ranked(graph, description):
    return [candidate.disease.name for candidate in graph.match(description).candidates]


def test_signs_match_in_other_words_and_are_quoted(graph):
    matches = graph.match("病牛左腹膨大，不反刍")
    best = matches.candidates[0]
    assert best.disease.name == "瘤胃臌气"
    assert [(sign.described, sign.edge.tail.name) for sign in best.supporting] == [
        ("左腹膨大", "左侧腹部膨大"),
        ("不反刍", "反刍停止"),
    ]
    assert best.supporting[0].edge.quote.sentence == "病牛左侧腹部膨大，反刍停止，精神沉郁。"
    assert "not a diagnosis" in matches.notice


def test_the_species_decides_between_equal_signs(graph):
    assert ranked(graph, "病猪发烧，跛行")[0] == "猪丹毒"
    assert ranked(graph, "病牛发烧，跛行")[0] == "牛流行热"


def test_a_rare_sign_outweighs_a_common_one(graph):
    common, rare = (graph.match(f"病牛{sign}").candidates[0].score for sign in ("精神沉郁", "反刍停止"))
    assert rare > 3 * common > 0


@pytest.mark.parametrize("denial", ["未见发热", "不发烧", "体温正常"])
def test_a_denied_sign_counts_against(graph, denial):
    assert ranked(graph, "病牛跛行")[0] == "牛流行热"
    candidates = {each.disease.name: each for each in graph.match(f"病牛跛行，{denial}").candidates}
    assert next(iter(candidates)) == "腐蹄病"
    assert [sign.edge.tail.name for sign in candidates["牛流行热"].against] == ["发热"]


def test_nothing_fits_an_unknown_sign_or_an_empty_graph(graph):
    assert ranked(graph, "病鸡咳嗽") == []
    graph.remove("handbook")
    assert ranked(graph, "病牛跛行") == []


@pytest.mark.parametrize(("description", "message"), [("", "No sign"), ("未见腹泻", "No sign"), ("咳" * 5001, "limit")])
def test_refusals(graph, description, message):
    with pytest.raises(VetnerError, match=message):
        graph.match(description)
