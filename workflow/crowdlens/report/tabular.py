"""Write a `Table` as CSV, Markdown and LaTeX, and its layout for the HTML report."""

from dataclasses import asdict
from pathlib import Path

import pandas as pd

from crowdlens.config.context import Context
from crowdlens.core.files import write_json, write_text
from crowdlens.core.spreadsheet import write_csv
from crowdlens.core.table import Cell, Row, Table
from crowdlens.report.markup import latex, markdown
from crowdlens.report.naming import only_dataset, unnamed


def empty_table(title: str, why: str) -> Table:
    return Table(title, why, pd.DataFrame(columns=["dataset"]), [], [])


def _cells(row: Row) -> list[dict[str, str]]:
    return [asdict(Cell(cell) if isinstance(cell, str) else cell) for cell in row]


def write_table(table: Table, context: Context, files: list[Path]) -> None:
    rows, details = table.rows, table.details
    notes = [*table.notes, *context.caveats(table.data["dataset"])]
    if only := only_dataset(context):
        rows, details = ([row for row in part if row != [only]] for part in (rows, details))
    layout = {
        "empty": not (rows or details),
        "title": table.title,
        "caption": table.caption,
        "stamp": context.stamp(),
        "notes": unnamed(notes, context),
        "header": table.header,
        "rows": [_cells(row) for row in [*rows, *details]],
        "details": len(details),
        "as_list": table.as_list,
        "words": table.words,
        "sortable": table.sortable,
    }
    as_csv, as_markdown, as_latex, as_json = files
    write_csv(as_csv, table.data)
    write_text(as_markdown, markdown(layout))
    write_text(as_latex, latex(layout))
    write_json(as_json, layout)
