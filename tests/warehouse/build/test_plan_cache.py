"""When a plan is used again, and when dbt must record another."""

import pytest

from fleetgauge.ingest import raw_schemas
from fleetgauge.warehouse.build import compiled_cache as plan_cache
from tests.support import write


@pytest.fixture
def recordings(tmp_path, monkeypatch):
    made = []
    monkeypatch.setenv("FLEETGAUGE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(
        plan_cache, "run_dbt", lambda *_, variables, **__: made.append(variables) or 1
    )
    monkeypatch.setattr(plan_cache, "register_inputs", lambda *_: None)
    return made


def test_a_plan_serves_until_settings_or_models_change_or_it_is_damaged(
    recordings, tmp_path, monkeypatch
):
    def count_after(value):
        plan_cache.plan_for({"setting": value}, raw_schemas())
        return len(recordings)

    assert [count_after(value) for value in (1, 1, 2, 1)] == [1, 1, 2, 2]
    monkeypatch.setattr(plan_cache, "models_digest", lambda: "another release")
    assert [count_after(1), count_after(1)] == [3, 3]
    for path in tmp_path.rglob("plan.json"):
        path.write_text("{")
    assert count_after(1) == 4


def test_without_a_cache_folder_there_is_no_plan(recordings, tmp_path):
    write(tmp_path / "cache", "a file is in its way")
    assert (plan_cache.plan_for({}, raw_schemas()), recordings) == (None, [])
