"""Invented telemetry that crowds around midnight, and builds of only the models that read it."""

import random
import re
from datetime import datetime, timedelta
from functools import cache

from fleetgauge.ingest import raw_schemas
from fleetgauge.warehouse.build.compiled_cache import compiled_build_for
from fleetgauge.warehouse.build.dbt_project import dbt_variables
from fleetgauge.warehouse.build.drafts import open_draft
from fleetgauge.warehouse.build.inputs import register_inputs
from fleetgauge.warehouse.build.rollup_store import RollupStore
from fleetgauge.warehouse.workspace.settings import Settings
from tests.support import write

MARCH = datetime(2026, 3, 1)
MINUTES = (0, 3, 6, 720, 722, 1433, 1436, 1439)
MARTS = ("fct_telemetry_daily", "fct_xid_changes", "mart_throttling_daily")
ROLLUPS = [
    f"int_rolled_{name}"
    for name in ("alarms", "idleness", "loads", "minutes", "series", "throttling")
]


def samples_file(path, days, seed, nodes=("n1", "N2.example.org")):
    """Days count from 1 March. Counters rise and reset, codes come and go, and samples are missed."""
    chance, rows = random.Random(seed), []
    for day in days:
        for minute in MINUTES:
            at = MARCH + timedelta(days=day, minutes=minute, seconds=chance.randrange(2))
            for node in nodes:
                readings = {
                    "DCGM_FI_DEV_ECC_DBE_VOL_TOTAL": chance.choice([day, day, day, day + 1, 0, ""]),
                    "xid_code": chance.choice([0, 0, 48, 79, 79]),
                    "gpu_power_w": chance.randrange(100, 700),
                    "clock_event_reasons": chance.choice([0, 4, 64]),
                }
                rows += [
                    f"{at},{node},0,{m},{v}" for m, v in readings.items() if chance.random() < 0.8
                ]
        for minute in range(300, 340, 10):
            at = MARCH + timedelta(days=day, minutes=minute)
            rows += [f"{at},{node},0,gpu_utilization,0" for node in nodes]
    return write(path, "\n".join(["ts,node,gpu,metric,value", *rows]))


def snapshot_file(path, at, uuid, count):
    """It names the GPU at n1's index 0, so it changes what that node's samples mean."""
    header = "timestamp, index, uuid, ecc.errors.uncorrected.volatile.total"
    return write(path, f"{header}\n{at:%Y/%m/%d %H:%M:%S}.000, 0, GPU-{uuid}, {count}\n")


def rows_of(db, table):
    """Sorted, and rounded since the order of a sum decides its last bits."""
    rows = db.execute(f"from {table}").fetchall()
    return sorted(repr([f"{v:.10g}" if isinstance(v, float) else v for v in row]) for row in rows)


@cache
def _telemetry_models():
    compiled = compiled_build_for(dbt_variables(Settings()), raw_schemas())
    needed = {*MARTS, *ROLLUPS}
    for node in reversed(compiled.nodes):
        if node.name in needed:
            needed.update(re.findall(r'"(?:main|drafting)"\."(\w+)"', " ".join(node.statements)))
    nodes = [node for node in compiled.nodes if node.name in {*needed, "dbt"}]
    return compiled.model_copy(update={"nodes": nodes})


def draft_telemetry(workspace, *, incremental):
    """The caller holds the workspace's lock."""
    with open_draft(workspace) as db:
        register_inputs(db, workspace, raw_schemas())
        if incremental:
            _telemetry_models().run(db, run_node=RollupStore(db, workspace, raw_schemas()).run_node)
        else:
            _telemetry_models().run(db)
        tables = [*MARTS, *(f"drafting.{name}" for name in ROLLUPS)]
        return {table: rows_of(db, table) for table in tables}


def telemetry_tables(workspace, *, incremental=True):
    with workspace.lock():
        return draft_telemetry(workspace, incremental=incremental)
