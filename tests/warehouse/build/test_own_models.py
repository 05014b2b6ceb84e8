import shutil

import pytest

from fleetgauge.warehouse import Warehouse, Workspace
from tests.support import cli, values, write


@pytest.fixture
def copy(small, tmp_path):
    return Workspace(shutil.copytree(small.root, tmp_path / "copy"))


def test_they_build_on_our_tables_and_macros_and_on_each_other(warehouse):
    assert values(warehouse, "from site_usage order by 1") == [("speech", 312), ("vision", 2688)]
    assert values(warehouse, "from site_shares order by 1") == [
        ("speech", 0.104),
        ("vision", 0.896),
    ]


def test_they_can_read_the_rollups_that_are_kept_between_builds(warehouse):
    days = values(warehouse, "select distinct day from fct_telemetry_daily order by 1")
    assert values(warehouse, "from site_days order by 1") == days != []


def test_a_test_that_warns_is_shown(small):
    said = " ".join(small.root.with_name("stderr.txt").read_text().split())
    assert "Warning: A dbt test warned. only_vision (models/site.yml): Got 1 result" in said


def test_a_rename_makes_the_build_stale(copy):
    with Warehouse.open(copy.root) as warehouse:
        assert warehouse.is_current()
        (copy.root / "models" / "site_shares.sql").rename(copy.root / "models" / "site_shares2.sql")
        assert not warehouse.is_current()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("dim_nodes.sql", b"", "fleetgauge has its own dim_nodes"),
        ("poisson_limits.sql", b"", "fleetgauge has its own"),
        ("build_info.sql", b"", "fleetgauge has its own"),
        ("Dim_Nodes.sql", b"", "lower-case"),
        ("z/site_usage.sql", b"", "has the same name"),
        ("site_x.py", b"", "only SQL"),
        ("site_x.sql", "select 'メモリ故障'".encode("shift_jis"), "save it as UTF-8"),
    ],
)
def test_a_file_is_refused_by_name(copy, name, content, cause):
    path = write(copy.root / "models" / name, "")
    path.write_bytes(content)
    (error,) = cli("build", workspace=copy).errors
    assert str(path) in error
    assert cause in error


def test_a_model_that_fails_is_named_and_the_last_build_stays(copy):
    write(copy.root / "models" / "site_x.sql", "select absent from {{ ref('dim_nodes') }}")
    before = copy.database_file.read_bytes()
    (error,) = cli("build", workspace=copy).errors
    assert "models/site_x.sql" in error
    assert '"absent" not found' in error
    assert copy.database_file.read_bytes() == before
