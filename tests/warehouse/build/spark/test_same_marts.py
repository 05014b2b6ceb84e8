"""The models give the same rows on Spark as on DuckDB."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from benchmarks.differences import differences
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.build.spark import building
from tests.support import cli, values, write
from tests.support.browser import is_listening
from tests.warehouse.build.spark.conftest import QUICK_JAVA, use_spark


def assert_spark_builds_the_same(workspace):
    before = cli("status", "--json", workspace=workspace).json
    run = cli("build", "--target", "spark", "--json", workspace=workspace)
    assert run.errors == []
    assert run.json["built"]
    assert differences(workspace.root.with_name("on_duckdb.duckdb"), workspace.database_file) == {}
    with Warehouse.open(workspace.root) as warehouse:
        assert warehouse.is_current()
        empty = "select table_name from duckdb_tables() where estimated_size = 0"
        assert values(warehouse, empty) == []
    after = cli("status", "--json", workspace=workspace).json
    counts = [[basis["interruptions"] for basis in each["by_basis"]] for each in (before, after)]
    assert counts[0] == counts[1] != []


def test_on_two_executors(fleet, tmp_path, monkeypatch):
    from pyspark import SparkContext

    processes, fetch_marts = [], building.fetch_marts

    def counting(*arguments):
        processes.append(SparkContext.getOrCreate()._jsc.sc().getExecutorMemoryStatus().size())
        fetch_marts(*arguments)

    monkeypatch.setattr(building, "fetch_marts", counting)
    # DuckDB has run the tests of grain on the same rows.
    monkeypatch.setattr(building, "BUILD", [*building.BUILD, "--exclude", "test_name:grain"])
    defaults = without_hadoops_defaults(tmp_path / "defaults")
    java = {
        "spark.driver.extraJavaOptions": f"{QUICK_JAVA} -Xms3g -Xmn1g",
        "spark.executor.extraJavaOptions": f"{QUICK_JAVA} -Xms2g",
        "spark.executor.memory": "2g",
        "spark.locality.wait": "0",
        "spark.sql.optimizer.singleTaskExecution.enabled": "true",
        "spark.buffer.pageSize": "256k",
        "spark.shuffle.compress": "false",
        "spark.shuffle.checksum.enabled": "false",
        "spark.sql.shuffle.partitions": "1",
        "spark.log.level": "ERROR",
        "spark.executor.syncLogLevel.enabled": "true",
        "spark.driver.extraClassPath": defaults,
        "spark.executor.extraClassPath": defaults,
    }
    use_spark(fleet, 'master = "local-cluster[2,1,2048]"', java)
    assert_spark_builds_the_same(fleet)
    assert processes == [3]  # With the driver.


def without_hadoops_defaults(folder):
    """A class path that hides a thousand settings, which every scan would send to the executors."""
    for name in ("core", "mapred", "yarn"):
        write(folder / f"{name}-default.xml", "<configuration/>")
    return folder


@pytest.mark.opt_in
def test_through_a_thrift_server(fleet, tmp_path):
    from pyhive import hive

    with thrift_server(tmp_path / "server") as port:
        use_spark(fleet, f'host = "127.0.0.1"\nport = {port}', {})
        assert_spark_builds_the_same(fleet)
        with hive.connect("127.0.0.1", port) as connection, connection.cursor() as cursor:
            cursor.execute("show schemas")
            assert cursor.fetchall() == [("default",)]


@contextmanager
def thrift_server(folder):
    import pyspark

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        Path(pyspark.__file__).with_name("bin") / "spark-submit",
        *("--master", "local[2]", "--driver-memory", "4g", "--driver-java-options", QUICK_JAVA),
        *("--conf", "spark.ui.enabled=false"),
        *("--class", "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2", "spark-internal"),
        *("--hiveconf", "hive.server2.thrift.bind.host=127.0.0.1"),
        *("--hiveconf", f"hive.server2.thrift.port={port}"),
    ]
    environment = {"SPARK_HOME": pyspark.__path__[0], "SPARK_LOCAL_IP": "127.0.0.1"}
    folder.mkdir()
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(
            command, cwd=folder, env=os.environ | environment, stdout=log, stderr=log
        ) as server,
    ):
        try:
            while not is_listening(port):
                assert server.poll() is None, f"the server exited; see {log.name}"
                time.sleep(0.5)
            yield port
        finally:
            server.terminate()
