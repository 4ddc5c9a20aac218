"""The results that one table or figure is built from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar, cast

from crowdlens.config.context import Context
from crowdlens.core.result import Result

R = TypeVar("R", bound=Result)


NO_ANALYSIS = 'The report lists each data set\'s analyses under "What was run".'
NOT_FOR_PUBLIC = "A public data set gets no such list."


class NothingToShowError(Exception):
    """No data set of the run has the results that a table or figure shows.

    Its message takes their place in the files.
    """

    def __init__(self, why: str = NO_ANALYSIS) -> None:
        super().__init__(f"No data set of this run has these results. {why}")


@dataclass(frozen=True)
class Results:
    context: Context
    found: Mapping[type[Result], Mapping[str, Sequence[Result]]]
    """For each kind of result that the view needs, and each data set: one, or one for each seed."""

    def title(self, number: str, title: str) -> str:
        """With a paper's number for it, such as "Table 1", only if the papers' data are shown."""
        return self.context.for_papers(f"{number}. {title}", title)

    def by_seed(self, kind: type[R]) -> dict[str, list[R]]:
        """Each data set's results, in the order of their seeds. There may be no data set."""
        if kind not in self.found:
            raise LookupError(f"{kind.__name__} is not among this view's needs in its spec.py.")
        return {dataset: cast(list[R], list(seeds)) for dataset, seeds in self.found[kind].items()}

    def of(self, kind: type[R], analysis: str | None = None) -> dict[str, R]:
        """Each data set's one result. With `analysis`, only of the data sets that have it."""
        return {
            dataset: result
            for dataset, [result] in self.by_seed(kind).items()
            if analysis is None or analysis in self.context.datasets[dataset].analyses
        }


T = TypeVar("T", bound=Mapping[str, object] | Sequence[object])


def required(found: T, why: str = NO_ANALYSIS) -> T:
    """What a view cannot do without. If there is none, the view is left out of the report.

    Give `why` if that can happen although the view's analysis ran.
    """
    if not found:
        raise NothingToShowError(why)
    return found
