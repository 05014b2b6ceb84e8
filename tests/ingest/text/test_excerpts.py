import gzip

import pytest

from fleetgauge.ingest.text import compression, excerpts
from fleetgauge.ingest.text.excerpts import NoExcerptError, excerpt
from tests.support import take

LINES = ["node,gpus", *(f"n{number},8" for number in range(2, 400))]


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "inventory.csv.gz"
    path.write_bytes(gzip.compress("\r\n".join(LINES).encode("utf-8-sig")))
    return path


@pytest.fixture
def source(workspace, path):
    take(workspace, path)
    return workspace.sources()[0]


def test_lines_are_numbered_as_at_ingest_wherever_a_chunk_ends(source, monkeypatch):
    monkeypatch.setattr(compression, "_CHUNK_BYTES", 301)
    for line in range(1, 400, 7):
        expected = [pair for pair in enumerate(LINES, 1) if abs(pair[0] - line) <= 8]
        assert excerpt(source, line) == expected


def test_a_file_that_is_too_large_changed_or_gone_is_not_shown(source, path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(excerpts, "MOST_BYTES", 100)
        with pytest.raises(NoExcerptError, match="is over"):
            excerpt(source, 1)
    for changed in (b"node,gpus\nother,8\n", path.read_bytes()[:50]):
        path.write_bytes(changed)
        with pytest.raises(NoExcerptError, match="has changed"):
            excerpt(source, 1)
    path.unlink()
    with pytest.raises(NoExcerptError, match="not there"):
        excerpt(source, 1)
