import json
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fleetgauge.ingest import limits
from fleetgauge.ingest.text.json_stream import json_values

SCALARS = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=40)
)
VALUES = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=8,
)


@given(st.lists(VALUES, max_size=6), VALUES, st.integers(1, 30))
def test_items_and_their_lines_are_the_same_wherever_the_buffer_ends(
    tmp_path_factory, items, other, buffer
):
    path = tmp_path_factory.getbasetemp() / "stream.json"
    path.write_text(
        f'{{"meta": {json.dumps(other)}, "jobs": [\n'
        + ",\n".join(map(json.dumps, items))
        + '], "z": 1}'
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "MIB", buffer)
        found = list(json_values(SimpleNamespace(copy=SimpleNamespace(path=path)), ("jobs",)))
    assert [(item.line, item.value) for item in found] == list(enumerate(items, start=2))
