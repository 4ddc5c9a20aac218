import os
import re
import runpy
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest

from crowdlens.config.load import parse_yaml
from helpers import ROOT, built_in, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
OWN_DATA = ROOT / "docs/own-data.md"
HOW_TOS = ("agreement", "judges", "annotator-groups", "next-labels", "scoring")
ONE_SEED = """
crowdlens() {
  if [ "$1" = audit ]; then set -- "$@" --seeds 1; fi
  command crowdlens "$@"
}
"""
"""An audit's three seeds would only repeat the same jobs."""


def test_the_config_reference_is_current():
    tool = runpy.run_path(str(ROOT / "tools/config_docs.py"))
    assert tool["PAGE"].read_text() == tool["page"]()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def blocks(page, *languages):
    pattern = rf"(?s)```({'|'.join(languages)})\n(.*?)```"
    return re.findall(pattern, page.read_text())


def run_examples(page, folder, *languages):
    """Run a page's examples in order, beside a copy of examples/. Returns what they print."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    path = f"{Path(sys.executable).parent}:{os.defpath}"
    printed = ""
    for language, code in blocks(page, *languages):
        words = ["bash", "-ec", ONE_SEED + code] if language == "bash" else ["python", "-c", code]
        printed += run(*words, cwd=folder, PATH=path).stdout
    return printed


def test_the_own_data_page_works_as_written(tmp_path):
    printed = run_examples(OWN_DATA, tmp_path, "bash", "python")
    assert printed.count("item,verdict,disagreement") == 3
    assert "The gap between groups went from" in printed
    assert "Predicting each annotator" in (tmp_path / "audit/report.html").read_text()


@pytest.mark.parametrize("name", HOW_TOS)
def test_a_how_to_works_as_written(name, tmp_path):
    """A block of text after a command shows how its lines, or the first of them, begin."""
    page = ROOT / f"docs/{name}.md"
    printed = run_examples(page, tmp_path, "bash").splitlines()
    assert len(printed) > 1
    for _, shown in blocks(page, "text"):
        for line in shown.splitlines():
            assert any(found.startswith(line) for found in printed), line


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page != OWN_DATA and blocks(page, "python")],
    ids=lambda page: page.name,
)
def test_python_examples_run_and_print(page, tmp_path):
    assert run_examples(page, tmp_path, "python")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "yaml")], ids=lambda page: page.name
)
def test_configs_are_valid(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    for _, text in blocks(page, "yaml"):
        assert built_in(**parse_yaml(text, page.name)).use


def test_the_readmes_first_table_has_the_tuned_references_figures():
    tables = sorted(ROOT.glob("results/reference/tuned/**/table1.csv"))
    # Figure 2's run repeats one of the three seeds that the README's cell is the mean of.
    tables.remove(ROOT / "results/reference/tuned/racial-bias-map/tables/table1.csv")
    means = pd.concat(map(pd.read_csv, tables)).set_index(["dataset", "model", "metric"])["mean"]
    table = (ROOT / "README.md").read_text().partition("| AART as published")[2]
    rows = table.partition("\n\n")[0].splitlines()[1:]
    models = ["aart", "aart-threshold", "pooled", "pooled-no-attributes", "pooled-ensemble"]
    models += ["pooled-no-attributes-ensemble"]
    models += ["single-task", "multi-task", "multi-task-frozen", "aart-plain"]
    for model, row in zip(models, rows, strict=True):
        cells = row.strip("| ").split(" | ")[1:]
        for dataset, cell in zip(["mda", "irony", "racial-bias"], cells, strict=True):
            scores = [means.get((dataset, model, f1)) for f1 in ("annotator_f1", "global_f1")]
            assert cell == ("not run" if None in scores else "{:.1f} / {:.1f}".format(*scores))
