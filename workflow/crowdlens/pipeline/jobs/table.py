from pathlib import Path

from crowdlens.config.context import Context
from crowdlens.pipeline.views import Needs, build
from crowdlens.report.tabular import empty_table, write_table
from crowdlens.studies.results import NothingToShowError


def main(name: str, view: str, needs: Needs, context: Context, out: list[Path]) -> None:
    """Write one table as CSV, Markdown and LaTeX, and its layout for the report."""
    try:
        table = build(view, needs, context)
    except NothingToShowError as why:
        table = empty_table(name, str(why))
    write_table(table, context, out)
