import json
import re
import signal
import subprocess
import sys

import pytest

from ideolens_spacy.cli.main import main


@pytest.fixture(scope="session")
def server(tiny_pipeline, tmp_path_factory):
    """The address of a real `ideolens serve`, which must also stop cleanly on Ctrl+C."""
    options = ["--port", "0", "--max-upload-mb", "1", "--allow-host", "desk.test"]
    command = [sys.executable, "-m", "ideolens_spacy", "serve", "-m", str(tiny_pipeline), *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = ""
            while not (address := re.search(r"is at (http://\S+)/", said)):
                line = process.stderr.readline()
                assert line, said
                said += line
            yield address[1]
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.communicate(timeout=60)[1]
        finally:
            process.kill()


@pytest.fixture
def analyze(tiny_pipeline, tmp_path):
    """What the command writes for a file: records, or a table's bytes."""

    def run(path, *options, ending=".json"):
        output = tmp_path / f"expected{ending}"
        with pytest.raises(SystemExit) as stop:
            main(["analyze", str(path), "-m", str(tiny_pipeline), "-o", str(output), *options])
        assert not stop.value.code
        return json.loads(output.read_bytes()) if ending == ".json" else output.read_bytes()

    return run
