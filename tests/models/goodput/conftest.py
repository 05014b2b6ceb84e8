"""Two warehouses hold every case, each in a cluster of its own."""

import hashlib
from dataclasses import dataclass

import pytest

from fleetgauge.warehouse import Warehouse, Workspace
from tests.models.goodput import few_logs as few
from tests.models.goodput.cases import CASES, calibrating
from tests.models.goodput.random_runs import nonsensical_run, sound_run
from tests.models.goodput.records import Records
from tests.support import built, take, write
from tests.support.site_settings import SITE_SETTINGS

FILES = {
    "runs.csv": """
        cluster,job_id,started_at,ended_at,state,gpus,user,name,run_id
        name,1,2026-03-01 00:00,2026-03-01 06:00,NODE_FAIL,8,u1,llm,
        name,2,2026-03-01 06:00,2026-03-01 12:00,TIMEOUT,8,u1,llm,
        name,3,2026-03-02 12:00,2026-03-02 13:00,TIMEOUT,8,u1,llm,
        name,4,2026-03-03 13:01,2026-03-03 14:00,COMPLETED,8,u1,llm,
        name,5,2026-03-01 13:00,2026-03-01 14:00,COMPLETED,8,u2,llm,
        sweep,1,2026-03-01 00:00,2026-03-01 06:00,COMPLETED,8,u1,llm,
        sweep,2,2026-03-01 01:00,2026-03-01 02:00,COMPLETED,8,u1,llm,
        sweep,3,2026-03-01 03:00,2026-03-01 04:00,COMPLETED,8,u1,llm,
        array,7_1,2026-03-01 00:00,2026-03-01 01:00,COMPLETED,8,u1,llm,
        array,7_2,2026-03-01 02:00,2026-03-01 03:00,COMPLETED,8,u1,llm,
        again,1,2026-03-01 00:00,2026-03-01 01:00,NODE_FAIL,8,u1,,
        again,1,2026-03-01 02:00,2026-03-01 03:00,COMPLETED,8,u1,,
        again,1,2026-03-09 00:00,2026-03-09 01:00,COMPLETED,8,u1,,
        stated,1,2026-03-01 00:00,2026-03-01 01:00,NODE_FAIL,8,u1,llm,big
        stated,2,2026-03-01 02:00,2026-03-01 03:00,COMPLETED,8,u1,llm,small
        stated,3,2026-03-09 00:00,2026-03-09 01:00,COMPLETED,8,u2,other,big
        """,
    "spares.csv": """
        cluster,job_id,started_at,ended_at,state,gpus,name,standby_gpus
        spares,1,2026-03-01 00:00,2026-03-01 10:00,NODE_FAIL,144,rack,
        spares,2,2026-03-01 00:00,2026-03-01 10:00,COMPLETED,72,rack,2
        spares,3,2026-03-01 00:00,2026-03-01 10:00,COMPLETED,72,other,
        """,
    "telemetry.csv": """
        cluster,ts,node,gpu,metric,value
        slower_than_its_like,2026-03-01 23:30,hot1,0,thermal_throttle_s,0
        slower_than_its_like,2026-03-01 23:55,hot1,0,thermal_throttle_s,900
        stated_baseline,2026-03-01 23:30,slow1,0,power_throttle_s,0
        stated_baseline,2026-03-01 23:55,slow1,0,power_throttle_s,3
        """,
    "faults.csv": """
        cluster,node,started_at,ended_at,description
        stated_baseline,slow1,2026-03-01 23:35,2026-03-01 23:36,Straggler
        """,
}


@dataclass
class Ledger:
    warehouse: Warehouse
    by_hand: dict
    sound: dict
    nonsensical: dict


@pytest.fixture(scope="session")
def ledger(tmp_path_factory):
    folder = tmp_path_factory.mktemp("goodput")
    workspace, records = Workspace(folder / "workspace"), Records()
    by_hand = {run: case(records, run) for run, case in CASES.items()}
    sound = {f"sound{n}": sound_run(records, f"sound{n}", n) for n in range(60)}
    nonsensical = {f"odd{n}": nonsensical_run(records, f"odd{n}", n) for n in range(200)}
    calibrating(records)
    write(workspace.root / "fleetgauge.toml", SITE_SETTINGS)
    attempt_id = hashlib.md5(b"excluded\x1f1\x1ffalse\x1f1772407800000000").hexdigest()[:16]
    write(
        workspace.root / "overrides.csv",
        f"interruption_id,action,value,author,date,reason\n{attempt_id},exclude,,ops,2026-03-02,drill",
    )
    files = [write(folder / name, text) for name, text in FILES.items()]
    take(workspace, *files, *records.write(folder), max_reject_share=0)
    with built(workspace) as opened:
        yield Ledger(opened, by_hand, sound, nonsensical)


@pytest.fixture
def warehouse(ledger):
    return ledger.warehouse


@pytest.fixture(scope="session")
def few_logs(tmp_path_factory):
    """A site with too few logs to calibrate an estimate."""
    folder = tmp_path_factory.mktemp("few_logs")
    workspace, records = Workspace(folder / "workspace"), Records()
    for run, (case, _) in (few.RANGES | few.IDLE).items():
        case(records, run)
    few.others(records)
    for seed in few.SEEDS:
        few.unlogged_run(records, f"unlogged{seed}", seed)
    take(workspace, *records.write(folder), max_reject_share=0)
    for name, text in few.LOGS.items():
        take(workspace, write(folder / name, text), cluster=name.split("-")[0], timezone="UTC")
    with built(workspace) as opened:
        yield opened
