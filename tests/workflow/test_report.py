"""The report in a browser, and its tables in LaTeX."""

import re

import pytest
from playwright.sync_api import sync_playwright

from crowdlens.core.files import read_json
from crowdlens.report.html import render
from helpers import ROOT, compile_tables

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]


@pytest.fixture(params=["small", "quick"])
def results(request):
    if request.param != "small":
        return ROOT / "results/reference" / request.param
    return request.getfixturevalue("finished") / "results/demo"


@pytest.fixture
def browser(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=FLAGS)


def test_the_page(browser, results):
    report, page, problems = results / "report.html", browser.new_page(), []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda r: problems.extend({r.url} - {report.as_uri()}))
    page.goto(report.as_uri())
    for width in (390, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    ids = page.eval_on_selector_all("[id]", "all => all.map(e => e.id)")
    links = page.eval_on_selector_all("a", "all => all.map(a => a.getAttribute('href'))")
    assert len(ids) == len(set(ids))
    assert all(link.startswith("data:") or link[1:] in ids for link in links)

    column = page.locator("#workers thead th").all_text_contents().index("Labels")

    def label_counts():
        cells = page.locator(f"#workers tbody tr:not([hidden]) td:nth-child({column + 1})")
        return [int(cell.replace(",", "")) for cell in cells.all_text_contents()]

    unsorted = label_counts()
    page.locator("#workers thead button").nth(column).click()
    assert label_counts() == sorted(unsorted) != unsorted
    page.locator("#workers input").fill("no such worker")
    assert label_counts() == []
    assert "with the majority" in page.locator("#figure2 svg title").first.text_content()
    assert problems == []
    assert report.stat().st_size < 3e6


def test_it_reads_without_javascript(browser, results):
    page = browser.new_context(java_script_enabled=False).new_page()
    page.goto((results / "report.html").as_uri())
    assert "Annotator-level F1" in page.locator("#table1").inner_text()
    assert page.locator("#figure2 svg").is_visible()


def test_a_users_report_opens_with_the_answers(browser, finished):
    page = browser.new_page(viewport={"width": 1280, "height": 800}, java_script_enabled=False)
    page.goto((finished / "results/demo/report.html").as_uri())
    for question in ("be trusted", "served worse", "Which annotators", "be relabelled"):
        answer = page.locator("#findings .answer", has=page.locator(".question", has_text=question))
        box = answer.bounding_box()
        assert box["y"] + box["height"] <= 800
        assert page.locator(f"section{answer.locator('a').get_attribute('href')}").count() == 1

    text = page.locator("body").text_content()
    assert re.findall(r"\b[HA][1-7]\b|[Pp]reset|(?:Table|Figure|Worker) \d|sim\d\d", text) == []
    assert [folder for folder in (finished, ROOT) if str(folder) in page.content()] == []
    notes = page.locator(".notes li:not(:last-child), #footnotes li").all_text_contents()
    assert len(notes) == len(set(notes)) > 3

    last_row = page.locator("#doubts tbody tr").last
    assert not last_row.is_visible()
    page.locator("#doubts summary").click()
    assert last_row.is_visible()


def test_no_two_figures_have_the_same_number(finished):
    figures = map(read_json, (finished / "results/demo/work").glob("*.figure.json"))
    titles = [figure.get("title", "") for figure in figures]
    numbers = [title.partition(".")[0] for title in titles if title.startswith("Figure")]
    assert len(numbers) == len(set(numbers)) > 3


def test_the_tables_compile(program, results, tmp_path):
    assert compile_tables(program("pdflatex"), results, tmp_path).startswith(b"%PDF")


@pytest.mark.parametrize(
    "results", sorted((ROOT / "results/reference/tuned").iterdir()), ids=lambda part: part.name
)
def test_the_tuned_references_tables_compile(program, results, tmp_path):
    assert compile_tables(program("pdflatex"), results, tmp_path).startswith(b"%PDF")


def test_provenance_of_format_1_still_renders(finished):
    contents = {"data": {"title": "Data", "parts": {"analyses": "table"}}}
    provenance = read_json(ROOT / "tests/stored/v1/provenance.json")
    page = render(finished / "results/demo", contents, provenance)
    assert "<dd>c7cfd1bd2e9c7db5bb47e8895170fff3d808f270</dd>" in page
    assert "train_frozen" not in page  # times are left out of a report on a user's data
    provenance["config"]["datasets"]["simulated"]["sources"] = {"a.csv": {}}
    assert "<dt>train_frozen</dt>" in render(finished / "results/demo", contents, provenance)
