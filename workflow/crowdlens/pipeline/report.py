"""What rules/report.smk needs: the inputs of each table and figure, and of the report."""

import json
from pathlib import Path
from typing import Any

from crowdlens.config.context import preset_label
from crowdlens.core.files import digest, sha256
from crowdlens.core.home import HOME
from crowdlens.core.plugins import module_of
from crowdlens.pipeline.context import report_contents, reported_views, view_context
from crowdlens.pipeline.data import DataPlan
from crowdlens.pipeline.hashing import source_hash
from crowdlens.pipeline.run import Run
from crowdlens.pipeline.studies import StudyJob
from crowdlens.report.rebuild import recorded
from crowdlens.studies.registry import ANSWERS, VIEWS
from crowdlens.studies.spec import AnswersView, TableView, View

TABLE_FILES = ("tables/{}.csv", "tables/{}.md", "tables/{}.tex", "work/{}.table.json")
FIGURE_FILES = ("figures/{}.svg", "figures/{}.pdf", "work/{}.figure.json")
TABLES = [name for name, view in VIEWS.items() if isinstance(view, TableView)]
FIGURES = [name for name in VIEWS if name not in TABLES]


class ReportPlan:
    def __init__(self, run: Run, data: DataPlan) -> None:
        self.run = run
        self.data = data

    # One table or figure, which the wildcard `name` names

    def _jobs(self, wildcards: Any) -> list[StudyJob]:
        return [StudyJob(self.run, computation) for computation in VIEWS[wildcards.name].needs]

    def view(self, wildcards: Any) -> str:
        return VIEWS[wildcards.name].build

    def results(self, wildcards: Any) -> list[str]:
        self.run.having("models")  # waits for every survey, which the context also reads
        files = []
        for job in self._jobs(wildcards):
            for dataset in job.datasets():
                files += job.results(dataset)
        return list(dict.fromkeys(files))

    def needs(self, wildcards: Any) -> str:
        """The same files, by the class of their result and by data set."""
        needs = {}
        for job in self._jobs(wildcards):
            files = {dataset: job.results(dataset) for dataset in job.datasets()}
            needs[job.computation.result] = files
        return json.dumps(needs)

    def context(self, wildcards: Any) -> str:
        return view_context(self.run, self._jobs(wildcards))

    def view_hash(self, wildcards: Any) -> list[str]:
        modules = [module_of(self.view(wildcards))]
        if isinstance(VIEWS[wildcards.name], AnswersView):
            modules += [module_of(answer.build) for answer in ANSWERS]
        job = "table" if wildcards.name in TABLES else "figure"
        return [source_hash(job, *modules), sha256(HOME / "report/published.csv")]

    # The whole report

    def target(self, name: str | None = None) -> list[Path]:
        """The files of one named target, or of all tables and figures."""
        return self._files(
            [view for view in VIEWS.values() if name in (None, view.name, view.target)]
        )

    def reported(self) -> list[Path]:
        """The files of the tables and figures that this run's report shows."""
        return self._files(reported_views(self.run))

    def _files(self, views: list[View]) -> list[Path]:
        return [
            self.run.folder / pattern.format(view.name)
            for view in views
            for pattern in (TABLE_FILES if view.name in TABLES else FIGURE_FILES)
        ]

    def contents(self, wildcards: Any) -> str:
        return report_contents(self.run)

    def recorded_config(self, wildcards: Any) -> str:
        config = self.run.config
        preset = preset_label(config.preset, self.run.preset_is_modified)
        record = {"preset": preset, "config": recorded(config), "data": self.data.checksums()}
        return json.dumps(record)

    def templates(self, wildcards: Any) -> str:
        return digest({file.name: sha256(file) for file in (HOME / "report").glob("report*")})
