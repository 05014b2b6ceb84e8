"""Fleets with an inventory and faults but no job records. Expected values are worked by hand."""

from datetime import date, datetime

import pytest
from scipy.stats import chi2

from fleetgauge import analytics
from fleetgauge.analytics import Scope
from fleetgauge.warehouse import QueryError
from tests.support import values
from tests.support.site_settings import SITE_SETTINGS

# Its own settings cost a dbt compile.
pytestmark = pytest.mark.slow

WORKSPACE_FILES = {
    "fleetgauge.toml": SITE_SETTINGS,
    "catalogues/causes.csv": "Phrase;Failure Class;Planned\nflux capacit*;time_travel;\nGPU wash;;yes\n50% off;power;",
    "catalogues/classes.csv": "failure_class,owner\ntime_travel,vendor\nnetwork,vendor",
}
# The setting burst_factor, and the allowance for its error.
FIRST_WEEK_DISPERSION = 3.4 * (1 + 4 / 9)
FILES = {
    "inventory.csv": """
        cluster,node,gpus,rack,in_service_from,in_service_to,Cooling Kind
        merge,m1,8,r1,,,air
        merge,m2,4,r2,,,liquid
        spells,s1,8,,2026-03-02,2026-03-03,
        spells,s1,4,,2026-03-04,,
        spells,cpu1,0,,,,
        racks,k1,4,R7,,,
        racks,k2,4,R7,,,
        racks,k3,4,r8,,,
        names,Host1.example.org,8,,,,
        names,n1.rack1,8,,,,
        names,n1.rack2,8,,,,
        names,10.0.0.1,8,,,,
        names,10.0.0.2,8,,,,
        names,twin,8,,,,
        words,twin,8,,,,
        logged,l1,8,,,,
        calm,c1,8,,,,
        gap,g1,8,,,,
        Case,q1,8,,,,
        case,q2,8,,,,
    """,
    "faults.csv": """
        cluster,node,rack,started_at,ended_at,description,planned,failure_class
        merge,m1,,2026-03-01 00:00,2026-03-01 04:00,PSU failed,,
        merge,m1,,2026-03-01 01:00,2026-03-01 02:00,GPU lost,,
        merge,m1,,2026-03-01 04:00,2026-03-01 06:00,IB link down,,
        merge,m1,,2026-03-01 12:00,2026-03-01 12:00,Xid 79,,
        merge,m2,,2026-03-01 22:00,2026-03-02 02:00,anything,yes,
        merge,m2,,2026-03-02 18:00,,Xid 48,,
        spells,s1,,2026-03-01 06:00,2026-03-02 06:00,burn-in,,
        spells,s1,,2026-03-04 12:00,2026-03-05 00:00,fan,,
        spells,cpu1,,2026-03-04 12:00,2026-03-04 13:00,fan,,
        spells,stranger,,2026-03-04 12:00,2026-03-04 13:00,fan,,
        ,,r7,2026-03-01 00:00,2026-03-01 06:00,coolant leak,,
        ,r8,,2026-03-01 12:00,2026-03-01 13:00,PDU,,
        racks,,r9,2026-03-01 12:00,2026-03-01 13:00,PDU,,
        ,HOST1,,2026-03-01 00:00,2026-03-01 01:00,,,
        ,n1.rack2.example.org,,2026-03-01 00:00,2026-03-01 01:00,,,
        ,twin,,2026-03-01 00:00,2026-03-01 01:00,,,
        words,twin,,2026-03-01 01:00,2026-03-01 01:00,Flux-capacitor of GPU 3,,
        words,twin,,2026-03-01 02:00,2026-03-01 02:00,gpu wash,,
        words,twin,,2026-03-01 03:00,2026-03-01 03:00,Unplanned maintenance,,
        words,twin,,2026-03-01 04:00,2026-03-01 04:00,maintenance: replace the failed DIMM,,
        words,twin,,2026-03-01 05:00,2026-03-01 05:00,ECC error,,Host Memory
        words,twin,,2026-03-01 06:00,2026-03-01 06:00,Fantastic technical issue,,
        words,twin,,2026-03-01 07:00,2026-03-01 07:00,,,Optics
        words,twin,,2026-03-01 08:00,2026-03-01 08:00,50 times off,,
        words,twin,,2026-03-01 09:00,2026-03-01 09:00,firmware update,false,
        logged,l1,,2026-03-01 10:00,2026-03-01 11:00,,,
        calm,c1,,2026-03-01 00:00,2026-03-02 00:00,scheduled maintenance,,
    """,
    "open.csv": "cluster,node,started_at,ended_at,description\nlogged,l1,2026-03-01 10:00,,looking into it",
    "log.csv": """
        cluster,occurred_at,cause,node
        logged,2026-03-01 10:04,NVLink,l1
        logged,2026-03-01 20:00,Lustre,
        logged,2026-03-01 20:00,Lustre,
    """,
    "gap.csv": "cluster,node,started_at,ended_at\n"
    + "".join(f"gap,g1,{day},{day}\n" for day in ["2016-03-01", "2026-03-02", "2026-03-03"]),
    "declared.csv": (
        "node,started_at,ended_at\nd1,2026-03-03 00:00,2026-03-03 12:00",
        {"cluster": "declared", "nodes": 3, "gpus_per_node": 2, "start_date": date(2026, 3, 1)},
    ),
}


def figures(warehouse, cluster, *period):
    (found,) = analytics.status(warehouse, Scope(*period, cluster=cluster)).by_basis
    return found


def notes(warehouse, cluster):
    query = "select note, occurrences from mart_data_notes where cluster = ? and affects_figures"
    return dict(values(warehouse, query, cluster))


def test_faults_that_overlap_or_touch_are_one_outage(warehouse):
    query = "select node, started_at, ended_at, planned, faults from fct_node_outages where cluster = 'merge' order by 2"
    assert values(warehouse, query) == [
        ("m1", datetime(2026, 3, 1), datetime(2026, 3, 1, 6), False, 3),
        ("m1", datetime(2026, 3, 1, 12), datetime(2026, 3, 1, 12), False, 1),
        ("m2", datetime(2026, 3, 1, 22), datetime(2026, 3, 2, 2), True, 0),
        ("m2", datetime(2026, 3, 2, 18), None, False, 1),
    ]


def test_exposure_is_installed_less_outages_and_planned_work_is_no_interruption(warehouse):
    found = figures(warehouse, "merge")
    # 12 GPUs for 48 h, less 8 for 6 h, 4 for 4 h, and 4 for the last 6 h.
    assert (found.basis, found.gpu_hours, found.interruptions) == ("in_service", 576 - 88, 3)
    assert found.availability == pytest.approx(488 / 576)
    assert found.mtbi_gpu_hours == pytest.approx(488 / 3)
    assert found.per_8k_per_day == pytest.approx(8192 * 24 * 3 / 488)
    assert found.by_class == {"power": 1, "gpu": 1, "hbm": 1}
    assert found.by_owner == {"vendor": 2, "facility": 1}
    assert (found.target_mtbi_gpu_hours, found.target_availability) == (49_152, 0.97)


def test_a_period_is_clipped_to_the_window_and_excludes_its_end(warehouse):
    first_day = figures(warehouse, "merge", date(2020, 1, 1), date(2026, 3, 2))
    assert (first_day.observed_from, first_day.gpu_hours, first_day.interruptions) == (
        date(2026, 3, 1),
        288 - 48 - 8,
        2,
    )
    assert analytics.status(warehouse, Scope(date(2026, 3, 3), cluster="merge")).by_basis == []


def test_weeks_are_ratios_of_sums_and_start_on_monday(warehouse):
    query = "select week, days, gpu_hours, mtbi_gpu_hours from mart_reliability_weekly where cluster = 'merge' order by 1"
    assert values(warehouse, query) == [
        (date(2026, 2, 23), 1, 232, 116),
        (date(2026, 3, 2), 1, 256, 256),
    ]


def test_by_an_extra_inventory_column(warehouse):
    groups = analytics.reliability_by(warehouse, "Cooling Kind", Scope(cluster="merge"))
    assert [(g.name, g.gpu_hours, g.interruptions) for g in groups] == [
        ("air", 336, 2),
        ("liquid", 152, 1),
    ]


def test_nodes_down_over_time(warehouse):
    downtime = analytics.status(warehouse, Scope(cluster="merge")).downtime
    assert (downtime.faults, downtime.outages, downtime.planned_outages) == (5, 4, 1)
    assert (downtime.node_days_down, downtime.nodes_down_share) == pytest.approx((16 / 24, 16 / 96))
    steps = analytics.nodes_down_over_time(warehouse, Scope(cluster="merge"))
    assert list(steps["nodes_down"]) == [1, 0, 1, 0, 1]


def test_only_spells_of_service_count_but_a_node_the_inventory_lacks_does(warehouse):
    found = figures(warehouse, "spells")
    assert (found.gpu_hours, found.interruptions) == (8 * 18 + 4 * 12, 2)
    assert notes(warehouse, "spells") == {"uncounted_interruptions": 2, "unknown_nodes": 1}


def test_a_racks_fault_is_one_incident_and_widens_the_interval(warehouse):
    found = figures(warehouse, "racks")
    assert (found.gpu_hours, found.interruptions) == (288 - 48 - 4, 3)
    events = 3**2 / (2**2 + 1**2) / FIRST_WEEK_DISPERSION
    assert found.mtbi_low == pytest.approx(
        236 / (3 / events * chi2.ppf(0.975, 2 * events + 2) / 2), rel=0.015
    )
    # At the least, the three are one event.
    assert found.mtbi_high == pytest.approx(236 / (3 * chi2.ppf(0.025, 2) / 2))
    assert notes(warehouse, "racks") == {"unplaced_faults": 1}


def test_host_names_match_whatever_their_case_or_domain(warehouse):
    nodes = values(warehouse, "select node from dim_nodes where cluster = 'names' order by 1")
    assert nodes == [
        ("10.0.0.1",),
        ("10.0.0.2",),
        ("host1",),
        ("n1.rack1",),
        ("n1.rack2",),
        ("twin",),
    ]
    faulty = values(warehouse, "select node from fct_faults where cluster = 'names' order by 1")
    assert faulty == [("host1",), ("n1.rack2",)]


def test_clusters_that_differ_only_in_case_are_reported(warehouse):
    query = "select cluster, occurrences from mart_data_notes where note = 'cluster_spellings' order by 1"
    assert values(warehouse, query) == [("Case", 2), ("case", 2)]


def test_an_ambiguous_node_is_reported_and_in_no_rate(warehouse):
    assert notes(warehouse, "default") == {"ambiguous_nodes": 1, "no_exposure": 1}
    assert figures(warehouse, "default").mtbi_gpu_hours is None
    assert "default" not in analytics.status(warehouse).by_basis[0].clusters


def test_wordings_get_their_classes(warehouse):
    query = "select hour(started_at), failure_class, owner from fct_faults where cluster = 'words' order by 1"
    assert values(warehouse, query) == [
        (1, "time_travel", "vendor"),
        (3, "host", "vendor"),
        (4, "host_memory", "vendor"),
        (5, "host_memory", "vendor"),
        (6, "unattributed", "unknown"),
        (7, "network", "vendor"),
        (8, "unattributed", "unknown"),
        (9, "unattributed", "unknown"),
    ]


def test_a_logged_interruption_is_the_outage_that_it_matches(warehouse):
    found = figures(warehouse, "logged")
    assert (found.gpu_hours, found.by_class) == (8 * 23, {"storage": 2, "nvlink": 1})


def test_with_no_interruption_there_is_only_a_lower_bound(warehouse):
    assert values(
        warehouse, "select gpu_hours, mtbi_low from mart_reliability_daily where cluster = 'calm'"
    ) == [(0, None)]
    query = "select mtbi_gpu_hours, mtbi_low, mtbi_high from mart_reliability_daily where cluster = 'declared' and day = '2026-03-01'"
    assert values(warehouse, query) == [
        (None, pytest.approx(144 / 3.688879454 / FIRST_WEEK_DISPERSION), None)
    ]


def test_a_declared_fleet_is_observed_from_its_start_date(warehouse):
    assert figures(warehouse, "declared").gpu_hours == 6 * 72 - 2 * 12
    assert values(
        warehouse, "select count(*), sum(gpus) from dim_nodes where cluster = 'declared'"
    ) == [(3, 6)]


def test_a_mistyped_year_does_not_flatter_silently(warehouse):
    assert notes(warehouse, "gap") == {"silent_faults": (date(2026, 3, 2) - date(2016, 3, 2)).days}


@pytest.mark.parametrize(
    "query", ["reliability(grain := 'year')", "reliability_by_cause('colour')"]
)
def test_macros_refuse_what_they_do_not_know(warehouse, query):
    with pytest.raises(QueryError, match=r"week or month|failure_class or owner"):
        warehouse.rows(f"from {query}")
