import subprocess
import sys
from pathlib import Path

import pytest

from ideolens_spacy.cli import console
from ideolens_spacy.cli.main import main

FILES = {
    "good.csv": b"text,label,user\nsome words,a,u\nmore words,b,u\n",
    "binary.txt": bytes(range(256)) * 4,
    "outside.jsonl": b'{"text": "short", "spans": [[0, 99, "Doubt"]]}',
    "escape.csv": b"a\x1b[2J,b\n1,2\n",
}


@pytest.mark.parametrize(
    "command, words",
    [
        ("analyze missing.csv", "missing.csv: no such file"),
        ("analyze binary.txt", "binary.txt: is a binary file"),
        ("analyze good.csv --output good.csv", "would replace the input"),
        ("analyze . --output good.csv", "would replace the input"),
        ("analyze good.csv --output out.doc", "must end in one of"),
        ("analyze good.csv --encoding klingon", "not a known encoding"),
        ("analyze good.csv --model no_such_model", "no_such_model"),
        ("analyze escape.csv", r"a\x1b[2J"),
        ("convert outside.jsonl -o out.spacy", "outside.jsonl, line 1: the span from 0 to 99"),
        ("convert good.csv --by user -o out.spacy", "'u' has conflicting labels"),
        ("convert good.csv -o good.csv/out.spacy", "good.csv"),
    ],
)
def test_a_fault_is_one_line_and_changes_nothing(tmp_path, monkeypatch, capsys, command, words):
    monkeypatch.chdir(tmp_path)
    for name, content in FILES.items():
        Path(name).write_bytes(content)
    with pytest.raises(SystemExit) as exit_:
        main(command.split())
    out, err = capsys.readouterr()
    assert (exit_.value.code, out) == (1, "")
    assert err.splitlines()[-1].startswith("Error: ")
    assert words in err.splitlines()[-1]
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == FILES


def test_control_characters_cannot_drive_the_terminal(capsys):
    console.notify("\x1b]0;title\x07 \x9b2J \u202eé\r")
    console.print_json_lines([{"text": "\x1b \x9b é"}])
    out, err = capsys.readouterr()
    assert err == "\\x1b]0;title\\x07 \\x9b2J \\u202eé\\r\n"
    assert out == '{"text": "\\u001b \\u009b é"}\n'


def test_a_log_shows_progress_and_time_left(monkeypatch, capsys):
    clock = iter(range(0, 1000, 60))
    monkeypatch.setattr(console, "monotonic", lambda: next(clock))
    assert list(console.progress("abcd", "Analysing", total=4)) == list("abcd")
    first = capsys.readouterr().err.splitlines()[0]
    assert first.split() == "Analysing: 1, 25%, 01:00 gone, 03:00 left".split()  # noqa: SIM905


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "ideolens_spacy", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"torch", "spacy", "ray"}
