"""One annotator's several labels for one item."""

import numpy as np
import pandas as pd

from crowdlens.core.crowd import UNKNOWN
from crowdlens.core.errors import counted
from crowdlens.reading.sheet import Sheet


def without_repeats(
    rows: pd.DataFrame, exports: list[Sheet], setting: str | None
) -> tuple[pd.DataFrame, list[str]]:
    item, annotator = (pd.factorize(rows[role])[0] for role in ("item", "annotator"))
    pair = pd.Series(item * (annotator.max() + 1) + annotator)
    if np.diff(np.sort(pair)).all():
        return rows, []
    involved = pair.duplicated(keep=False).to_numpy()
    repeats = pd.DataFrame({"pair": pair[involved], "label": rows["label"].array[involved]})
    conflicting = repeats.groupby("pair")["label"].transform("nunique") > 1
    notes = []
    if exact := int(repeats.duplicated().sum()):
        notes.append(f"Left out {counted(exact, 'exact repeat')} of a label.")
    drop = repeats["pair"].duplicated(keep="first" if setting == "first" else "last")
    if count := repeats.loc[conflicting, "pair"].nunique():
        places = rows.index[repeats.index[conflicting]]
        sheet = exports[places[0][0]]
        who = rows["annotator"].iloc[repeats.index[conflicting][0]]
        if setting is None and who.startswith(UNKNOWN):
            raise sheet.error(
                "an item has several rows of votes without annotators, as on "
                f"{sheet.at([places[0][1]])}. Give each item one row and one id, or choose with "
                "--repeats first or last."
            )
        if setting == "error":
            raise sheet.error(
                f"{counted(count, 'time')} an annotator gave one item different labels, on "
                f"{sheet.at(line for k, line in places if k == places[0][0])}. "
                "Correct them, or choose with --repeats first, last or drop."
            )
        drop |= conflicting & (setting == "drop")
        kept = "none counts" if setting == "drop" else f"the {setting or 'last'} counts"
        notes.append(
            f"{counted(count, 'time')} an annotator gave one item different labels; {kept}."
        )
    keep = np.ones(len(rows), dtype=bool)
    keep[repeats.index[drop]] = False
    return rows[keep], notes
