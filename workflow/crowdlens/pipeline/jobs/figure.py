from pathlib import Path

import matplotlib as mpl

from crowdlens.config.context import Context
from crowdlens.core.plot import STYLE
from crowdlens.pipeline.views import Needs, build
from crowdlens.report.pictures import write_empty_plot, write_plot
from crowdlens.studies.results import NothingToShowError


def main(view: str, needs: Needs, context: Context, out: list[Path]) -> None:
    """Write one figure as SVG and PDF, and its caption for the report."""
    with mpl.rc_context(STYLE):
        try:
            write_plot(build(view, needs, context), context, out)
        except NothingToShowError as why:
            write_empty_plot(str(why), out)
