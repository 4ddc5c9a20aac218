"""What a table or figure is told about the run that it shows."""

from collections.abc import Iterable

from crowdlens.config.base import Settings
from crowdlens.core.alias import alias
from crowdlens.core.errors import counted


def preset_label(name: str, modified: bool) -> str:
    return f"{name} (modified)" if modified else name


def seed_count(seeds: int) -> str:
    return counted(seeds, "seed")


def _each_value(by_dataset: dict[str, str]) -> list[str]:
    """Each distinct value. If there are several, each names its data sets."""
    datasets: dict[str, list[str]] = {}
    for dataset, value in by_dataset.items():
        datasets.setdefault(value, []).append(dataset)
    if len(datasets) == 1:
        return list(datasets)
    return [f"{value} ({', '.join(names)})" for value, names in datasets.items()]


class Shown(Settings):
    """One data set."""

    analyses: tuple[str, ...] = ()
    note: str = ""
    encoder: str = ""
    seeds: int = 0
    """0 for a result that does not depend on the seeds."""
    public: bool = False
    """It is one of the papers', so it may stand beside published figures of that name."""
    show_ids: bool = False
    gold_is_vote: bool = False
    paired_with: str | None = None

    @property
    def tests_a_paper(self) -> bool:
        """A user's own data say nothing about a paper, and a paired set is only a control."""
        return self.public and not self.paired_with

    def annotator(self, number: int, annotator_id: str) -> str:
        """What to call the annotator who is `number` among the sorted ids, counted from 1."""
        return annotator_id if self.show_ids and not self.public else alias(number)


class Context(Settings):
    preset: str
    modified: bool = False
    """The config overrides the preset."""
    trains: bool = False
    """Some data set has annotator models. Set for drawings, which need no results."""
    datasets: dict[str, Shown]

    @property
    def papers(self) -> bool:
        """Whether any of the papers' data is shown. A user's own results speak of no paper."""
        return any(shown.public for shown in self.datasets.values())

    def for_papers(self, text: str, otherwise: str = "") -> str:
        return text if self.papers else otherwise

    def stamp(self) -> str:
        """The encoders and seeds behind a result, and for the papers' data the preset."""
        datasets = self.datasets.items()
        encoders = {name: shown.encoder for name, shown in datasets if shown.encoder}
        seeds = {name: seed_count(shown.seeds) for name, shown in datasets if shown.seeds}
        parts = [*_each_value(encoders), *_each_value(seeds)]
        if self.papers:
            parts.insert(0, f"Preset {preset_label(self.preset, self.modified)}")
        return "; ".join(parts) + "." if parts else ""

    def caveats(self, names: Iterable[str]) -> list[str]:
        """The notes that the config has on these data sets."""
        notes = {name: self.datasets[name].note for name in names}
        return [f"{name}: {note}" for name, note in notes.items() if note]
