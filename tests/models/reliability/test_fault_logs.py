"""From log lines to faults, outages and interruptions. One build, with a cluster for each case."""

import random
from datetime import UTC, date, datetime, timedelta

import pytest

from fleetgauge.warehouse import Workspace
from tests.support import ROOT, built, take, values, write

CASES = ROOT / "tests/cases/gpu"
REAL = ROOT.parent / "shared/data/gpu"
T0 = datetime(2026, 3, 2, 12)
BOOT = datetime(2026, 3, 2, tzinfo=UTC)
LINK = "X {} XC0 i{} Link 06 (0x004001c6 0x00000000)"
DOWN, INJECTED, FELT = LINK.format("Fatal", 0), LINK.format("Fatal", 1), LINK.format("Nonfatal", 0)
SXID = "nvidia-nvswitch0: SXid (PCI:0000:c1:00.0): 20009, Non-fatal, Link 17 RX Short Error Rate"
needs_real_logs = pytest.mark.skipif(
    not REAL.exists(), reason=f"needs the reference data at {REAL}"
)


def at(seconds):
    return T0 + timedelta(seconds=seconds)


def line(seconds, node, text):
    return f"{at(seconds).isoformat()}+00:00 {node} kernel: {text}"


def xid(seconds, node, code, text="text", gpu="0000:01:00"):
    return line(seconds, node, f"NVRM: Xid (PCI:{gpu}): {code}, {text}")


def quiet(*nodes, days=(0, 9)):
    return [line(day * 86400, node, "usb 1-1: new device") for day in days for node in nodes]


class Site:
    def __init__(self, folder):
        self.workspace, self.folder, self.files = Workspace(folder / "workspace"), folder, 0
        self.workspace.create()

    def add(self, cluster, *texts, **options):
        """Each text, or list of lines, is one file."""
        paths = []
        for text in texts:
            self.files += 1
            content = text if isinstance(text, str) else "\n".join(text) + "\n"
            paths.append(write(self.folder / f"{self.files}.txt", content))
        take(self.workspace, *paths, cluster=cluster, **options)


def inventory(*nodes, domain=""):
    return ["node,gpus,domain", *(f"{node},4,{domain}" for node in nodes)]


def jobs(*rows):
    """Each is the id, end in seconds, state and nodes."""
    ended = (f'{job},{at(-3600)},{at(end)},{state},4,"{nodes}"' for job, end, state, nodes in rows)
    return ["job_id,started_at,ended_at,state,gpus,nodes", *ended]


def storms(seed):
    """Bursts of one message with several lines a second, and overlapping excerpts of them."""
    chance = random.Random(seed)
    seconds = sorted(chance.randrange(5) * 600 + chance.randrange(20) for _ in range(60))
    cuts = [-1, *sorted(chance.sample(seconds, 3)), 9999]
    spans = [(cuts[n] - chance.randrange(9), cuts[n + 1]) for n in range(4)]
    return [[xid(s, f"s{seed}", 95) for s in seconds if low <= s <= high] for low, high in spans]


def add_episodes(site):
    site.add("episodes", [
        *(xid(n, "hbm", code) for n, code in enumerate((48, 63, 45, 45, 45, 154))),
        xid(0, "sram", 48), xid(0, "sram", 172),
        xid(0, "app", 13), xid(1, "app", 43), xid(2, "app", 45), xid(9000, "app", 45),
        *(xid(seconds, "chain", 119) for seconds in (0, 600, 1200, 1801)),
        xid(0, "apart", 119), xid(500, "apart", 31), xid(1000, "apart", 119),
        xid(0, "warned", 92), xid(300, "warned", 79), xid(360, "warned", 154),
        xid(0, "mild", 92), xid(0, "added", 998), xid(0, "unknown", 999), xid(0, "changed", 32),
    ])  # fmt: skip


def add_copies(site):
    text = "NVRM: Xid (PCI:0000:01:00): 95, text"
    site.add(
        "copies",
        [f"Mar  2 12:00:00 forms kernel: {text}",
         f"Mar  2 12:00:30 forms kernel: message repeated 2 times: [ {text}]"],
        [xid(n, "FORMS.site.example", 95) for n in (0.25, 0.5, 1.75)],
        [xid(0, "rotated", 95), xid(1, "rotated", 95)],
        [xid(2, "rotated", 95), xid(3, "rotated", 95)],
        [line(40, "drifted", f"[43200.000001] {text}")],
        [f"appended: [{n}.000000] {text}" for n in (100, 500, 100, 500, 900)],
        [line(0, "mirror", SXID)],
        *(excerpt for seed in range(4) for excerpt in storms(seed)),
        start_date=date(2026, 3, 1),
    )  # fmt: skip
    site.add("copies", [f"[43200.000001] {text}"], node="drifted", boot_time=BOOT)
    site.add("copies", [f"[43200.000001] {text}"], node="drifted", reset_options=True)
    mirrored = (
        "[ERROR] [tid 1] detected NVSwitch non-fatal error 20009 on fid 0 on NVSwitch "
        "pci bus id 00000000:C1:00.0 physical id 2 port 17"
    )
    site.add(
        "copies", [f"[Mar 02 2026 {t}] {mirrored}" for t in ("12:00:01", "15:00:00")], node="mirror"
    )


def add_domains(site):
    rack = (CASES / "one_link_whole_rack.log").read_text()
    site.add("rack", rack, inventory("r1-t02", "r1-t07", "r1-t11", domain="r1"))
    site.add(
        "domain",
        inventory("a", "b", "c", domain="r2"),
        jobs((1, 30, "FAILED", "a,b"), (2, 40, "CANCELLED", "c")),
        [
            xid(0, "a", 145, FELT), xid(1, "b", 149, DOWN), xid(2, "c", 145, FELT),
            xid(5000, "a", 149, DOWN), xid(5001, "b", 149, DOWN),
            xid(9000, "a", 149, INJECTED), xid(9001, "b", 145, FELT),
        ],
    )  # fmt: skip


def add_listed(site):
    listed = [("after", 240, "", ""), ("classed", 240, "power", ""), ("late", 900, "", ""),
              ("planned", 240, "", "true"), ("open", -3000, "network", "")]  # fmt: skip
    site.add(
        "listed",
        [
            "node,started_at,ended_at,failure_class,planned",
            *(
                f"{node},{at(start)},{at(7200)},{kind},{planned}"
                for node, start, kind, planned in listed
            ),
        ],
        [*(xid(0, row[0], 48) for row in listed), xid(0, "mild", 92), xid(0, "app", 13)],
        jobs(*((node, 30, "FAILED", node) for node in ("open", "mild", "app", "unlogged"))),
    )


def add_coverage(site):
    site.add(
        "whole", inventory("w1", "w2"), [*quiet("w1", "w2"), xid(0, "w1", 79), xid(360, "w1", 154)]
    )
    site.add("few", inventory("f1", "f2", "f3", "f4"), [*quiet("f1"), xid(0, "f1", 79)])
    site.add(
        "holes",
        inventory("h1"),
        quiet("h1", days=(0, 1)),
        [*quiet("h1", days=(8, 9)), line(9 * 86400, "h1", "printk: 7 messages suppressed")],
    )
    site.add(
        "silenced", [*quiet("z1", days=[n / 10 for n in range(20)]), *quiet("z2", days=(0, 30))]
    )
    site.add(
        "stretch",
        inventory("x1", "x2"),
        ["node,started_at,ended_at", f"x2,{at(0)},{at(60)}"],
        quiet("x1", days=(-50, 0)),
    )


def add_cases(site):
    site.add("severity", (CASES / "nvlink5_severity.log").read_text())
    site.add("untimed", (CASES / "off_bus_without_xid.log").read_text(), node="n1")
    site.add("lost", (CASES / "off_bus_without_xid.log").read_text(), node="n1", boot_time=BOOT)
    site.add("join", *(CASES / "pci_domain_join.txt").read_text().split("\n\n"), node="n1")
    named = "NVRM: GPU at PCI:0000:01:00: GPU-00000000-0000-4000-8000-00000000000{}"
    site.add("swap", [
        xid(-9000, "n1", 13), line(0, "n1", named.format(1)), xid(0, "n1", 13),
        line(9000, "n1", named.format(2)), xid(9000, "n1", 13),
    ])  # fmt: skip
    if REAL.exists():
        for path in (
            p
            for kind in ("kernel_log", "fabric_manager", "redfish")
            for p in (REAL / kind).iterdir()
        ):
            take(site.workspace, path, cluster="real", node=path.stem, boot_time=BOOT, as_of=BOOT)
        flaps = (REAL / "infiniband/syslog_ib_carrier_flap.log").read_text()
        site.add("real", flaps, flaps.split("\n", 1)[1], start_date=date(2025, 8, 1))


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("fault_logs"))
    write(
        site.workspace.catalogues_folder / "xids.csv",
        "code,failure_class,kills_job\n998,power,true\n32,gpu,false\n",
    )
    for add in (add_episodes, add_copies, add_domains, add_listed, add_coverage, add_cases):
        add(site)
    with built(site.workspace) as warehouse:

        def ask(cluster, columns, table, rest="order by all"):
            query = f"select {columns} from (from {table} where cluster = ?) {rest}"
            return values(warehouse, query, cluster)

        yield ask


def test_errors_become_episodes_classed_by_their_root(ask):
    assert ask(
        "episodes", "node, started_at, ended_at, failure_class, is_job_killing", "fct_faults"
    ) == [
        ("added", at(0), at(0), "power", True),
        ("apart", at(0), at(0), "gpu", True),
        ("apart", at(1000), at(1000), "gpu", True),
        ("chain", at(0), at(1200), "gpu", True),
        ("chain", at(1801), at(1801), "gpu", True),
        ("changed", at(0), at(0), "gpu", False),
        ("hbm", at(0), at(5), "hbm", True),
        ("mild", at(0), at(0), "hbm", False),
        ("sram", at(0), at(0), "gpu", True),
        ("unknown", at(0), at(0), "unattributed", False),
        ("warned", at(0), at(360), "gpu", True),
    ]


def test_only_errors_that_kill_make_outages(ask):
    rest = "where node in ('mild', 'unknown', 'warned', 'app')"
    assert ask("episodes", "node, started_at, ended_at", "fct_node_outages", rest) == [
        ("warned", at(300), at(360))
    ]


def test_copies_count_once_and_real_repeats_all_count(ask):
    assert dict(ask("copies", "node, sum(repeats)", "fct_gpu_errors", "group by node")) == {
        "forms": 3,
        "rotated": 4,
        "drifted": 1,
        "appended": 3,
        "mirror": 2,
    } | {f"s{seed}": 60 for seed in range(4)}
    assert ask("copies", "occurred_at", "fct_gpu_errors", "where node = 'drifted'") == [(at(40),)]


def test_one_link_whole_rack(ask):
    assert ask("rack", "node, pci_address, link, failure_class", "fct_faults") == [
        ("r1-t07", "0009:01:00", 6, "nvlink")
    ]
    assert ask(
        "rack", "distinct node, pci_address", "fct_gpu_errors", "where is_victim order by 1"
    ) == [
        ("r1-t02", "0008:01:00"),
        ("r1-t11", "0018:01:00"),
    ]
    assert ask("rack", "node", "fct_interruptions") == [("r1-t07",)]


def test_a_domains_faults_and_the_jobs_on_their_victims(ask):
    assert ask("domain", "started_at, component, component_name", "fct_faults") == [
        (at(1), "node", "b"),
        (at(5000), "domain", "r2"),
    ]
    assert ask("domain", "job_id, node, failure_class", "fct_interruptions") == [
        ("1", "b", "nvlink"),
        ("2", None, "nvlink"),
    ]
    assert ask("domain", "count(distinct incident_id)", "fct_interruptions") == [(1,)]


def test_an_episode_at_a_listed_fault_is_that_fault(ask):
    assert ask("listed", "node, started_at, failure_class, is_listed", "fct_faults") == [
        ("after", at(0), "hbm", True),
        ("classed", at(240), "power", True),
        ("late", at(0), "hbm", False),
        ("late", at(900), "unattributed", True),
        ("mild", at(0), "hbm", False),
        ("open", at(-3000), "network", True),
        ("planned", at(0), "hbm", False),
    ]
    assert ask("listed", "job_id", "fct_interruptions") == [("open",)]


def test_logs_give_exposure_only_where_they_watched(ask):
    figures = "sum(gpu_hours), sum(interruptions), sum(down_gpu_hours)"
    assert ask("whole", figures, "mart_reliability_daily") == [
        pytest.approx((2 * 4 * 240 - 0.4, 1, 0.4))
    ]
    assert ask("few", figures, "mart_reliability_daily") == [(4 * 240, 1, None)]
    assert ask("few", "log_coverage, has_availability", "dim_clusters") == [(0.25, False)]
    assert ask("stretch", "observed_from", "dim_clusters") == [(T0.date(),)]


@pytest.mark.parametrize(
    ("cluster", "expected"),
    [
        ("whole", {"outages_from_logs_only": 1}),
        ("few", {"nodes_without_logs": 3, "partial_log_coverage": 1}),
        ("holes", {"log_gaps": 1, "dropped_log_lines": 7, "partial_log_coverage": 1}),
        ("untimed", {"errors_without_time": 2}),
    ],
)
def test_all_the_findings_of_a_cluster(ask, cluster, expected):
    assert (
        dict(
            ask(
                cluster,
                "note, occurrences",
                "mart_data_notes",
                "where note like '%log%' or note like '%error%'",
            )
        )
        == expected
    )


@pytest.mark.parametrize(
    ("cluster", "note", "words"),
    [
        ("listed", "nodes_without_logs", "such as unlogged"),
        ("episodes", "unknown_error_codes", "xid 999"),
        ("silenced", "silenced_logs", "1 node(s), such as z1"),
    ],
)
def test_a_finding_names_an_example(ask, cluster, note, words):
    assert words in dict(ask(cluster, "note, message", "mart_data_notes"))[note]


def test_nvlink5_severity(ask):
    assert ask("severity", "hour(started_at), is_job_killing, link", "fct_faults") == [
        (1, False, 5),
        (3, True, None),
        (7, True, 11),
    ]


def test_off_bus_without_xid(ask):
    assert ask("untimed", "kind, occurred_at", "fct_gpu_errors") == [
        ("off_bus", None),
        ("xid", None),
    ]
    assert ask("untimed", "fault_id", "fct_faults") == []
    assert ask("lost", "pci_address, failure_class", "fct_faults") == [
        ("0000:5d:00", "gpu"),
        ("0000:9a:00", "gpu"),
    ]


def test_an_error_belongs_to_the_gpu_that_was_in_its_slot(ask):
    assert ask("join", "gpu_uuid", "fct_gpu_errors") == [
        ("GPU-aaaaaaaa-0000-4000-8000-000000000001",)
    ]
    assert ask("swap", "right(gpu_uuid, 1)", "fct_gpu_errors", "order by occurred_at") == [
        ("1",),
        ("1",),
        ("2",),
    ]


@needs_real_logs
def test_real_logs(ask):
    assert ask(
        "real",
        "node, count(*), count(distinct fault_id)",
        "fct_gpu_errors",
        "group by 1 order by 1",
    ) == [
        ("dgx_h100_gpu4_xid_entries", 3, 3),
        ("dmesg_decode_iso_xid13_43_storm", 636, 0),
        ("dmesg_iso_xid48_63_94", 11, 1),
        ("dmesg_raw_xid79_sxid20034", 5, 1),
        ("fabricmanager_h100_sxid12028", 9, 1),
    ]
    assert ask("real", "distinct root_error, failure_class, is_job_killing", "fct_faults") == [
        ("BMC fan", "cooling", False),
        ("SXid 12028", "nvswitch", False),
        ("Xid 48", "hbm", True),
        ("Xid 62", "gpu", True),
        ("Xid 79", "gpu", True),
    ]
    assert ask("real", "count(*)", "fct_bmc_events") == [(3 + 20 + 10 + 10,)]
    assert dict(ask("real", "note, occurrences", "mart_data_notes"))["impossible_log_clocks"] == 33
    assert ask("real", "second(occurred_at), second(recovered_at), losses", "fct_link_flaps") == [
        (1, 6, 1),
        (6, 6, 5),
    ]
