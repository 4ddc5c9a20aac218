"""The report: one file that needs no network."""

import re
from base64 import b64encode
from collections import Counter
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from crowdlens.core.errors import counted
from crowdlens.core.files import read_json
from crowdlens.core.home import HOME
from crowdlens.report import naming, rebuild

Contents = dict[str, dict[str, Any]]
"""For each section: its `title`, and its `parts`, each with its kind, "table" or "figure"."""

LONG_TABLE, FIRST_ROWS = 24, 12
"""Of a table with more rows than the first number, about the second are shown at first."""


def _download(path: Path, form: str, kind: str) -> dict[str, str]:
    url = f"data:{kind};base64,{b64encode(path.read_bytes()).decode()}"
    return {"name": path.name, "form": form, "url": url}


def _with_flags(text: str) -> Markup:
    """A flag is set as code, so that no line breaks after its dashes."""
    flag = r"(?<!\S)--[a-z][a-z-]{0,20}"
    return Markup(re.sub(flag, r'<code class="flag">\g<0></code>', str(escape(text))))


def _with_tips(svg: str, group: str, tips: str) -> str:
    """Give each marker of a scatter a hover text."""
    start = svg.index(f'<g id="{group}"')
    waiting = tips.split("\n")

    def titled(marker: re.Match[str]) -> str:
        return f"<{marker[1]}{marker[2]}><title>{escape(waiting.pop(0))}</title></{marker[1]}>"

    markers = r"<(use|path)((?: (?!id=)[\w:-]+=\"[^\"]*\")+)\s*/>"
    return svg[:start] + re.sub(markers, titled, svg[start:], count=len(waiting))


def _inline(svg: str, name: str, tips: dict[str, str]) -> Markup:
    """Matplotlib has escaped all text. Ids are made unique, since figures share the page."""
    svg = re.sub(r"(?s)<(metadata|style).*?</\1>", "", svg[svg.index("<svg") :])
    for group, lines in tips.items():
        svg = _with_tips(svg, group, lines)
    ids = r'( id="|href="#|url\(#)'
    return Markup(re.sub(r"<[^>]*>", lambda tag: re.sub(ids, rf"\1{name}-", tag[0]), svg))


def _unfolded(table: dict[str, Any]) -> int:
    """How many rows are shown at first. A sortable table scrolls instead."""
    rows = table["rows"]
    count = len(rows) - table["details"]
    if count > LONG_TABLE and not table["sortable"]:
        count = FIRST_ROWS
    ends_in_heading = 0 < count < len(rows) and len(rows[count - 1]) == 1
    return int(count - ends_in_heading)


def _footnotes(parts: list[dict[str, Any]]) -> dict[str, int]:
    """The notes that several parts share, with their numbers."""
    uses = Counter(note for part in parts for note in part["notes"])
    shared = [note for note, count in uses.items() if count > 1]
    return {note: number for number, note in enumerate(shared, start=1)}


def _part(run: Path, name: str, kind: str) -> dict[str, Any]:
    part: dict[str, Any] = read_json(run / f"work/{name}.{kind}.json")
    if part["empty"]:
        return part
    part |= {"name": name, "is_table": kind == "table"}
    part["notes"] = list(dict.fromkeys(part["notes"]))
    if part["is_table"]:
        part["unfolded"] = _unfolded(part)
        part["files"] = [
            _download(run / f"tables/{name}.csv", "CSV", "text/csv"),
            _download(run / f"tables/{name}.tex", "LaTeX", "application/x-tex"),
        ]
    else:
        svg = (run / f"figures/{name}.svg").read_text(encoding="utf-8")
        part["svg"] = _inline(svg, name, part["tips"])
    return part


def render(run: Path, contents: Contents, provenance: dict[str, Any]) -> str:
    sections = []
    all_parts = []
    for name, section in contents.items():
        parts = [_part(run, *part) for part in section["parts"].items()]
        shown = [part for part in parts if not part["empty"]]
        all_parts += shown
        if shown:
            sections.append({"name": name, "title": section["title"], "parts": shown})
    environment = Environment(
        loader=FileSystemLoader(HOME / "report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "counted": counted,
        "file_name": naming.file_name,
        "without_folders": naming.without_folders,
        "with_flags": _with_flags,
    }
    papers = naming.is_of_papers(provenance["config"])
    return environment.get_template("report.html.j2").render(
        title=naming.title(provenance["config"]),
        papers=papers,
        flags=rebuild.flags(provenance["config"]) if papers else None,
        sections=sections,
        titles={part["name"]: part["title"] for part in all_parts},
        footnotes=_footnotes(all_parts),
        provenance=provenance,
    )
