import pytest

from ideolens_spacy.corpus.read import ReadOptions, read_records


@pytest.fixture
def messages():
    return []


@pytest.fixture
def put(tmp_path):
    """Write a file under tmp_path, byte for byte."""

    def put(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return put


@pytest.fixture
def read(messages):
    def read(*paths, **options):
        return list(read_records(paths, ReadOptions(**options), messages.append))

    return read
