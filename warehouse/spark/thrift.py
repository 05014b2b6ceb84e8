"""A connection to the Spark Thrift server that the settings name."""

import getpass
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial

from pyhive import exc, hive
from thrift.Thrift import TException

from fleetgauge.warehouse.errors import BuildError
from fleetgauge.warehouse.settings import Spark
from fleetgauge.warehouse.spark.client import REQUIRED_OPTIONS, SparkClient, brief

_FAILURES = (exc.Error, TException, OSError, EOFError)


@contextmanager
def thrift_connection(settings: Spark) -> Iterator[SparkClient]:
    user = settings.user or getpass.getuser()
    options = settings.spark_options | REQUIRED_OPTIONS
    password = os.environ.get(settings.password_variable) or None
    auth = "LDAP" if password else "NONE"
    try:
        connection = hive.connect(
            settings.host,
            settings.port,
            username=user,
            password=password,
            auth=auth,
            configuration=options,
        )
    except _FAILURES as error:
        raise BuildError.because(
            f"no Spark Thrift server let {user} in at {settings.host}:{settings.port} "
            f"({brief(error)}); check [spark] in fleetgauge.toml"
        ) from None
    profile: dict[str, object] = {
        "method": "thrift",
        "host": settings.host,
        "port": settings.port,
        "user": user,
        "auth": auth,
        "server_side_parameters": options,
        # The server holds each poll open for some seconds itself.
        "poll_interval": 0,
    }
    if password:
        # By name, so that it is never written to disk.
        profile["password"] = f"{{{{ env_var('{settings.password_variable}') }}}}"
    try:
        yield SparkClient(partial(_execute, connection), profile)
    finally:
        with suppress(*_FAILURES):
            connection.close()


def _execute(connection: hive.Connection, statement: str) -> list[tuple[object, ...]]:
    try:
        with closing(connection.cursor()) as cursor:
            cursor.execute(statement)
            return list(cursor.fetchall()) if cursor.description else []
    except _FAILURES as error:
        status = getattr(error.args[0], "status", None) if error.args else None
        raise BuildError.because(
            f"Spark: {brief(status.errorMessage if status else error)}"
        ) from None
