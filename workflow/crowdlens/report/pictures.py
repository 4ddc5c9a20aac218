"""Write a `Plot` as SVG and PDF, and its caption for the HTML report."""

import textwrap
from pathlib import Path

from matplotlib.figure import Figure

from crowdlens.config.context import Context
from crowdlens.core.files import atomic, write_json
from crowdlens.core.plot import Plot
from crowdlens.report.naming import unnamed

CHARACTERS_PER_INCH = 17


def _save(figure: Figure, footer: str, as_svg: Path, as_pdf: Path) -> None:
    width = int(CHARACTERS_PER_INCH * figure.get_figwidth())
    figure.supxlabel(textwrap.fill(footer, width), fontsize=7, color="#555555")
    # Without a date, the same figure gives the same bytes.
    with atomic(as_svg) as partial:
        figure.savefig(partial, format="svg", metadata={"Date": None})
    with atomic(as_pdf) as partial:
        figure.savefig(partial, format="pdf", metadata={"CreationDate": None})


def write_empty_plot(why: str, files: list[Path]) -> None:
    as_svg, as_pdf, as_json = files
    _save(Figure(figsize=(6, 0.5)), why, as_svg, as_pdf)
    write_json(as_json, {"empty": True})


def write_plot(plot: Plot, context: Context, files: list[Path]) -> None:
    as_svg, as_pdf, as_json = files
    # The setting stands in the picture too, since a figure travels without its caption.
    footer = context.stamp()
    for dataset in plot.datasets:
        if context.datasets[dataset].gold_is_vote:
            footer += f" {dataset}: gold is the crowd's own vote."
    _save(plot.figure, footer, as_svg, as_pdf)
    described = {
        "empty": False,
        "title": plot.title,
        "caption": plot.caption,
        "tips": plot.tips,
        "stamp": "",
        "notes": unnamed([*plot.notes, *context.caveats(plot.datasets)], context),
    }
    write_json(as_json, described)
