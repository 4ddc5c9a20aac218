"""What a run shows: one progress bar, the jobs' warnings and errors, and then the answers."""

import os
import re
import shutil
import sys
import time
from pathlib import Path

from crowdlens.core.disk import NO_ROOM, explain
from crowdlens.core.progress import say
from crowdlens.pipeline.call import REFUSAL
from crowdlens.report.terminal import findings_lines

MOST_LINES = 40
FEWEST_FOR_FINDINGS = 12
MOST_WARNINGS = 5
LINES_OF_A_LOG = 25
BAR = 24
SECONDS_BETWEEN_LINES = 60
"""In a file, where no bar can move, each fifth of the jobs gets a line if it took this long."""
JOB_LINE = re.compile(r"(?:\[[\w./-]+\] )?(.*)", re.DOTALL)
WARNING = re.compile(r"Warning: |Notice: |damaged|not resumed|done again")
COUNT = re.compile(r"\d[\d,.]*(?:( \w+?)s?\b)?")
"""Warnings that differ only in a number, and in the plural after it, are of one kind."""
STILL_WORKING = re.compile(r"min left$|checkpoint saved$|as the server asks")
NO_ROOM_CODES = {os.strerror(code): code for code in NO_ROOM}
NO_ROOM_LEFT = re.compile("|".join(NO_ROOM_CODES))


class Terminal:
    def __init__(self, folder: Path, verbose: bool) -> None:
        self.folder, self.verbose = folder, verbose
        self._said: list[str] = []
        self._is_full = False
        self._warnings: set[str] = set()
        self._done = self._total = 0
        self._doing = self._drawn = ""
        self._fifths, self._last_line = 0, time.monotonic()

    def say(self, message: str) -> None:
        self._draw("")
        self._said += message.split("\n")
        say(message)

    def _draw(self, text: str) -> None:
        if sys.stderr.isatty() and text != self._drawn:
            self._drawn = text
            width = shutil.get_terminal_size().columns - 1
            print(f"\r{text[:width]}\x1b[K", end="", file=sys.stderr, flush=True)

    def _draw_bar(self) -> None:
        if self._total:
            full = BAR * self._done // self._total
            bar = "#" * full + "." * (BAR - full)
            self._draw(f"[{bar}] {self._done} of {self._total} jobs  {self._doing}")

    def progress(self, done: int, total: int) -> None:
        self._done, self._total, self._doing = done, total, ""
        fifths, now = 5 * done // max(total, 1), time.monotonic()
        is_due = self._fifths < fifths < 5 and now - self._last_line >= SECONDS_BETWEEN_LINES
        if is_due and not sys.stderr.isatty():
            self._fifths, self._last_line = fifths, now
            self.say(f"{done} of {total} jobs are done.")
        self._draw_bar()

    def end_progress(self) -> None:
        self._draw("")

    def snakemake_said(self, line: str) -> None:
        """A full disk is told once, and what follows from it not at all."""
        if full := NO_ROOM_LEFT.search(line):
            self._refusal(explain(OSError(NO_ROOM_CODES[full[0]], full[0]), self.folder.resolve()))
            self._is_full = True
        elif not self._is_full:
            self.say(line)

    def _refusal(self, message: str) -> None:
        if message.split("\n")[0] not in self._said:
            self.say(message)

    def job_said(self, line: str) -> None:
        """Every line is in the job's log. A warning is also shown, once."""
        message = JOB_LINE.sub(r"\1", line, count=1)
        if STILL_WORKING.search(message):
            self._doing = line
        elif WARNING.search(message) and message not in self._said:
            kind = COUNT.sub(r"\1", message)
            if kind not in self._warnings:
                self._warnings.add(kind)
                if len(self._warnings) <= MOST_WARNINGS:
                    self.say(line)
                elif len(self._warnings) == MOST_WARNINGS + 1:
                    self.say("There are more warnings in the logs. --verbose shows them all.")
        self._draw_bar()

    def job_failed(self, rule: str, logs: list[str], remark: str) -> None:
        """A refusal stands alone, once. Any other failure comes with the end of its log."""
        paths = [self.folder / log for log in logs if (self.folder / log).is_file()]
        text = "\n" + "".join(path.read_text(errors="replace") for path in paths)
        _, refused, why = text.partition(f"\n{REFUSAL}")
        if refused:
            self._refusal(why.strip())
        elif NO_ROOM_LEFT.search(text):
            self.snakemake_said(text)
        elif not self._is_full:
            ending = text.strip().splitlines()[-LINES_OF_A_LOG:]
            where = f" Its log is {paths[0]}." if paths else ""
            self.say("\n".join(filter(None, [*ending, remark, f"The job {rule} failed.{where}"])))

    def answers(self, run: Path, where: list[str]) -> None:
        """The findings get the lines that are left."""
        room = MOST_LINES - len(self._said) - len(where) - 2
        findings = findings_lines(run, max(room, FEWEST_FOR_FINDINGS))
        self.say("\n".join(["", *findings, "", *where] if findings else where))
