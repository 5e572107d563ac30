import os
import shutil

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright

MARKUP = '🐷<img src=x onerror="document.title=1">病牛瘤胃鼓气，未见腹泻。</p><b>&amp;'
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def tab():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The web page's tests need chromium on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
        yield browser.new_page(viewport={"width": 375, "height": 700})
        browser.close()


@pytest.fixture
def page(tab, client):
    """The page at a phone's width. It must fit, raise nothing, ask only its own server, and make no user's element."""
    errors, urls = [], []
    listeners = {"pageerror": lambda error: errors.append(error), "request": lambda request: urls.append(request.url)}
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.goto(str(client.base_url))
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not errors
    assert all(url.removeprefix("blob:").startswith("http://127.0.0.1:") for url in urls)
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert not tab.locator("img, article b").count()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def test_text_is_highlighted_and_filtered_in_both_languages(page):
    page.fill("#text", MARKUP)
    press(page, "识别")
    expect(page.locator(".text")).to_have_text(MARKUP)
    expect(page.locator(".text mark.l0 > mark.l6")).to_have_text("瘤胃")
    expect(page.locator(".text mark.no")).to_have_text("腹泻")
    page.locator(".text mark.l0").dispatch_event("click")
    expect(page.locator("tr.chosen")).to_contain_text("瘤胃鼓气疾病瘤胃臌气")
    assert 0 < float(page.locator("tr.chosen td").last.inner_text()) <= 1

    press(page, "English")
    press(page, "disease 1")
    expect(page.locator("mark.l0")).to_have_count(0)
    expect(page.locator(".text > mark.l6")).to_have_text("瘤胃")
    expect(page.locator("tr", has_text="腹泻")).to_contain_text("negated")
    expect(page.locator(".text")).to_have_text(MARKUP)


def test_a_long_text_is_shown_whole(page):
    text = "🐷" + "病牛瘤胃臌气，" * 250 + "\n\n未见腹泻。"
    page.fill("#text", text)
    press(page, "识别")
    expect(page.locator(".text")).to_have_count(2)
    assert "".join(page.locator(".text").all_text_contents()) == text
    assert page.locator(".text mark").all_text_contents() == page.locator("td mark").all_text_contents()


def test_a_dropped_table_is_shown_and_downloaded(page, tmp_path):
    page.evaluate(DROP, ["旧.doc", "x"])
    expect(page.get_by_role("alert")).to_contain_text("Save it as .docx")
    page.evaluate(DROP, ["<img src=x>.csv", "耳号,症状\n" + "<b>7,病牛发热\n" * 30])
    expect(page.locator("article")).to_have_count(25)
    expect(page.locator("article").first).to_contain_text("耳号：<b>7")
    press(page, "显示更多")
    expect(page.locator("article")).to_have_count(30)
    with page.expect_download() as download:
        press(page, "下载 Excel")
    download.value.save_as(tmp_path / "a.xlsx")
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").worksheets[0]["B31"].value == "病牛发热"


def test_a_disease_is_drawn_with_its_evidence_and_a_case_is_matched(page):
    press(page, "知识图谱")
    page.fill("#search", "红袍症")
    press(page, "查找")
    press(page, "依据：猪丹毒 · 症状 · 发热")
    expect(page.locator("dialog mark")).to_have_text(["发热", "发热"])
    expect(page.locator("dialog")).to_contain_text("<b>发热</b>")
    press(page, "关闭")
    press(page, "跛行")
    expect(page.locator("svg")).to_contain_text("腐蹄病")

    press(page, "病例匹配")
    page.fill("#case", "病牛跛行，流泪")
    press(page, "匹配")
    expect(page.locator("#candidates .chip").first).to_have_text("牛流行热")
    expect(page.locator("#candidates")).to_contain_text("不是诊断")


def test_the_page_asks_for_the_key(page, serving, extractor):
    page.goto(str(serving(extractor, key="sesame").base_url))
    page.fill("#key", "wrong")
    press(page, "进入")
    expect(page.get_by_role("alert")).to_have_text("密钥不正确。")
    page.fill("#key", "sesame")
    press(page, "进入")
    press(page, "示例")
    expect(page.locator(".text")).to_contain_text("鱼石脂")
    expect(page.locator("#tabs")).to_be_hidden()
