"""What a table or figure is told about the run that it shows."""

from crowdlens.config.base import Settings


class Shown(Settings):
    """One data set."""

    note: str = ""
    encoder: str = ""
    seeds: int = 0
    """0 for a result that does not depend on the seeds."""
    public: bool = False
    """It was downloaded, so it may stand beside published figures of that name."""
    gold_is_vote: bool = False
    paired_with: str | None = None


class Context(Settings):
    preset: str
    """Its name, followed by "(modified)" if the config overrides it."""
    trains: bool = False
    """Some data set has annotator models. Set for drawings, which need no results."""
    datasets: dict[str, Shown]
