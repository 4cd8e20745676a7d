"""`paraform demo` in Chromium. Set PARAFORM_SCREENSHOTS to a folder to keep the pictures that the docs show."""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from paraform.space import answers
from paraform_cli.main import main

pytestmark = pytest.mark.browser
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=60_000)
TABS = {"Paraphrase": "paraphrase", "Edit": "edit", "Analogy": "analogy", "Walk": "walk"}


@pytest.fixture(scope="module")
def url():
    with subprocess.Popen([sys.executable, "-m", "paraform_cli", "demo"], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            yield address
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def browser():
    assert shutil.which("chromium"), "These tests need chromium on PATH."
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser, url):
    def page_at(address=url, width=1280):
        page = browser.new_page(viewport={"width": width, "height": 800})
        page.route(lambda target: urlsplit(target).hostname != "127.0.0.1", lambda route: route.abort())
        page.goto(address)
        expect(page.get_by_role("button", name="Paraphrase" if address == url else "Compare")).to_be_visible()
        return page

    yield page_at
    for context in browser.contexts:
        context.close()


def fill(page, **fields):
    for label, text in fields.items():
        page.get_by_role("textbox", name=label).filter(visible=True).first.fill(text)


def test_every_example_answers_when_clicked(visit):
    page = visit()
    for tab, name in TABS.items():
        page.get_by_role("tab", name=tab).click()
        rows, answer = page.locator(f"#{name}-examples tbody tr"), page.locator(f"#{name}-answer")
        expect(rows.first).to_be_visible()
        shown = ""
        for row in rows.all():
            row.click()
            expect(answer.locator("ol")).not_to_have_text(shown)
            expect(answer.locator(".result").first).to_be_visible()
            shown = answer.locator("ol").text_content()
    expect(answer.locator("li")).to_have_count(5)


def test_a_named_form_and_another_model_are_used(visit):
    page, text = visit(), "The committee rejected the proposal."
    fill(page, Sentence=text)
    page.get_by_label("Named forms").click()
    page.get_by_role("option", name="passive").click()
    page.keyboard.press("Escape")
    for model in ("vgvae", "vgvae-paper"):
        page.get_by_label(answers.MODELS[model]).check()
        page.locator("#paraphrase-button").click()
        expected = answers.paraphraser(model).paraphrase(text, form="passive", n=3)
        expect(page.locator("#paraphrase-answer .result")).to_have_text([found.text for found in expected])


def test_users_text_stays_text_and_long_text_gets_a_message(visit):
    page = visit()
    text = "<script>window.ran=1</script> <img src=x onerror=window.ran=1> **bold** ${window.ran=1} {{value}}"
    fill(page, Sentence="The soup was cold.", Exemplars=text)
    page.locator("#paraphrase-button").click()
    answer = page.locator("#paraphrase-answer")
    expect(answer.locator(".about").first).to_contain_text(text)
    assert answer.locator("img, script, strong").count() == 0 and page.evaluate("window.ran") is None
    fill(page, Sentence="word " * 600)
    page.locator("#paraphrase-button").click()
    expect(answer.get_by_role("alert")).to_contain_text("too long")


@pytest.mark.parametrize(("width", "picture"), [(1280, "demo.png"), (390, "demo-phone.png")])
def test_the_trees_fit_the_screen(visit, width, picture, tmp_path):
    page = visit(width=width)
    page.locator("#paraphrase-examples tbody tr").first.click()
    trees = page.locator("#paraphrase-answer details[open] figure")
    expect(trees).to_have_count(2)
    expect(page.locator("#paraphrase-answer .result").first).to_be_in_viewport()
    exemplar, output = (tree.bounding_box() for tree in trees.all())
    assert (exemplar["y"] == output["y"]) == (width > 1000) and output["x"] + output["width"] <= width
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    folder = Path(os.environ.get("PARAFORM_SCREENSHOTS", tmp_path))
    page.screenshot(path=folder / picture, full_page=True, animations="disabled")


def test_ten_users_at_once_each_get_their_own_answer(url, monkeypatch):
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    from gradio_client import Client

    asked = [(f"The clerk sold {number} tickets.", "", [], "vgvae") for number in range(10, 20)]
    users = [Client(url, token=False, verbose=False, analytics_enabled=False) for _ in asked]
    with ThreadPoolExecutor(len(users)) as threads:
        got = list(threads.map(lambda user, row: user.predict(*row, api_name="/paraphrase"), users, asked))
    assert got == [answers.paraphrase(*row) for row in asked] and len(set(got)) == 10


def test_a_port_in_use_is_named(url, capsys):
    with pytest.raises(SystemExit, match="1"):
        main(["demo", "--port", str(urlsplit(url).port)])
    assert "Choose another with --port" in capsys.readouterr().err


def test_the_metrics_page_scores_a_pair(visit):
    from paraform.space import metric, serving

    server = serving.launch(metric.build(), "127.0.0.1")
    try:
        page = visit(server.local_url)
        for reference, distance in (("The bus stopped.", "0$"), ("Why did you ask me to come?", "[1-9]")):
            fill(page, Prediction="The bus stopped.", Reference=reference)
            page.get_by_role("button", name="Compare").click()
            expect(page.locator(".about")).to_have_text(re.compile(f"Tree edit distance: {distance}"))
    finally:
        server.close()
