"""Every table and figure: what builds it, and from which results. The Snakefile reads this."""

from dataclasses import dataclass

from crowdlens.config.dataset import Analysis


@dataclass(frozen=True)
class Kind:
    """A kind of intermediate result: `work/<data set>/<kind>[/seed<k>].parquet`."""

    analysis: Analysis | None = None
    """The analysis that makes it; None if every data set has it."""
    per_seed: bool = False


KINDS = {
    "counts": Kind(),
    "about": Kind(),
    "attributes": Kind(),
    "scores": Kind("models", per_seed=True),
    "newcomers": Kind("models", per_seed=True),
    "map": Kind("models"),
    "consensus": Kind("aggregate"),
    "fair": Kind("fairness"),
    "workers": Kind("aggregate"),
    "audit": Kind("fairness"),
    "null": Kind("fairness"),
    "removal": Kind("fairness"),
    "downstream": Kind("downstream", per_seed=True),
}


@dataclass(frozen=True)
class Output:
    builder: str
    """`module.function` under `crowdlens.report`."""
    needs: str
    """Kinds, separated by spaces."""
    section: str
    target: str | None = None
    """A named target that builds it, besides its own name."""

    @property
    def is_table(self) -> bool:
        return self.builder.startswith("tables.")

    @property
    def module(self) -> str:
        return f"crowdlens.report.{self.builder.rpartition('.')[0]}"


# In the order of the report.
OUTPUTS = {
    "findings": Output("tables.findings.findings", "counts consensus audit", "summary"),
    "claims-aart": Output("tables.claims.aart", "scores map", "summary"),
    "heads": Output("tables.heads.heads", "scores", "summary"),
    "claims-truth": Output("tables.claims.truth", "audit removal consensus downstream", "summary"),
    "figure1": Output("figures.architectures.figure1", "", "aart"),
    "table1": Output("tables.aart.table1", "scores", "aart"),
    "table2": Output("tables.data.table2", "counts", "aart"),
    "figure2": Output("figures.models.figure2", "map", "aart"),
    "table3": Output("tables.aart.table3", "scores", "aart"),
    "table4": Output("tables.aart.table4", "scores", "aart"),
    "h1": Output("tables.workers.h1", "audit", "truth"),
    "td-figure1": Output("figures.workers.figure1", "workers null audit", "truth", "h1"),
    "td-figure2": Output("figures.workers.figure2", "workers null audit", "truth", "h1"),
    "td-figure3": Output("figures.workers.figure3", "workers null audit", "truth", "h1"),
    "td-figure4": Output("figures.workers.figure4", "workers null audit", "truth", "h1"),
    "h2": Output("tables.workers.h2", "removal audit", "truth"),
    "td-figure5": Output("figures.truth.figure5", "removal audit", "truth", "h2"),
    "td-figure6": Output("figures.truth.figure6", "removal audit", "truth", "h2"),
    "h3": Output("tables.consensus.h3", "consensus", "truth"),
    "h3-figure": Output("figures.truth.h3", "consensus", "truth", "h3"),
    "h4": Output("tables.downstream.h4", "downstream audit", "truth"),
    "h4-figure": Output("figures.downstream.h4", "downstream audit", "truth", "h4"),
    "h5": Output("tables.downstream.h5", "downstream audit", "truth"),
    "h5-figure": Output("figures.downstream.h5", "downstream audit", "truth", "h5"),
    "table5": Output("tables.additions.table5", "scores", "additions"),
    "differences": Output("tables.additions.differences", "scores", "additions"),
    "conditions": Output("tables.additions.conditions", "scores", "additions"),
    "newcomers": Output("tables.additions.newcomers", "newcomers", "additions"),
    "newcomers-figure": Output("figures.models.newcomers", "newcomers", "additions", "newcomers"),
    "fair": Output("tables.consensus.fair", "fair", "additions", "h3"),
    "chance": Output("tables.workers.chance", "audit", "additions", "h1"),
    "workers": Output("tables.workers.workers", "workers audit", "additions", "h1"),
    "agreement": Output("tables.data.agreement", "counts", "additions"),
    "attributes": Output("tables.data.attributes", "attributes", "additions"),
    "analyses": Output("tables.data.analyses", "about", "data"),
}
