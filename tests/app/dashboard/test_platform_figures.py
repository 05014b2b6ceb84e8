"""The figures of one platform, worked out by hand from site.py."""

from datetime import date

import pytest

from fleetgauge import analytics
from fleetgauge.analytics import Scope
from fleetgauge.analytics.hardware.offenders import repeat_offenders
from fleetgauge.analytics.platforms import as_cluster
from fleetgauge.warehouse import UsageError
from tests.support import cli, values

KEYS = ("gpu_hours", "by_class", "unexplained_failures", "availability", "faults", "node_days_down")


def status(site, *options):
    return cli("status", "--json", *options, workspace=site.workspace).json


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["a"], (160 + 64 + 16 + 8, {"hbm": 1}, 1, 1 - 6 / 96, 1, 6 / 24)),
        (["b"], (192 + 64 + 16, {"network": 1}, 0, 1 - 20 / 96, 1, 20 / 24)),
        (["a", "--from", "2026-03-02"], (32 + 16 + 8, {}, 1, 1, 0, 0)),
        (["b", "--to", "2026-03-02"], (192 + 32, {}, 0, 1, 0, 0)),
    ],
)
def test_a_platform_has_its_own_nodes_hours_and_stops(site, options, expected):
    found = status(site, "--cluster", "mix", "--platform", *options)
    assert [found[key] for key in KEYS] == [pytest.approx(value) for value in expected]


def test_what_has_no_platform_is_owned_up_to(site):
    (note,) = (n for n in status(site, "--platform", "b")["notes"] if n["note"] == "no_platform")
    assert note["message"].startswith("1 interruption(s) and 8 GPU-hours can't be tied")


def test_a_platform_spans_clusters_but_never_sums_bases(site):
    found = status(site, "--platform", "a")["by_basis"]
    assert [(f["clusters"], f["gpu_hours"], f["interruptions"]) for f in found] == [
        (["mix"], 248, 1),
        (["idle"], 96, 1),
    ]


@pytest.mark.parametrize("by", ["rack", "cluster", "team", "job_size"])
def test_any_split_of_a_platform_sums_to_it(site, by):
    groups = status(site, "--platform", "b", "--by", by)["groups"]
    assert [sum(g[key] for g in groups) for key in ("gpu_hours", "interruptions")] == [272, 1]


def test_the_ledger_is_shared_out_by_nodes(site):
    a, b = (analytics.goodput(site, Scope(platform=name)) for name in "ab")
    assert (a.total_gpu_hours, b.total_gpu_hours) == pytest.approx((248, 272))
    ((rest,),) = values(
        site, "select sum(gpu_hours) from fct_attempt_goodput where job_id != '5' and bucket = 'productive'"
    )  # fmt: skip
    assert a.gpu_hours["productive"] + b.gpu_hours["productive"] == pytest.approx(rest)


def test_the_list_of_interruptions_follows(site):
    assert [one.job_id for one in analytics.interruptions(site, Scope(platform="b"))] == ["3"]


def test_a_platform_that_is_not_there_is_refused(site):
    run = cli("status", "--platform", "c", "--cluster", "mix", workspace=site.workspace)
    assert run.errors == ["Error: There is no platform c in the cluster mix; there is a, b."]


def test_an_analysis_that_knows_no_platforms_refuses_one(site):
    with pytest.raises(UsageError, match="can't be limited to one platform"):
        repeat_offenders(site, Scope(platform="a"))


def test_a_platform_stands_for_a_cluster_only_where_that_is_exact(site):
    day = date(2026, 3, 1)
    assert as_cluster(site, Scope(day, platform="c")) == Scope(day, cluster="wide")
    assert as_cluster(site, Scope(cluster="idle", platform="a")) == Scope(cluster="idle")
    assert as_cluster(site, Scope(platform="a")) is None
    assert as_cluster(site, Scope(platform="b")) is None


def test_the_macros_still_take_three_arguments(site):
    query = "select gpu_hours, interruptions from reliability(?, ?, ?)"
    assert values(site, query, None, None, "mix") == [(248 + 272 + 8, 3)]
