import re
from collections import Counter
from datetime import UTC, datetime

import pytest

from fleetgauge.ingest import ReadOptions
from fleetgauge.ingest.readers.slurm_nodes import sinfo
from fleetgauge.ingest.readers.slurm_nodes.snapshot import gpus_in_gres, gpus_in_tres
from fleetgauge.ingest.text.content import Head
from tests.support import ROOT, raw_rows, reference_data, refusal, rejects, take, write

CASES = ROOT / "tests/cases/slurm"
LAB_REASON = "GPU Xid 48: double bit ECC error"


def states(workspace, columns):
    rows = raw_rows(workspace, "slurm_node_states", f"node, {columns}")
    return sorted(tuple(row.values()) for row in rows)


def facts(workspace, attribute):
    rows = raw_rows(workspace, "node_facts")
    return {row["node"]: row["value"] for row in rows if row["attribute"] == attribute}


@pytest.mark.parametrize(
    ("name", "reason", "healthy", "gpus"),
    [
        ("scontrol_nodes.txt", LAB_REASON, 7, 32),
        ("scontrol_nodes_oneline.txt", LAB_REASON, 7, 32),
        ("sinfo_nodes.psv", LAB_REASON, 7, 0),
        ("sinfo_R.txt", LAB_REASON[:20], 0, 0),
    ],
)
def test_each_snapshot_of_the_lab_has_gb01_out(workspace, name, reason, healthy, gpus):
    outcome = take(workspace, reference_data(f"slurm/lab/{name}"))
    assert states(workspace, "condition = 'idle', started_at, reason, set_by") == [
        ("gb01", False, datetime(2026, 12, 25, 4, 2, 38), reason, "root"),
        *((f"gb0{n + 2}", True, None, None, None) for n in range(healthy)),
    ]
    assert sum(map(int, facts(workspace, "gpus").values())) == gpus
    assert any("--as-of" in warning for warning in outcome.warnings)


def test_the_real_text_snapshot_has_its_expected_facts(workspace):
    path = reference_data("slurm/scontrol_node/clockwork_20.11.txt")
    take(workspace, path)
    assert [row[1:] for row in states(workspace, "state, reason")] == [("MIXED", None)] * 5
    gres = ",".join(re.findall(r"Gres=(\S+)", path.read_text()))
    assert sum(count for _, count in gpus_in_gres(gres)) == 24
    # CfgTRES speaks for the two nodes whose Gres has no GPU.
    assert sum(map(int, facts(workspace, "gpus").values())) == 40


def test_the_real_json_snapshot_has_its_expected_facts(workspace):
    outcome = take(workspace, reference_data("slurm/scontrol_node_json/slurmweb_25.11_v44.json"))
    seen = states(workspace, "state, reason, cluster, epoch(observed_at)")
    counts = {"ALLOCATED": 1, "DOWN": 1, "IDLE": 4, "IDLE+DRAIN": 1, "MIXED": 1}
    assert Counter(row[1] for row in seen) == counts
    assert sorted(row[2] for row in seen if row[2]) == ["CPU dead", "ECC memory error"]
    assert {row[3:] for row in seen} == {("hpc", 1763321770)}
    assert sum(map(int, facts(workspace, "gpus").values())) == 16
    assert (facts(workspace, "mig_slices"), outcome.warnings) == ({}, ())


def test_the_case_of_gres_and_reasons(workspace):
    take(workspace, CASES / "node_gres_and_reason.txt")
    assert states(workspace, "condition, reason, started_at") == [
        ("g01", "drained", "check: gpu [3] missing, retry=3", datetime(2025, 3, 4, 10)),
        ("g02", "down", "Not responding", datetime(2025, 3, 4, 10, 5)),
    ]
    assert facts(workspace, "gpus") == {"g01": "8", "g02": "6"}
    assert facts(workspace, "gpu_type") == {"g02": "4090,l4"}


@pytest.mark.parametrize(
    ("name", "conditions"),
    [
        ("node_json_state_flags.json", ["drained", "idle"]),
        ("sinfo_state_suffixes.psv", ["not_responding", "in_use", "down", "draining"]),
    ],
)
def test_the_cases_of_hidden_states(workspace, name, conditions):
    take(workspace, CASES / name)
    assert [row[1] for row in states(workspace, "condition")] == conditions


def test_gpus_are_counted_once_and_nothing_else_is():
    assert gpus_in_gres("gpu,gpu:a100,gpu:h100:no_consume:2(S:0,1),gpumem:80G,mps:400") == [
        ("", 1),
        ("a100", 1),
        ("h100", 2),
    ]
    assert gpus_in_tres("gres/gpu:a=2,gres/gpu=6,gres/gpu:b=4") == 6
    assert gpus_in_tres("gres/gpu:a=2,gres/gpu:b=4,gres/gpumem=9") == 6
    assert gpus_in_tres("cpu=4") is None


def test_typed_text_is_never_taken_for_a_key(workspace, tmp_path):
    text = """
        NodeName=a State=IDLE+DRAIN CfgTRES=cpu=1 Reason=Gres=gpu:7 low [al@x.org@1772359200] X=1
        NodeName=b Gres=(null) State=IDLE CfgTRES=cpu=1 Comment=was State=DOWN Reason=fan
        NodeName=c Gres=gpu:8 State=FUTURE CfgTRES=cpu=1
        NodeName=d Gres=gpu:1g.10gb:7 State=IDLE CfgTRES=cpu=1
        NodeName=e Gres=gpu:8
    """
    outcome = take(workspace, write(tmp_path / "n", text), max_reject_share=1)
    assert states(workspace, "condition, reason, set_by")[:2] == [
        ("a", "drained", "Gres=gpu:7 low", "al@x.org"),
        ("b", "idle", None, None),
    ]
    assert facts(workspace, "gpus") == {"b": "0", "d": "7"}
    assert any("MIG" in warning for warning in outcome.warnings)
    assert [row["line"] for row in rejects(workspace)] == ["5"]


def test_the_default_sinfo_is_expanded_node_by_node(workspace, tmp_path):
    text = """
        CLUSTER: east
        PARTITION AVAIL  TIMELIMIT  NODES  STATE NODELIST
        train*       up   infinite      2  alloc n[09-10]
        train*       up   infinite      1  down* m1
        debug        up    1:00:00      1  alloc n09
        empty        up   infinite      0    n/a
    """
    as_of = datetime(2026, 3, 1, tzinfo=UTC)
    outcome = take(workspace, write(tmp_path / "s", text), as_of=as_of)
    assert states(workspace, "cluster, condition") == [
        ("m1", "east", "down"),
        ("n09", "east", "in_use"),
        ("n10", "east", "in_use"),
    ]
    assert (outcome.source.rejected, outcome.warnings) == (0, ())


def test_the_long_list_of_reasons_has_states(workspace, tmp_path):
    text = """
        Sun Mar  1 12:00:00 2026
        REASON               USER         TIMESTAMP           STATE  NODELIST
        bad fan in slot 2    root(0)      2026-03-01T10:00:00 drng   n[1-2]
    """
    take(workspace, write(tmp_path / "s", text))
    assert states(workspace, "condition, reason") == [
        (node, "draining", "bad fan in slot 2") for node in ("n1", "n2")
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("NODELIST|STATE\nn[1-9999][1-9999]|idle\n", "over 262,144 hosts"),
        ("NODELIST|STATE\n" + "n[1-200000]|idle\n" * 3, "over 500,000 names"),
        ('{"nodes": [{"gres_drained": ' + "[" * 5000, "nested over"),
        ("NodeName=n[1-4] CPUs=8 State=UNKNOWN\n", "format is unknown"),
    ],
    ids=["bomb", "many lists", "deep", "slurm.conf"],
)
def test_bombs_and_lookalikes_are_refused(workspace, tmp_path, text, cause):
    assert cause in refusal(workspace, write(tmp_path / "s", text))


@pytest.mark.parametrize("header", ["JOBID STATE NODELIST", "JOB_ID|START|STATE|GPUS|NODELIST"])
def test_a_list_of_jobs_is_not_taken_for_sinfo(header):
    assert not sinfo.READER.detect(Head("list", header), ReadOptions())
