"""Figures after files are corrected, seen again or ingested again. Each case is a cluster."""

import os
import shutil
from datetime import UTC, datetime

import pytest

from fleetgauge.warehouse import Workspace
from tests.support import built, cli, shared_case, take, values, write

NODE_HOURS = 4 * 30 * 24


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    cases, folder = shared_case("records"), tmp_path_factory.mktemp("second")
    workspace = Workspace(folder / "workspace")

    def save(case, cluster, name=None, day=None):
        path = folder / cluster / (name or case.split("/")[1])
        path.parent.mkdir(exist_ok=True)
        shutil.copyfile(cases / case, path)
        if day:
            os.utime(path, (0, datetime(2026, 3, day, 12, tzinfo=UTC).timestamp()))
        return path

    for cluster, versions in {"corrected": "12", "put_back": "121"}.items():
        take(workspace, save("corrected_sheet/inventory.csv", cluster), cluster=cluster)
        for number in versions:
            take(
                workspace,
                save(f"corrected_sheet/v{number}.csv", cluster, "faults.csv"),
                cluster=cluster,
            )

    for cluster, sightings in {
        "seen": [("drained", 2), ("healthy", 3), ("healthy", 29)],
        "seen_backwards": [("healthy", 29), ("healthy", 3), ("drained", 2)],
        "healthy_first": [("healthy", 1), ("drained", 2), ("healthy", 3)],
    }.items():
        tables = (save(f"snapshot_seen_before/{n}.csv", cluster) for n in ("inventory", "faults"))
        take(workspace, *tables, cluster=cluster)
        for state, day in sightings:
            path = save(f"snapshot_seen_before/{state}.psv", cluster, "sinfo.psv", day)
            take(workspace, path, cluster=cluster)

    take(
        workspace, save("local_times/faults.csv", "east"), timezone="Europe/Berlin", cluster="east"
    )
    take(workspace, save("local_times/sacct.psv", "east").parent)
    take(workspace, cases / "cluster_option", cluster="west", timezone="UTC")

    for end in ("soon", "2026-03-02"):
        text = (
            f"cluster,node,start,end\nmended,m1,2026-03-01,2026-03-02\nmended,m2,2026-03-01,{end}"
        )
        take(workspace, write(folder / "mended.csv", text), max_reject_share=1)
    with built(workspace) as warehouse:
        yield warehouse


def status(site, cluster):
    return cli("status", "--json", "--cluster", cluster, workspace=site.workspace).json


def test_a_corrected_row_stops_counting(site):
    found = status(site, "corrected")
    assert found["interruptions"] == 5
    assert found["availability"] == pytest.approx(1 - 8 / NODE_HOURS)


def test_a_correction_that_is_taken_back_stops_counting(site):
    open_hours = 27 * 24 + 15
    assert status(site, "put_back")["availability"] == pytest.approx(
        1 - (6 + open_hours) / NODE_HOURS
    )


@pytest.mark.parametrize("cluster", ["seen", "seen_backwards", "healthy_first"])
def test_an_outage_ends_at_the_first_sighting_after_it(site, cluster):
    # Drained at 09:00 on the 2nd and seen back at noon on the 3rd, beside four faults of an hour.
    assert status(site, cluster)["availability"] == pytest.approx(1 - (27 + 4) / NODE_HOURS)


def test_a_folder_keeps_the_zone_that_its_file_was_given(site):
    assert status(site, "east")["interruptions"] == 10


def test_a_controller_log_goes_to_the_cluster_that_is_named(site):
    assert status(site, "west")["interruptions"] == 1
    assert values(site, "from dim_clusters where cluster = 'cluster'") == []


def test_a_rejected_row_that_was_mended_is_not_reported(site):
    assert "rejected" not in cli("status", workspace=site.workspace).stderr
