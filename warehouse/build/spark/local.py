"""A Spark session that lasts for one build, in a Java process of its own."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from py4j.java_gateway import JavaGateway
from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from fleetgauge.warehouse.build.spark.client import REQUIRED_OPTIONS, SparkClient, brief
from fleetgauge.warehouse.errors import BuildError
from fleetgauge.warehouse.workspace.settings import Spark

_DEFAULT_OPTIONS = {
    "spark.app.name": "fleetgauge",
    "spark.driver.memory": "4g",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    # Tables live for one build, so a metastore on disk would only cost time.
    "spark.sql.catalogImplementation": "in-memory",
}
_ON_THIS_MACHINE = {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1"}


@contextmanager
def local_session(settings: Spark, folder: Path, log: Path) -> Iterator[SparkClient]:
    """Start Spark with `folder` for its own files. dbt finds the session in this process."""
    if not (os.environ.get("JAVA_HOME") or shutil.which("java")):
        raise BuildError(
            "Spark needs Java 17 or later, and there is no `java` on the path; install it, or "
            "name a Thrift server as `host` under [spark] in fleetgauge.toml."
        )
    is_local = settings.master.startswith("local")
    options = _DEFAULT_OPTIONS | (_ON_THIS_MACHINE if is_local else {})
    options |= {"spark.master": settings.master, "spark.sql.warehouse.dir": str(folder / "tables")}
    if is_local:
        options["spark.local.dir"] = str(folder / "spill")
    conf = SparkConf(loadDefaults=False)
    conf.setAll([*(options | settings.spark_options | REQUIRED_OPTIONS).items()])
    with _java(conf, log, is_local) as session:
        yield SparkClient(partial(_execute, session), {"method": "session", "host": "unused"})


@contextmanager
def _java(conf: SparkConf, log: Path, is_local: bool) -> Iterator[SparkSession]:
    gateway = None
    try:
        with log.open("w") as output, _binding_to_loopback(is_local):
            gateway = launch_gateway(conf, {"stdout": output, "stderr": output})
        session = SparkSession(SparkContext(conf=conf, gateway=gateway))
    except (PySparkException, Py4JError):
        _end(gateway)
        raise BuildError.because(f"Spark did not start (the log is {log})") from None
    try:
        yield session
    finally:
        try:
            session.stop()
        finally:
            _end(gateway)


@contextmanager
def _binding_to_loopback(is_local: bool) -> Iterator[None]:
    """Executors take their address from the environment, which Java inherits."""
    is_ours = is_local and "SPARK_LOCAL_IP" not in os.environ
    if is_ours:
        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    try:
        yield
    finally:
        if is_ours:
            del os.environ["SPARK_LOCAL_IP"]


def _end(gateway: JavaGateway | None) -> None:
    """Stop Java. PySpark would keep it, and its memory, for as long as Python runs."""
    if gateway is not None:
        gateway.shutdown()
        gateway.proc.communicate()
    SparkContext._gateway = SparkContext._jvm = None


def _execute(session: SparkSession, statement: str) -> list[tuple[object, ...]]:
    try:
        return [tuple(row) for row in session.sql(statement).collect()]
    except (PySparkException, Py4JError) as error:
        raise BuildError.because(f"Spark: {brief(error)}") from None
