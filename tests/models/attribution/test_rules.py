"""Every rule by which a stop is, or is not, an interruption. Expected values are worked by hand."""

import math
import re
from pathlib import Path

import pytest

from fleetgauge import analytics
from fleetgauge.analytics import Scope
from tests.models.attribution.cases import CASES, DRAWN, EXPECTED
from tests.support import ROOT, reference_data, values


def found(warehouse, cluster, columns):
    query = f"select job_id, {columns} from fct_interruptions where cluster = ? and is_counted"
    rows = values(warehouse, query, cluster)
    assert len({row[0] for row in rows}) == len(rows)
    return {row[0]: row[1:] for row in rows}


@pytest.mark.parametrize("name", CASES)
def test_what_training_events_add(attributed, name):
    query = (
        "select failure_class, recovery, manifestation, time_to_detect_s / 60, "
        "time_to_recover_s / 60 from fct_interruptions where job_id = ? and is_counted"
    )
    assert values(attributed, query, name) == ([EXPECTED[name]] if name in EXPECTED else [])


def test_one_fault_explains_a_stop_each_time_that_it_strikes(attributed):
    query = "select recovery, failure_class from fct_interruptions where job_id = 'relapse'"
    assert values(attributed, f"{query} order by occurred_at") == [
        ("replica", "network"),
        ("replica", "network"),
        ("restart", "network"),
    ]
    assert values(attributed, "select count(*) from fct_faults where node = 'relapse'") == [(1,)]


def test_the_window_for_any_ending_last_step_and_fault(attributed):
    expected = {}
    for name, (state, stepped, struck) in DRAWN.items():
        # Clocks may be a minute apart.
        is_near = min(-10, stepped - 1) <= struck <= 5
        # It had not hung (a step and five minutes), and the fault did not come as it stalled.
        ran_out = state == "TIMEOUT" and stepped >= -6 and not stepped - 1 <= struck <= 0
        if is_near and not ran_out and state not in ("COMPLETED", "PREEMPTED"):
            expected[name] = ("hbm",)
        elif state == "NODE_FAIL":
            expected[name] = ("unattributed",)
    assert 50 < len(expected) < 250
    assert found(attributed, "drawn", "failure_class") == expected


def test_bmcs_telemetry_and_switch_trays_explain_stops(attributed):
    assert found(attributed, "s", "failure_class") == {
        "leak": ("cooling",),
        "dead": ("power",),
        "gauge": ("gpu",),
        "ecc": ("hbm",),
        "both": ("gpu",),
        "storm": ("gpu",),
        "tray": ("nvswitch",),
        "twin": ("unattributed",),
    }
    assert values(attributed, "select root_error from fct_faults where node = 'both'") == [
        ("Xid 79",)
    ]


def test_evidence_that_comes_early_late_or_as_a_symptom(attributed):
    assert found(attributed, "late", "failure_class, manifestation") == {
        "unseen_hang": ("gpu", "hang"),
        "abandoned": ("gpu", "hang"),
        "silent": ("power", "stop"),
        "stuck": ("gpu", "stop"),
        "link": ("network", "stop"),
    }
    assert values(attributed, "select count(*) from fct_faults where node = 'abandoned'") == [(1,)]


def test_a_file_system_fault_is_one_incident_and_no_outage(attributed):
    rows = found(attributed, "fs", "failure_class, blast_interruptions, blast_gpus, confidence")
    # The day's 3 FAILED have windows of 25 minutes and its NODE_FAIL one of 15. One met the fault's
    # start, and two its 30 minutes.
    assert rows == {
        "early": ("storage", 2, 24, pytest.approx(1 - 90 / 1440)),
        "late": ("storage", 2, 24, pytest.approx(1 - (90 + 4 * 30) / 1440 / 2)),
        "twin": ("unattributed", 1, 8, 1),
    }
    assert values(attributed, "from fct_node_outages where cluster = 'fs'") == []


def test_a_file_system_fault_takes_only_a_burst_from_a_steady_stream_of_failures(attributed):
    # A user's job fails every 5 minutes. Two that came with the burst can't be told from it.
    burst = {f"v{n}" for n in range(20)} | {"u295", "u300"}
    assert set(found(attributed, "busy", "node")) == burst


def test_a_file_system_fault_does_not_explain_a_stall_that_came_long_before_it(attributed):
    assert found(attributed, "quiet", "failure_class") == {"stalls": ("storage",)}


def test_users_failures_and_cancels_near_other_events(attributed):
    assert found(attributed, "honest", "failure_class") == {
        "bug_and_nic": ("network",),
        "old_ticket": ("gpu",),
        "two_xids": ("gpu",),
        "before_service": ("gpu",),
    }
    assert values(attributed, "select planned from fct_node_outages where node = 'serviced'") == [
        (True,)
    ]


def test_a_logged_rollback_just_before_the_end_is_not_that_end(attributed):
    query = (
        "select job_id, recovery, failure_class from fct_interruptions "
        "where cluster = 'noted' order by occurred_at"
    )
    assert values(attributed, query) == [
        ("two_stops", "rollback", "sdc"),
        ("two_stops", "restart", "unattributed"),
        ("came_back", "rollback", "sdc"),
        ("came_back", "restart", "unattributed"),
    ]


def test_a_spine_fault_reaches_only_jobs_that_use_the_network_beneath_it(attributed):
    assert found(attributed, "net", "failure_class, node") == {"wide": ("network", None)}


def test_confidence_falls_as_the_job_grows(attributed):
    per_node = 2 / 100 * 15 / 1440
    assert found(attributed, "big", "confidence") == {
        "small": (pytest.approx(math.exp(-per_node)),),
        "large": (pytest.approx(math.exp(-99 * per_node)),),
    }


def test_every_interruption_has_evidence_at_a_line_that_exists(attributed):
    bare = "from fct_interruptions anti join fct_evidence using (interruption_id)"
    assert values(attributed, bare) == []
    query = (
        "select distinct path, source_line, coalesce(evidence.node, job_id), job_id "
        "from fct_evidence as evidence join fct_interruptions using (interruption_id) "
        "where kind != 'bmc_event'".replace("source_line", "evidence.source_line")
    )
    rows = values(attributed, query)
    assert len(rows) > 50
    for path, line, node, job_id in rows:
        text = Path(path).read_text().split("\n")[line - 1]
        assert node in text or job_id in text or path.endswith("shared.csv"), (path, line)


def test_a_storm_is_one_line_of_evidence(attributed):
    query = "select lines, source_line from fct_evidence where node = 'storm'"
    assert values(attributed, query) == [(100, 12)]


def test_what_is_unexplained_and_which_input_would_help(attributed):
    query = "select job_id, kind from fct_attribution_gaps where cluster in ('c', 's') order by 1"
    assert values(attributed, query) == [
        ("last_replica", "unattributed"),
        ("loss_spike", "unexplained_rollback"),
        ("psu", "unexplained_failure"),
        ("replica_alone", "unattributed"),
        ("stale", "unexplained_failure"),
        ("symptom", "unexplained_failure"),
        ("twin", "unattributed"),
        ("unseen", "unattributed"),
    ]
    gaps = analytics.attribution_gaps(attributed, Scope(cluster="s"))
    assert (gaps.interruptions, gaps.unattributed, gaps.share, gaps.unexplained) == (8, 1, 1 / 8, 2)
    assert [(r.missing, r.unattributed, r.unexplained) for r in gaps.remedies] == [
        ("kernel log", 1, 2),
        ("BMC log", 1, 0),
        ("known phrase in its reason", 1, 0),
        ("training log", 0, 2),
    ]


def test_the_manuals_query_finds_the_jobs_on_a_serial_and_their_firmware(attributed):
    (query,) = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/attribution.md").read_text(), re.S)
    assert query.count("join") == 2

    def on(serial):
        rows = attributed.rows(re.sub(r"serial = '\w+'", "serial = ?", query), [serial])
        return [(row["job_id"], row["version"]) for row in rows]

    assert on("1111") == [("before", "570.1"), ("across", "570.1")]
    assert on("2222") == [("across", "570.3"), ("since", "570.3")]


def truth_table(heading):
    text = reference_data("slurm/lab/TRUTH.md").read_text().split(f"## {heading}")[1]
    lines = [line for line in text.split("\n## ")[0].splitlines() if line.startswith("| ")]
    header, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in lines)
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_the_real_slurm_lab_has_the_interruptions_of_its_truth(attributed):
    truth = [row for row in truth_table("Attempts") if row["infrastructure interruption"] == "yes"]
    assert found(attributed, "lab", "attempt, node, gpus") == {
        row["job"]: (
            int(row["attempt"]),
            re.search(r"gb\d+", row["true cause"])[0],
            int(row["GPUs"]),
        )
        for row in truth
    }
    # Slurm's records of the killed slurmd say only "Not responding".
    assert found(attributed, "lab", "failure_class") == {
        "1002": ("unattributed",),
        "1006": ("gpu",),
        "1014": ("hbm",),
        "1015": ("nvlink",),
    }


def test_the_real_slurm_lab_has_the_outages_of_its_truth(attributed):
    query = (
        "select node, strftime(started_at, '%X'), coalesce(strftime(ended_at, '%X'), 'open'), "
        "planned from fct_node_outages where cluster = 'lab' order by started_at"
    )
    assert values(attributed, query) == [
        (row["node"], row["start"], row["end"], row["planned"] == "yes")
        for row in truth_table("Node outages")
    ]
