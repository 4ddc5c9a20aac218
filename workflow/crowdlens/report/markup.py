"""A laid-out table as Markdown and as LaTeX. Users' text stays text in both."""

import re
from typing import Any

LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "±": r"$\pm$",
    "†": r"\dag{}",
} | {character: f"\\{character}" for character in "&%$#_{}"}


def escape_latex(text: str) -> str:
    return "".join(LATEX.get(character, character) for character in " ".join(text.split()))


def escape_markdown(text: str) -> str:
    return re.sub(r"([\\`*_|<>&$~]|\](?=[(\[]))", r"\\\1", " ".join(text.split()))


def _title(table: dict[str, Any]) -> str:
    title: str = table["title"]
    return title if title.endswith("?") else f"{title}."


def markdown(table: dict[str, Any]) -> str:
    def cell(held: dict[str, str]) -> str:
        wrap = {"best": "**{}**", "second": "<u>{}</u>"}.get(held["mark"], "{}")
        lines = [wrap.format(escape_markdown(held["text"])), escape_markdown(held["below"])]
        return "<br>".join(filter(None, lines))

    width, words = len(table["header"]), table["words"]
    grid = [[escape_markdown(title) for title in table["header"]]]
    grid.append(["---"] * words + ["---:"] * (width - words))
    for row in table["rows"]:
        heading = [f"**{cell(row[0])}**"] + [""] * (width - 1)
        grid.append(heading if len(row) == 1 else [cell(held) for held in row])
    lines = "\n".join(f"| {' | '.join(cells)} |" for cells in grid) if width else ""
    above = f"**{escape_markdown(_title(table))}** {escape_markdown(table['caption'])}"
    below = [escape_markdown(note) for note in [table["stamp"], *table["notes"]]]
    return "\n\n".join(filter(None, [above, lines, *below])) + "\n"


def latex(table: dict[str, Any]) -> str:
    """A longtable, which breaks across pages. It needs the packages booktabs and longtable."""
    width, words = len(table["header"]), table["words"]
    if not width:
        return escape_latex(table["caption"]) + "\n"

    def cell(held: dict[str, str]) -> str:
        wrap = {"best": r"\textbf{%s}", "second": r"\underline{%s}"}.get(held["mark"], "%s")
        return wrap % escape_latex(held["text"])

    def column(k: int) -> str:
        longest = max((len(row[k]["text"]) for row in table["rows"] if len(row) > 1), default=0)
        return "r" if k >= words else "l" if longest < 30 else rf"p{{{0.7 / words:.2f}\linewidth}}"

    caption = " ".join([_title(table), table["caption"], table["stamp"], *table["notes"]])
    lines = [
        r"% Needs \usepackage{booktabs,longtable}.",
        r"{\scriptsize\setlength{\tabcolsep}{3pt}\setlength{\LTcapwidth}{\linewidth}",
        rf"\begin{{longtable}}{{{''.join(column(k) for k in range(width))}}}",
        rf"\caption{{{escape_latex(caption)}}} \\ \toprule",
        " & ".join(escape_latex(title) for title in table["header"]) + r" \\ \midrule",
    ]
    for row in table["rows"]:
        if len(row) == 1:
            lines.append(rf"\multicolumn{{{width}}}{{l}}{{\emph{{{cell(row[0])}}}}} \\*")
            continue
        lines.append(" & ".join(cell(held) for held in row) + r" \\")
        if any(held["below"] for held in row):
            lines.append(" & ".join(escape_latex(held["below"]) for held in row) + r" \\[2pt]")
    return "\n".join([*lines, r"\bottomrule", r"\end{longtable}}"]) + "\n"
