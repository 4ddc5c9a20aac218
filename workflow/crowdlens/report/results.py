"""The intermediate results that one table or figure is built from."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from crowdlens.config.context import Context
from crowdlens.report.catalogue import KINDS


class Results:
    def __init__(self, paths: Iterable[Path], context: Context) -> None:
        self.context, frames = context, defaultdict(list)
        for path in paths:
            frame, (_, _, _, *place) = pd.read_parquet(path), path.with_suffix("").parts
            if len(place) > 1:
                frame.insert(0, "dataset", place.pop(0))
            if KINDS[place[0]].per_seed:
                frame["seed"] = int(place[1].removeprefix("seed"))
            if len(frame):
                frames[place[0]].append(frame)
        self._frames = {kind: pd.concat(held, ignore_index=True) for kind, held in frames.items()}

    def __getitem__(self, kind: str) -> pd.DataFrame:
        """All data sets' rows of one kind."""
        if kind not in self._frames:
            raise NothingToShowError
        return self._frames[kind]

    def __contains__(self, kind: str) -> bool:
        return kind in self._frames

    def by_dataset(self, kind: str) -> dict[str, pd.DataFrame]:
        return {str(name): rows for name, rows in self[kind].groupby("dataset", sort=False)}

    def stamp(self) -> str:
        """The preset, encoders and seeds behind a result."""
        parts, shown = [f"Preset {self.context.preset}"], self.context.datasets
        encoders = {name: held.encoder for name, held in shown.items() if held.encoder}
        seeds = {name: seed_count(held.seeds) for name, held in shown.items() if held.seeds}
        for described in (encoders, seeds):
            for value in (distinct := dict.fromkeys(described.values())):
                names = ", ".join(name for name in described if described[name] == value)
                parts.append(f"{value} ({names})" if len(distinct) > 1 else value)
        return "; ".join(parts) + "."

    def gold_gaps(self, names: Iterable[str]) -> list[str]:
        """A note for any parity figure: accurate labels inherit this gap."""
        audit = self._frames.get("audit", pd.DataFrame(columns=["dataset", "metric", "value"]))
        gaps = {name: lookup(audit, dataset=name, metric="gold_gap") for name in names}
        listed = ", ".join(
            f"{gap:.3f} in {name}" for name, gap in gaps.items() if not np.isnan(gap)
        )
        return [f"The gold labels' own DP difference is {listed}."] if listed else []

    def caveats(self, names: Iterable[str]) -> list[str]:
        shown = self.context.datasets
        return [f"{name}: {shown[name].note}" for name in dict.fromkeys(names) if shown[name].note]


class NothingToShowError(Exception):
    """No data set of the run has the results that a table or figure shows."""


def seed_count(seeds: int) -> str:
    return f"{seeds} seed{'s' * (seeds != 1)}"


def pick(rows: pd.DataFrame, **wanted: object) -> pd.DataFrame:
    """The rows with these values. NaN matches NaN."""
    mask = np.ones(len(rows), dtype=bool)
    for column, value in wanted.items():
        mask &= (rows[column].isna() if pd.isna(value) else rows[column] == value).to_numpy()
    return rows[mask]


def lookup(rows: pd.DataFrame, column: str = "value", **wanted: object) -> float:
    """One number, or NaN if no row matches."""
    found = pick(rows, **wanted)
    return float(found[column].iloc[0]) if len(found) else np.nan


def triple(rows: pd.DataFrame, **wanted: object) -> tuple[float, float, float]:
    value, low, high = (lookup(rows, column, **wanted) for column in ("value", "low", "high"))
    return value, low, high
