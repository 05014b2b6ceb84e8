"""An end that wasn't read is unknown, and not "down for ever". Values are worked by hand."""

from datetime import date, datetime

import pytest

from fleetgauge import analytics
from fleetgauge.analytics import Scope
from tests.support import values

NODES = "".join(
    f"{cluster},gpu0{n},8\n" for cluster in ("tickets", "events", "mixed", "slurm") for n in "1234"
)
FILES = {
    "inventory.csv": f"cluster,node,gpus\n{NODES}",
    "tickets.csv": """
        cluster,node,started_at,resolved_at,description
        tickets,gpu01,2026-03-01T10:00Z,2026-03-01T12:00Z,ECC error
        tickets,gpu03,2026-03-03T09:00Z,2026-03-03T11:00Z,NVLink error
        tickets,gpu04,2026-03-30T10:00Z,2026-03-30T12:00Z,PSU failed
        tickets,gpu04,2026-03-10T10:00Z,2026-03-10T11:00Z,fan failed
        tickets,gpu04,2026-03-20T10:00Z,2026-03-20T11:00Z,fan failed
    """,
    "events.csv": (
        """
        server,time,kind
        gpu01,2026-03-01T00:00Z,UER
        gpu01,2026-03-05T00:00Z,UER
        gpu02,2026-03-10T00:00Z,UER
        """,
        {"cluster": "events", "format": "faults", "map": {"started_at": "time", "description": "kind"}},
    ),
    "mixed.csv": """
        cluster,node,started_at,ended_at,description
        mixed,gpu01,2026-03-01T10:00Z,2026-03-01T16:00Z,ECC error
        mixed,gpu02,2026-03-02T10:00Z,unknown,PSU failed
        mixed,gpu02,2026-03-03T10:00Z,2026-03-03T13:00Z,fan failed
        mixed,gpu03,2026-03-04T12:00Z,,NVLink error
        slurm,gpu01,2026-03-01T10:00Z,?,ECC error
    """,
    "events.psv": """
        Cluster|NodeName|TimeStart|TimeEnd|State|StateRaw|User|Reason
        slurm|gpu01|2026-03-01T10:02:00|2026-03-01T16:00:00|DOWN|1|root(0)|ECC
        slurm|gpu01|2026-03-02T10:00:00|2026-03-02T12:00:00|DOWN|1|root(0)|fan failed
    """,
}  # fmt: skip


def status(warehouse, cluster, first=None, last=None):
    days = (day and date(2026, 3, day) for day in (first, last))
    return analytics.status(warehouse, Scope(*days, cluster=cluster))


def test_the_end_is_found_under_a_ticket_systems_name(warehouse):
    (figures,) = status(warehouse, "tickets").by_basis
    assert figures.availability == pytest.approx(1 - 8 / (4 * 30 * 24))


def test_events_with_no_end_count_but_take_no_exposure_away(warehouse):
    found = status(warehouse, "events")
    (figures,) = found.by_basis
    assert (figures.interruptions, figures.gpu_hours, figures.availability) == (3, 32 * 240, None)
    assert (found.downtime.faults, found.downtime.zero_length_faults) == (3, 0)
    assert found.downtime.node_days_down is None
    (note,) = (note for note in found.notes if note.note == "unknown_ends")
    assert "ended_at" in note.message
    assert status(warehouse, "events", 2, 4).by_basis[0].availability is None


def test_only_the_periods_with_an_unknown_end_lose_their_availability(warehouse):
    def availability(*days):
        return status(warehouse, "mixed", *days).by_basis[0].availability

    assert (availability(), availability(1, 3), availability(2, 3)) == (None, None, None)
    assert availability(1, 2) == pytest.approx(1 - 6 / 96)
    # The empty end is an open fault: 12 hours to the end of the records.
    assert availability(3, 5) == pytest.approx(1 - (3 + 12) / 192)
    assert status(warehouse, "mixed").downtime.node_days_down is None
    by_cluster = analytics.reliability_by(warehouse, "cluster")
    assert {g.name for g in by_cluster if g.availability is not None} == {"tickets", "slurm"}


def test_it_is_no_open_outage_and_has_no_repair_time_or_cost(warehouse):
    query = """
        select is_open, total_hours, gpu_hours_lost, time_to_recover_s
        from fct_repair_cycles as cycles join fct_interruptions using (fault_id)
        where cycles.cluster = 'mixed' and cycles.node = 'gpu02' order by started_at
    """
    assert values(warehouse, query) == [(False, None, None, None), (False, 3, 24, 10_800)]
    assert values(warehouse, "select node from fct_node_outages where ended_at is null") == [
        ("gpu03",)
    ]


def test_slurm_gives_the_end_of_the_same_fault_but_not_of_a_later_one(warehouse):
    query = "select started_at, ended_at, end_is_unknown from fct_faults where cluster = 'slurm' order by 1"
    assert values(warehouse, query) == [
        (datetime(2026, 3, 1, 10), datetime(2026, 3, 1, 16), False),
        (datetime(2026, 3, 2, 10), datetime(2026, 3, 2, 12), False),
    ]
