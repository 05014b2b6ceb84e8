import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fleetgauge.ingest.text import line_stream


@given(text=st.text('aé"|\x01 \n', max_size=60), block=st.integers(1, 30))
def test_lines_keep_their_text_and_number_wherever_blocks_end(tmp_path_factory, text, block):
    path = tmp_path_factory.getbasetemp() / "lines.txt"
    path.write_bytes(text.encode())
    expected = [(n, line or None) for n, line in enumerate(text.splitlines(), start=1)]
    with pytest.MonkeyPatch.context() as patch, duckdb.connect() as db:
        patch.setattr(line_stream, "BLOCK_BYTES", block)
        db.register("lines", line_stream.LineStream(path))
        assert [db.sql("from lines").fetchall() for _ in range(2)] == [expected, expected]
