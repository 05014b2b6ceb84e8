"""NVLink health, with a cluster per case. Counters are read at noon on March 1 to 10."""

from datetime import UTC, date, datetime
from itertools import accumulate, product
from random import Random

import pytest

from fleetgauge.analytics.actions import actions
from fleetgauge.analytics.hardware.links import link_health
from tests.support import ROOT, built, cli, reference_data, take, values

DAYS = range(1, 11)
QUIET, FLAPPING = [0] * 10, [0] + [50] * 9
HEADER = "cluster,ts,node,gpu,link,metric,value\n"


def readings(cluster, key, metric, by_day):
    node, gpu, link = key
    return "".join(
        f"{cluster},2026-03-{day:02} 12:00,{cluster}{node},{gpu},{link},nvlink_{metric},{value}\n"
        for day, value in by_day.items()
    )


def counter(cluster, key, gains, metric="recoveries", days=DAYS):
    totals = dict(zip(DAYS, accumulate(gains), strict=True))
    return readings(cluster, key, metric, {day: totals[day] for day in days})


def rack(cluster, bad, nodes=8, links=range(6), days=DAYS):
    keys = product(range(nodes), range(4), links)
    return "".join(counter(cluster, k, FLAPPING if k in bad else QUIET, days=days) for k in keys)


def noisy(cluster, seed, scale):
    """Healthy links that differ a lot, at any level, and one with 10,000 times the usual."""
    rng = Random(seed)
    text = counter(cluster, (9, 0, 0), [scale * 10_000] * 10, "replay_errors")
    for key in product(range(4), range(4), range(18)):
        usual = scale * rng.lognormvariate(0, 1.2)
        gains = [round(usual * rng.lognormvariate(0, 0.3)) for _ in DAYS]
        text += counter(cluster, key, gains, "replay_errors")
    return text


def xid(node, day, link, flags="Nonfatal XC0 i0"):
    return (
        f"2026-03-{day:02}T10:00:00+00:00 {node} kernel: NVRM: Xid (PCI:0009:01:00): 149, "
        f"NETIR_LINK_EVT {flags} Link {link:02} (0x004001c6 0x00000000 0x00000000 0x00000000)\n"
    )


COURSES = {
    0: [0, 0, 0, 0, 0, 0, 0, 9, 9, 9],
    1: [0, 0, 0, 90, 0, 0, 0, 0, 0, 0],
    2: [0, 9, 9, 9, 9, 9, 9, 0, 0, 0],
    3: [0, 0, 0, 0, 0, 0, 0, 0, 9, 9],
    4: [0, 9, 0, 0, 9, 0, 0, 9, 0, 0],
    5: [500, 1, 2, 1, 2, 1, 2, 1, 2, 1],
}
PARTS = {
    "link": {(0, 0, 0)},
    "gpu": {(0, 1, 0), (0, 1, 3)},
    "tray": {(0, 0, 0), (0, 2, 4)},
    "cartridge": {(0, 2, 0), (1, 2, 0), (2, 2, 0), (3, 2, 5)},
    "switch": {(n, n % 4, 3) for n in range(6)} | {(7, 0, 1)},
}
SCALES = {"noisea": 10, "noiseb": 1_000, "noisec": 100_000}
RACKS = ("course", "ber", "mended", "totals", *PARTS)
FILES = {
    "inventory.csv": "cluster,node,gpus,domain\n"
    + "".join(f"{c},{c}{n},4,r1\n" for c in RACKS for n in range(10))
    + "".join(f"apart,apart{n},4,r{n}\n" for n in range(8)),
    "telemetry.csv": HEADER
    + rack("course", ())
    + "".join(counter("course", (8, 0, link), gains) for link, gains in COURSES.items())
    + counter("course", (8, 0, ""), COURSES[0])
    + readings("course", (8, 1, 0), "recoveries", {d: 900 if d < 5 else 0 for d in DAYS})
    + counter("course", (8, 1, 1), [2] * 10, days=(1, 4, 7, 10))
    + counter("course", (8, 1, 2), QUIET, days=(9, 10))
    + counter("course", (8, 1, 3), QUIET, days=range(1, 6))
    + readings("course", (8, 1, 4), "recoveries", dict.fromkeys(DAYS, "[N/A]"))
    + "".join(rack(name, bad) for name, bad in PARTS.items())
    + rack("apart", PARTS["cartridge"])
    + rack("mended", {(0, 0, 0), (1, 1, 1)})
    + rack("totals", {(0, 1, "")}, links=[""])
    + rack("few", {(0, 0, 0)}, nodes=1, links=range(2))
    + rack("storm", set(product(range(8), range(4), range(6))))
    + rack("sweep", (), days=[10])
    + readings("sweep", (8, 0, 14), "recoveries", {10: 505})
    + readings("ber", (0, 0, 0), "effective_ber", dict.fromkeys(DAYS, 2e-12))
    + readings("ber", (1, 0, 0), "effective_ber", dict.fromkeys(DAYS, 1e-12))
    + readings("ber", (2, 0, 0), "effective_ber", dict.fromkeys(DAYS, 2e-12))
    + counter("ber", (2, 0, 0), [10**9] + [3] * 9, "effective_errors")
    + "".join(noisy(name, seed, scale) for seed, (name, scale) in enumerate(SCALES.items())),
    "repairs.csv": """
        cluster,node,part,repaired_at
        mended,mended0,tray,2026-03-10 18:00
        mended,mended1,tray,2026-03-05 18:00
    """,
    "kern.log": (
        "".join(xid("often", day, 7) + xid("tested", day, 1, "Fatal XC0 i1") for day in (7, 8, 10))
        + xid("once", 2, 3)
        + "2026-03-10T23:00:00+00:00 once kernel: perf: interrupt took too long\n",
        {"cluster": "logs", "start_date": date(2026, 3, 1)},
    ),
    "blackwell.txt": (
        (ROOT / "tests/cases/gpu/nvlink_e_blackwell.txt").read_text(),
        {"cluster": "smi", "node": "n1", "as_of": datetime(2026, 3, 10, tzinfo=UTC)},
    ),
}
SWEEP = "GPU 0: NVIDIA GB200 (UUID: GPU-{0}{0}{0}{0}-0000-4000-8000-000000000000)\n" + (
    "\t Link 0: Effective BER: {1}\n\t Link 0: Total link recovery events: 0\n"
)
FILES |= {
    f"swap{day}.txt": (
        SWEEP.format(*(("aa", "5e-9") if day < 9 else ("bb", "15e-255"))),
        {"cluster": "swap", "node": "n2", "as_of": datetime(2026, 3, day, tzinfo=UTC)},
    )
    for day in (6, 7, 8, 9)
}


def rows(warehouse, cluster, columns="state", where="true"):
    query = f"select {columns} from mart_link_health where cluster = ? and {where}"
    return values(warehouse, query + " order by node, gpu, link", cluster)


def test_a_link_is_degraded_while_its_bad_days_keep_coming(warehouse):
    assert rows(
        warehouse, "course", "state, bad_days, recoveries", "node = 'course8' and gpu = '0'"
    ) == [
        ("degraded", 3, 27),
        ("transient", 1, 90),
        ("transient", 6, 54),
        ("suspect", 2, 18),
        ("degraded", 3, 27),
        ("healthy", 0, 13),
    ]


def test_a_reset_or_a_gap_is_no_burst_and_too_little_data_is_not_health(warehouse):
    where = "node = 'course8' and gpu = '1'"
    assert rows(warehouse, "course", "state, unknown_because, errors", where) == [
        ("healthy", None, None),
        ("healthy", None, None),
        ("unknown", "too few days", None),
        ("unknown", "no recent reading", None),
    ]
    assert set(rows(warehouse, "few", "state, unknown_because")) == {("unknown", "too few peers")}


@pytest.mark.parametrize(
    ("cluster", "parts"),
    [
        ("link", [("link", "link0 GPU 0 link 0", 1)]),
        ("gpu", [("gpu", "gpu0 GPU 1", 2)]),
        ("totals", [("gpu", "totals0 GPU 1", 1)]),
        ("tray", [("tray", "tray0", 2)]),
        ("cartridge", [("cable cartridge", "r1 behind GPU 2", 4)]),
        ("switch", [("switch tray", "r1", 6), ("link", "switch7 GPU 0 link 1", 1)]),
        ("apart", [("link", f"apart{n} GPU 2 link {5 * (n == 3)}", 1) for n in range(4)]),
    ],
)
def test_links_that_degrade_together_point_to_a_part(warehouse, cluster, parts):
    found = link_health(warehouse, cluster).parts
    assert [(each.part, each.place, each.links) for each in found] == parts


@pytest.mark.parametrize("cluster", SCALES)
def test_only_the_outlier_is_flagged_however_noisy_its_peers(warehouse, cluster):
    assert rows(warehouse, cluster, "node", "state = 'degraded'") == [(f"{cluster}9",)]


def test_where_every_link_recovers_all_day_none_is_called_healthy(warehouse):
    assert set(rows(warehouse, "storm", "state, unknown_because")) == {("unknown", "noisy peers")}


def test_a_ber_counts_above_the_limit_unless_it_is_left_from_an_old_burst(warehouse):
    assert rows(warehouse, "ber") == [("degraded",), ("healthy",), ("transient",)]


def test_one_sweep_shows_a_suspect_but_no_healthy_link(warehouse):
    found = link_health(warehouse, "sweep")
    assert [(x.state, x.link, x.recoveries_total) for x in found.links] == [("suspect", "14", 505)]
    assert found.unknown_because == {"too few days": 192}
    assert rows(warehouse, "smi", "link, state") == [("0", "unknown"), ("6", "unknown")]


def test_a_new_gpu_does_not_inherit_the_old_one_s_record(warehouse):
    assert rows(warehouse, "swap", "state, worst_ber") == [("unknown", 0)]


def test_xids_count_but_not_injected_ones(warehouse):
    assert rows(warehouse, "logs", "node, link, state, xids, recoveries") == [
        ("often", "7", "degraded", 3, None),
        ("once", "3", "transient", 1, None),
    ]


def test_a_degraded_link_is_drained_unless_repaired_since(warehouse):
    assert [(x.action, x.node) for x in actions(warehouse, "mended")] == [("drain", "mended1")]
    assert [x.reason for x in actions(warehouse, "cartridge")] == [
        "4 degraded NVLinks on 4 nodes of one rack; suspect the cable cartridge"
    ]
    assert actions(warehouse, "sweep") == actions(warehouse, "storm") == []


def test_the_command_leads_with_the_answer_and_says_what_it_did_not_see(warehouse):
    workspace = warehouse.workspace
    run = cli("hardware", "links", "--cluster", "gpu", workspace=workspace)
    assert run.stdout.startswith(
        "2 degraded links, pointing to 1 part, as of 2026-03-10: 190 healthy."
    )
    assert "8 of 40 GPUs have no recent NVLink counter" in run.stderr
    arguments = ("hardware", "links", "--cluster", "course", "--state")
    listed = cli(*arguments, "transient", "--json", workspace=workspace).json["links"]
    assert [each["link"] for each in listed] == ["2", "1"]
    assert cli(*arguments, "ill", workspace=workspace).exit_code == 2


@pytest.mark.slow
def test_the_real_captures_flag_nothing_and_vouch_for_nothing(workspace):
    captures = reference_data("gpu")
    options = {"as_of": datetime(2026, 9, 1, tzinfo=UTC), "node": "{stem}"}
    for pattern in ("*/*.prom", "nvidia_smi_*/*", "kernel_log/*iso*", "fabric_manager/*"):
        take(workspace, *captures.glob(pattern), **options)
    with built(workspace) as warehouse:
        assert values(warehouse, "select count(*) > 0 from fct_gpu_errors") == [(True,)]
        assert values(warehouse, "from mart_link_health") == []
    assert cli("hardware", "links", workspace=workspace).stdout.startswith(
        "NVLink health is unknown"
    )
