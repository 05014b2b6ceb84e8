import shutil
from datetime import UTC, date, datetime
from importlib.util import find_spec

import pytest

from fleetgauge.data_samples.simulator import simulate
from fleetgauge.warehouse import Workspace
from tests.support import ROOT, built, cli, take, values, write
from tests.support.rare_records import rare_records

# On so few rows, Spark's time goes to planning and compiling.
SMALL_DATA = {
    "spark.sql.shuffle.partitions": "2",
    "spark.sql.files.minPartitionNum": "1",
    "spark.sql.files.openCostInBytes": "0",
    "spark.sql.leafNodeDefaultParallelism": "1",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.parquet.columnarReaderBatchSize": "256",
    "spark.sql.ui.explainMode": "simple",
    "spark.sql.maxPlanStringLength": "1000",
}
QUICK_JAVA = (
    "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC -XX:MetaspaceSize=512m"
    " -XX:MaxJavaStackTraceDepth=12 -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
    " -XX:+IgnoreUnrecognizedVMOptions -XX:+UseTransparentHugePages"
)


def use_spark(workspace, settings, options):
    lines = [f'"{name}" = "{value}"' for name, value in (SMALL_DATA | options).items()]
    write(workspace.settings_file, "\n".join(["[spark]", settings, "[spark.options]", *lines]))


@pytest.fixture(scope="session")
def needs_spark():
    if not find_spec("pyspark") or not shutil.which("java"):
        pytest.skip("needs Java, and `bin/setup --extra spark`")


@pytest.fixture
def fleet(needs_spark, tmp_path):
    """A simulated fleet and a sample of every format, with DuckDB's build beside it."""
    workspace = Workspace(tmp_path / "Spark's workspace")
    simulation = simulate(tmp_path / "simulated", gpus=1024, days=21, seed=3)
    for path in simulation.inputs:
        if path.name in ("nvlink.csv", "power.csv", "link_probes.csv"):
            lines = path.read_text().splitlines(keepends=True)
            path.write_text("".join([*lines[:2000], *lines[-2000:]]))
    take(workspace, *simulation.inputs)
    xids = """
        ts,node,metric,value,gpu
        2026-03-02T10:00:00Z,gpu01,DCGM_FI_DEV_XID_ERRORS,0,1
        2026-03-02T10:01:00Z,gpu01,DCGM_FI_DEV_XID_ERRORS,79,1
    """
    take(
        workspace,
        ROOT / "data_samples/samples",
        write(tmp_path / "xids.csv", xids),
        node="gpu01",
        start_date=date(2026, 3, 1),
        as_of=datetime(2026, 3, 4, tzinfo=UTC),
        boot_time=datetime(2026, 3, 1, tzinfo=UTC),
    )
    for path, options in rare_records(tmp_path):
        take(workspace, path, **options)
    with built(workspace) as warehouse:
        ((stop,),) = values(warehouse, "select min(interruption_id) from fct_interruptions")
    reason = r"it's ${not} a \n variable"
    options = ["--class", "sdc", "--author", "ops", "--reason", reason, "--no-build"]
    correction = cli("override", stop, *options, workspace=workspace)
    assert correction.exit_code == 0, correction.stderr
    built(workspace).close()
    shutil.copy(workspace.database_file, tmp_path / "on_duckdb.duckdb")
    return workspace
