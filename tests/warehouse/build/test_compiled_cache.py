"""When a compiled build is reused, and when dbt must compile another."""

import pytest

from fleetgauge.ingest import raw_schemas
from fleetgauge.warehouse.build import compiled_cache
from tests.support import write


@pytest.fixture
def recordings(tmp_path, monkeypatch):
    made = []
    monkeypatch.setenv("FLEETGAUGE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(
        compiled_cache, "run_dbt", lambda *_, variables, **__: made.append(variables) or []
    )
    monkeypatch.setattr(compiled_cache, "register_inputs", lambda *_: None)
    return made


def test_a_compiled_build_serves_until_settings_or_models_change_or_it_is_damaged(
    recordings, tmp_path, monkeypatch
):
    def count_after(value):
        compiled_cache.compiled_build_for({"setting": value}, raw_schemas())
        return len(recordings)

    assert [count_after(value) for value in (1, 1, 2, 1)] == [1, 1, 2, 2]
    monkeypatch.setattr(compiled_cache, "models_digest", lambda: "another release")
    assert [count_after(1), count_after(1)] == [3, 3]
    for path in tmp_path.rglob("compiled_build.json"):
        path.write_text("{")
    assert count_after(1) == 4


def test_without_a_cache_folder_nothing_is_compiled(recordings, tmp_path):
    write(tmp_path / "cache", "a file is in its way")
    assert (compiled_cache.compiled_build_for({}, raw_schemas()), recordings) == (None, [])
