import io
from argparse import Namespace
from pathlib import Path

import pandas as pd

from crowdlens.cli.common import print_csv
from crowdlens.core.errors import CrowdlensError, counted, first_few
from crowdlens.core.plugins import load_plugins
from crowdlens.core.progress import say
from crowdlens.models.jury import ask, choose_jury
from crowdlens.models.saved import SavedModel
from crowdlens.reading.delimited import decode
from crowdlens.reading.describe import clean_texts
from crowdlens.reading.documents import open_document
from crowdlens.reading.nested import as_text
from crowdlens.reading.records import Records
from crowdlens.reading.sheet import Sheet


def _sheet(arguments: Namespace) -> Sheet:
    path = Path(arguments.texts)
    if path.suffix.lower() != ".txt" or arguments.text:
        document = open_document(arguments.texts, arguments.encoding, header=True)
        sheet = as_text(document.table() if isinstance(document, Records) else document)
        for note in sheet.notes:
            say(note)
        return sheet
    text = decode(path.name, path.read_bytes(), encoding=arguments.encoding)
    lines = list(io.StringIO(text.rstrip(), newline=None))
    if not lines:
        raise CrowdlensError(f"{path.name}: it is empty. Write one text per line.")
    return Sheet(path.name, pd.DataFrame({"text": lines}, range(1, len(lines) + 1)))


def main(arguments: Namespace) -> int:
    load_plugins(arguments.plugin)
    model, sheet = SavedModel.load(arguments.model), _sheet(arguments)
    jury = choose_jury(model.annotators, arguments.jury, arguments.where or [])
    item, text, context = (
        sheet.role(r, getattr(arguments, r)) for r in ("item", "text", "context")
    )
    if text is None:
        raise sheet.error(
            f"no text column was found among {first_few(sheet.rows)}. Name it with --text."
        )
    if (blank := sheet.rows[text].str.strip() == "").any():
        raise sheet.error(
            f"the text on {sheet.at(blank.index[blank])} is empty. Fill it in, or remove it."
        )
    if context and not model.pairs:
        say(f'Notice: the model was trained without contexts, so "{context}" is not read.')
    elif model.pairs and not context:
        say("Notice: the model was trained on texts with a context. Name one with --context.")
    contexts = sheet.rows[context] if context and model.pairs else sheet.rows[text].str[:0]
    cleaned = (clean_texts(column, model.merge_links) for column in (sheet.rows[text], contexts))
    texts = list(zip(*cleaned, strict=True))
    network = model.network(texts, arguments.device, arguments.encoder)
    table = ask(model, network, len(texts), jury, each=not arguments.summary)
    table.insert(0, "item", sheet.rows[item].to_numpy() if item else range(1, len(texts) + 1))
    say(f"{counted(len(texts), 'text')}, and a jury of {len(jury):,}.")
    print_csv(table, arguments.spreadsheet)
    return 0
