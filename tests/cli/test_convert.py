import json

import pytest
import spacy
from spacy.tokens import DocBin

from ideolens_spacy.cli.main import main


def convert(tmp_path, rows):
    source = tmp_path / "in.jsonl"
    source.write_text("\n".join(map(json.dumps, rows)))
    with pytest.raises(SystemExit) as exit_:
        main(["convert", str(source), "--output", str(tmp_path / "out.spacy")])
    assert exit_.value.code == 0
    return list(DocBin().from_disk(tmp_path / "out.spacy").get_docs(spacy.vocab.Vocab()))


def test_every_dropped_or_moved_item_is_reported(tmp_path, capsys):
    spans = [[2, 5, "Doubt"], [2, 6, "Doubt"], [1, 2, "Doubt"]]
    rows = [
        {"id": "a", "text": "A vile plan", "spans": spans},
        {"id": "b", "text": " ", "spans": []},
        {"id": "c", "text": "Nobody labelled this"},
    ]
    [doc] = convert(tmp_path, rows)
    assert [span.text for span in doc.spans["persuasion"]] == ["vile"]
    assert {
        "a: span moved to whole tokens: Doubt 2-5 to 2-6",
        "a: span dropped: same tokens and label as another: Doubt 2-6",
        "a: span dropped: only white space: Doubt 1-2",
        "b: row dropped: empty text",
        "c: row dropped: no label",
    } <= set(capsys.readouterr().err.splitlines())


def test_a_long_report_goes_to_a_file(tmp_path):
    convert(tmp_path, [{"text": "A vile plan", "spans": [[2, 5, "Doubt"]]}] * 30)
    assert len((tmp_path / "out.changes.log").read_text().splitlines()) == 30
    convert(tmp_path, [{"text": "A vile plan", "spans": [[2, 6, "Doubt"]]}])
    assert not (tmp_path / "out.changes.log").exists()
