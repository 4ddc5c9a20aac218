import json
import sys

from crowdlens.cli.terminal import Terminal
from crowdlens.core.errors import counted
from crowdlens.core.finding import OWN_FINDINGS


def test_the_bar_moves_within_one_line_and_gives_way_to_a_warning(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    terminal = Terminal(tmp_path, verbose=False)
    terminal.progress(1, 4)
    terminal.job_said("Warning: thin ice")
    terminal.progress(2, 4)
    terminal.end_progress()
    first, second = (line.split("\r") for line in capsys.readouterr().err.split("\n"))
    assert first[1].startswith("[######..................] 1 of 4 jobs")
    assert first[-1] == "\x1b[KWarning: thin ice"
    assert second[-2].startswith("[############............] 2 of 4 jobs")
    assert second[-1] == "\x1b[K"


def test_in_a_file_only_a_long_run_shows_progress(tmp_path, capsys, monkeypatch):
    seconds = [0]
    monkeypatch.setattr("crowdlens.cli.terminal.time.monotonic", lambda: seconds[0])
    for each, lines in ((0.1, 0), (10, 4)):
        terminal = Terminal(tmp_path, verbose=False)
        for done in range(101):
            seconds[0] += each
            terminal.progress(done, 100)
        assert len(capsys.readouterr().err.splitlines()) == lines


def test_many_warnings_and_findings_fit_in_forty_lines(tmp_path, capsys):
    rows = [[{"text": f"Question {k}?", "mark": ""}, {"text": "Yes. " * 60}] for k in range(10)]
    (tmp_path / "work").mkdir()
    (tmp_path / "work/findings.table.json").write_text(
        json.dumps({"title": OWN_FINDINGS, "rows": rows})
    )
    terminal = Terminal(tmp_path, verbose=False)
    terminal.say("\n".join(["read"] * 14))
    for seed in range(3):
        for kind in "abcdefgh":
            terminal.job_said(f"[train/seed{seed}] Warning: {kind} on {counted(seed + 1, 'item')}.")
    terminal.answers(tmp_path, ["The report.", "Beside it."])
    printed = capsys.readouterr().err
    assert len(printed.splitlines()) <= 40
    assert printed.count("Warning: a") == 1
    assert "There are more warnings in the logs." in printed
    assert all(f"Question {k}?" in printed for k in range(10))
