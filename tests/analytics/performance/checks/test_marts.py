"""Baselines, blame, cover and escapes, against figures worked out by hand from cases.py."""

from datetime import date

import pytest
from scipy import stats

from fleetgauge.analytics import Scope
from fleetgauge.analytics.actions import actions
from fleetgauge.analytics.performance.checks import check_escapes, next_tests
from tests.analytics.performance.checks.cases import SEEDS, planted
from tests.support import cli, reference_data, values


def of(warehouse, cluster, columns, table, where="true"):
    query = f"select {columns} from {table} where cluster = ? and {where} order by all"
    return values(warehouse, query, cluster)


def unusual(warehouse, cluster):
    return dict(
        of(warehouse, cluster, "node, verdict", "mart_node_benchmarks", "verdict != 'normal'")
    )


def test_the_real_logs_are_compared_at_their_largest_size_and_blame_nobody(warehouse):
    reference_data("training/nccl_tests")
    columns = "test, node_count, ranks, passed, value, average_busbw_gb_s, verdict"
    assert of(warehouse, "real", columns, "fct_check_runs", "(test = 'all_reduce' or level = 'pair')") == [
        ("all_reduce", 1, 8, True, 235.26, 68.4048, "too few peers"),
        ("all_reduce", 10, 80, True, 320.54, 265.631, "too few peers"),
        ("alltoall", 2, 8, False, None, None, None),
        ("sendrecv", 2, 8, True, 1.09, 5.9895, "too few peers"),
    ]  # fmt: skip
    assert of(warehouse, "real", "count(*), count(size_bytes)", "fct_collective_results") == [
        (95, 94)
    ]
    assert of(warehouse, "real", "node, failure_kind", "fct_validations", "not passed") == [
        ("cnode2-001", "shared"),
        ("cnode2-003", "shared"),
    ]
    assert actions(warehouse, "real") == []


def test_the_node_that_slow_pairs_share_is_named_and_its_partners_are_not(warehouse):
    assert unusual(warehouse, "all") == {"all2": "slow"}
    assert of(warehouse, "all", "partner, speed_ratio", "fct_check_nodes", "is_singled_out") == [
        (f"all{n}", 0.5) for n in (0, 1, 3, 4, 5)
    ]
    assert of(warehouse, "all", "distinct peers, baseline, slow_beyond", "fct_check_runs") == [
        (14, 40, 36)
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_slow_nodes_in_a_noisy_ring(warehouse, seed):
    found = {n: v for n, v in unusual(warehouse, f"seed{seed}x").items() if v != "explained"}
    assert found == {f"seed{seed}x{node}": "slow" for node in planted(seed)}


def test_one_slow_pair_leaves_two_suspects_and_names_the_test_that_parts_them(warehouse):
    assert unusual(warehouse, "once") == {"once4": "suspect", "once5": "suspect"}
    found, _ = next_tests(warehouse, Scope(cluster="once"))
    assert [(each.nodes, each.test) for each in found if each.why == "suspect"] == [
        (["once4"], "alltoall with once0"),
        (["once5"], "alltoall with once0"),
    ]


def test_a_slow_path_between_good_nodes_blames_neither(warehouse):
    assert unusual(warehouse, "path") == {}
    assert of(warehouse, "path", "nodes", "fct_check_runs", "verdict = 'slow'") == [
        ("path3,path4",)
    ]


@pytest.mark.parametrize(
    ("cluster", "verdict"),
    [("few", "too few peers"), ("split", "peers disagree"), ("vague", "not comparable")],
)
def test_with_no_sound_baseline_nothing_is_called_slow_or_normal(warehouse, cluster, verdict):
    for table in ("fct_check_runs", "mart_node_benchmarks"):
        assert of(warehouse, cluster, "distinct verdict", table) == [(verdict,)]


def test_newer_runs_overrule_older_ones(warehouse):
    assert unusual(warehouse, "turned") == {"turned6": "slow"}


def test_a_repair_accounts_for_the_runs_before_it(warehouse):
    assert unusual(warehouse, "mended") == {}
    assert of(warehouse, "mended", "node", "mart_node_benchmarks", "node = 'mended1'") == []


@pytest.mark.parametrize(
    ("cluster", "baselines"), [("fabric", [40, 700]), ("mixed", [600, 1500]), ("newer", [600, 900])]
)
def test_peers_share_a_fabric_a_platform_and_a_period(warehouse, cluster, baselines):
    assert of(warehouse, cluster, "distinct baseline", "fct_check_runs") == [
        (b,) for b in baselines
    ]
    assert unusual(warehouse, cluster) == ({"mixed13": "slow"} if cluster == "mixed" else {})


def test_a_longer_sweep_is_compared_at_the_size_that_its_peers_ran(warehouse):
    assert of(warehouse, "sizes", "distinct size_bytes, speed_ratio", "fct_check_runs") == [
        (2**30, 1)
    ]


def test_for_a_time_lower_is_better(warehouse):
    assert of(warehouse, "lag", "value, speed_ratio, verdict", "fct_check_runs", "value != 10") == [
        (5, 2, "normal"),
        (20, 0.5, "slow"),
    ]


def test_a_node_that_is_slow_now_and_then_has_a_slow_tail(warehouse):
    columns = "node, verdict, median_ratio, p99_ratio, slow_runs"
    assert of(warehouse, "jitter", columns, "mart_node_benchmarks", "verdict != 'normal'") == [
        ("jitter7", "slow tail", 1, 0.5, 7)
    ]


def test_a_log_that_grew_counts_each_run_once(warehouse):
    assert of(warehouse, "grown", "value, status", "fct_check_runs") == [(30, "pass"), (40, "pass")]


def test_only_a_node_that_failures_single_out_is_drained(warehouse):
    assert [(a.node, a.action) for a in actions(warehouse, "broken")] == [("broken5", "drain")]
    # All of due[4-7] failed together, but only due4 failed alone.
    assert [a.node for a in actions(warehouse, "due") if "test" in a.reason] == ["due4"]


def test_a_node_that_slow_runs_single_out_is_reserved(warehouse):
    assert [(a.node, a.action) for a in actions(warehouse, "all")] == [("all2", "reserve")]
    # One slow pair, one slow run of a node alone, and a node that was repaired since.
    assert [actions(warehouse, cluster) for cluster in ("once", "lag", "mended")] == [[], [], []]


def test_a_repaired_node_that_passed_at_half_speed_is_not_released(warehouse):
    assert [(a.node, a.action) for a in actions(warehouse, "back")] == [("back6", "release")]


def test_links_are_judged_in_the_median_and_in_the_tail(warehouse):
    columns = "link, verdict, samples, speed_ratio, p99_ratio"
    assert of(warehouse, "probe", columns, "mart_link_probes", "not regexp_matches(link, '[0-9]')") == [
        ("alone", "too few peers", 100, None, None),
        ("brief", "normal", 3, 1, None),
        ("dead", "slow", 1, 0, None),
        ("in-ns", "normal", 100, 1, 1),
        ("narrow", "slow", 1, 0.5, None),
        ("slow", "slow", 100, 2 / 3, 2 / 3),
        ("stray", "normal", 100, 1, 0.25),
        ("tail", "slow tail", 100, 1, 0.25),
    ]  # fmt: skip


@pytest.mark.parametrize("seed", SEEDS)
def test_stray_spikes_flag_no_link(warehouse, seed):
    assert of(warehouse, f"quiet{seed}x", "distinct verdict", "mart_link_probes") == [("normal",)]
    assert of(warehouse, f"quiet{seed}x", "link", "mart_link_probes", "p99_ratio < 0.5")


def test_which_nodes_are_due(warehouse):
    def states(requirement):
        where = f"requirement = '{requirement}'"
        return [
            state for _, state in of(warehouse, "due", "node, state", "mart_check_cover", where)
        ]

    assert states("node") == [
        "current",
        "overdue",
        "repaired",
        "new",
        "failed",
        "repaired",
        "out",
        "current",
    ]
    assert states("rack") == [*["current"] * 3, "new", "failed", "failed", "out", "failed"]
    assert states("Soak") == [
        "current",
        "unknown",
        "repaired",
        "new",
        "unknown",
        "repaired",
        "out",
        "unknown",
    ]
    assert states("multi_rack") == []
    # It passed on March 1, a pass lasts 10 days, and the records end on March 31.
    assert of(warehouse, "due", "days_overdue", "mart_check_cover", "state = 'overdue'") == [(20,)]


def test_what_to_test_next_is_ranked_with_a_row_for_each_rack(warehouse):
    found, total = next_tests(warehouse, Scope(cluster="due"))
    assert [(each.why, each.nodes, each.test) for each in found if each.test != "Soak"] == [
        ("failed", ["due4", "due5", "due7"], "a rack check"),
        ("failed", ["due4"], "a node check"),
        ("repaired", ["due2"], "a node check"),
        ("repaired", ["due5"], "a node check"),
        ("new", ["due3"], "a node check"),
        ("new", ["due3"], "a rack check"),
        ("overdue", ["due1"], "a node check"),
    ]
    assert next_tests(warehouse, Scope(cluster="due"), 2) == (found[:2], total)
    assert total == len(found)


def test_escapes_with_their_exposure_and_intervals(warehouse):
    (diag,) = check_escapes(warehouse, Scope(cluster="leak"))
    # Hours in service after a pass: leak0 24 + 24, leak1 24 + 60, leak2 72, leak3 48.
    gpu_hours = 8 * (48 + 84 + 72 + 48)
    assert (diag.passes, diag.failures, diag.caught) == (5, 2, 1)
    assert (diag.escapes, diag.gpu_hours, diag.later_faults) == (2, gpu_hours, 1)
    limits = [stats.chi2.ppf(0.025, 4) / 2, stats.chi2.ppf(0.975, 6) / 2]
    assert [diag.per_8k_low, diag.per_8k_high] == pytest.approx(
        [n * 8192 * 24 / gpu_hours for n in limits]
    )
    wilson = stats.binomtest(2, 3).proportion_ci(method="wilson")
    assert (diag.escape_share, diag.share_low, diag.share_high) == pytest.approx((2 / 3, *wilson))
    (later,) = check_escapes(warehouse, Scope(date(2026, 3, 3), cluster="leak", platform="h"))
    assert (later.passes, later.escapes, later.gpu_hours) == (1, 1, 8 * 60)


def test_without_fault_records_escapes_are_unknown_and_not_zero(checked):
    run = cli("performance", "checks", "--cluster", "few", "--json", workspace=checked)
    assert [(e["escapes"], e["escape_share"]) for e in run.json["escapes"]] == [(None, None)]
    assert "Escapes are not known for few" in run.stderr
    assert "10 nodes not judged: too few peers" in run.stderr


def test_the_command_leads_with_the_answer(checked, empty):
    lines = cli("performance", "checks", "--cluster", "all", workspace=checked).stdout.splitlines()
    assert lines[0].startswith("Of 6 nodes judged by tests: 1 slow.")
    assert "--all` lists every one" in cli("performance", "checks", workspace=checked).stdout
    assert cli("performance", "checks", workspace=empty).stdout.startswith("No checks found.")
    for option in ("--cluster", "--platform"):
        assert cli("performance", "checks", option, "typo", workspace=checked).exit_code == 2
