"""A connection to the Spark Thrift server that the settings name."""

import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict
from functools import partial
from importlib.util import find_spec
from unittest.mock import patch

from dbt.adapters.spark import connections as dbt_spark
from pyhive import exc, hive
from thrift.Thrift import TException
from thrift.transport.TSSLSocket import TSSLSocket

from fleetgauge.warehouse.build.spark.client import REQUIRED_OPTIONS, SparkClient, brief
from fleetgauge.warehouse.build.spark.login import Login
from fleetgauge.warehouse.errors import BuildError, UsageError
from fleetgauge.warehouse.workspace.settings import Spark

_FAILURES = (exc.Error, TException, OSError, EOFError)


@contextmanager
def thrift_connection(settings: Spark, login: Login) -> Iterator[SparkClient]:
    options = settings.spark_options | REQUIRED_OPTIONS
    # dbt-spark accepts any certificate and has no setting for it, so an impostor could get the
    # password.
    with patch.object(dbt_spark, "TSSLSocket", _VerifyingSocket):
        connection = _connect(settings, login, options)
        try:
            yield SparkClient(partial(_execute, connection), _profile(settings, login, options))
        finally:
            with suppress(*_FAILURES):
                connection.close()


class _VerifyingSocket(TSSLSocket):  # type: ignore[misc]
    def __init__(self, host: str, port: int, **_: object) -> None:
        # The context checks the host name. Thrift's own check of it knows no IP addresses.
        context = ssl.create_default_context()
        super().__init__(host, port, ssl_context=context, validate_callback=lambda *_: None)

    def close(self) -> None:
        """Thrift's own `close` fails on a socket that never opened, hiding the first error."""
        if self.handle:
            super().close()


def _connect(settings: Spark, login: Login, options: dict[str, str]) -> hive.Connection:
    if login.auth == "KERBEROS" and not find_spec("kerberos"):
        raise UsageError("Kerberos needs one more package; run `pip install kerberos`.")
    try:
        if not settings.use_ssl:
            return hive.connect(
                settings.host, settings.port, configuration=options, **asdict(login)
            )
        transport = dbt_spark.build_ssl_transport(settings.host, settings.port, **asdict(login))
        return hive.connect(
            thrift_transport=transport, username=login.username, configuration=options
        )
    except _FAILURES as error:
        certificate = ", and that its certificate is one that this machine trusts for that name"
        raise BuildError.because(
            f"no Spark Thrift server let {login.username} in at {settings.host}:{settings.port} "
            f"({brief(error)}); check [spark] in fleetgauge.toml{certificate * settings.use_ssl}"
        ) from None


def _profile(settings: Spark, login: Login, options: dict[str, str]) -> dict[str, object]:
    profile: dict[str, object] = {
        "method": "thrift",
        "host": settings.host,
        "port": settings.port,
        "user": login.username,
        "auth": login.auth,
        "use_ssl": settings.use_ssl,
        "server_side_parameters": options,
        # The server holds each poll open for some seconds itself.
        "poll_interval": 0,
    }
    if login.kerberos_service_name:
        profile["kerberos_service_name"] = login.kerberos_service_name
    if login.password:
        # Pass the variable's name, so that the password is never written to disk.
        profile["password"] = f"{{{{ env_var('{settings.password_variable}') }}}}"
    return profile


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
