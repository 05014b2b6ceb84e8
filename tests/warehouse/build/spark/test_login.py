"""Logins, against a mock on loopback that notes what it is sent and then hangs up."""

import socket
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress

import pytest

from fleetgauge.warehouse import BuildError, UsageError
from fleetgauge.warehouse.build.spark.login import login_for
from fleetgauge.warehouse.workspace.settings import Spark
from tests.support import cli, write

pytestmark = pytest.mark.slow

PASSWORD = "invented-password"


@pytest.fixture(autouse=True)
def _with_a_password(monkeypatch):
    monkeypatch.setenv("FLEETGAUGE_SPARK_PASSWORD", PASSWORD)


@pytest.fixture
def thrift():
    pytest.importorskip("pyhive", reason="needs `bin/setup --extra spark`")
    from fleetgauge.warehouse.build.spark import thrift

    return thrift


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    """Self-signed for 127.0.0.1, with its key."""
    file = tmp_path_factory.mktemp("tls") / "server.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mock"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "-"]
    file.write_bytes(subprocess.check_output([*command.split(), *names]))
    return file


@contextmanager
def mock_server(certificate=None):
    heard = bytearray()

    def listen():
        with suppress(OSError):
            client = server.accept()[0]
            if certificate:
                context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
                context.load_cert_chain(certificate)
                client = context.wrap_socket(client, server_side=True)
            with client:
                while PASSWORD.encode() not in heard and (sent := client.recv(4096)):
                    heard.extend(sent)

    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(30)
        listening = threading.Thread(target=listen)
        listening.start()
        yield server.getsockname()[1], heard
        listening.join()


@pytest.mark.parametrize("host", ["spark.example.com", "192.0.2.1", "127.0.0.1.example.com"])
@pytest.mark.parametrize("auth", [None, "LDAP", "CUSTOM"])
def test_a_password_needs_tls_to_leave_the_machine(host, auth):
    with pytest.raises(UsageError, match="use_ssl = true") as refusal:
        login_for(Spark(host=host, auth=auth))
    assert PASSWORD not in str(refusal.value)
    assert login_for(Spark(host=host, auth=auth, use_ssl=True)).password == PASSWORD


def test_a_build_is_refused_before_it_connects(workspace, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("it tried to connect"))
    workspace.create()
    write(workspace.settings_file, '[spark]\nhost = "spark.example.com"')
    assert "unencrypted" in cli("build", "--target", "spark", workspace=workspace).errors[0]


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "::1"])
def test_a_tunnel_on_loopback_needs_none(host):
    assert login_for(Spark(host=host)).auth == "LDAP"


@pytest.mark.parametrize("settings", [{"auth": "NONE"}, {"kerberos_service_name": "hive"}])
def test_a_login_that_needs_no_password_has_none(settings):
    assert login_for(Spark(host="spark.example.com", **settings)).password is None


def test_half_a_login_is_refused(monkeypatch):
    monkeypatch.delenv("FLEETGAUGE_SPARK_PASSWORD")
    with pytest.raises(UsageError, match="set FLEETGAUGE_SPARK_PASSWORD"):
        login_for(Spark(host="localhost", auth="LDAP"))
    with pytest.raises(UsageError, match="go together"):
        login_for(Spark(host="localhost", auth="KERBEROS"))


@pytest.mark.parametrize(
    ("host", "is_trusted", "is_sent"),
    [("127.0.0.1", True, True), ("127.0.0.1", False, False), ("localhost", True, False)],
)
def test_only_a_server_that_proves_its_name_gets_the_password(
    thrift, certificate, monkeypatch, host, is_trusted, is_sent
):
    if is_trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with mock_server(certificate) as (port, heard):
        settings = Spark(host=host, port=port, use_ssl=True)
        with pytest.raises(BuildError), thrift.thrift_connection(settings, login_for(settings)):
            pass
    assert (PASSWORD.encode() in heard) is is_sent


@contextmanager
def dbt_credentials(thrift, monkeypatch, settings):
    """What dbt-spark makes of the generated profile, while a build is under way."""
    monkeypatch.setattr(thrift, "_connect", lambda *_: socket.socket())
    with thrift.thrift_connection(settings, login_for(settings)) as spark:
        assert PASSWORD not in str(spark.profile)
        yield thrift.dbt_spark.SparkCredentials(schema="s", **spark.profile)


def test_dbt_checks_the_certificate_too(thrift, certificate, monkeypatch):
    from dbt.adapters.contracts.connection import Connection
    from dbt.adapters.exceptions import FailedToConnectError

    with mock_server(certificate) as (port, heard):
        settings = Spark(host="127.0.0.1", port=port, use_ssl=True)
        with dbt_credentials(thrift, monkeypatch, settings) as credentials:
            credentials.password = PASSWORD
            with pytest.raises(FailedToConnectError):
                thrift.dbt_spark.SparkConnectionManager.open(Connection("spark", "a", credentials))
    assert heard == b""


def test_dbt_is_told_of_kerberos(thrift, monkeypatch):
    settings = Spark(host="127.0.0.1", kerberos_service_name="hive", use_ssl=True)
    with dbt_credentials(thrift, monkeypatch, settings) as told:
        assert (told.auth, told.kerberos_service_name) == ("KERBEROS", "hive")
        assert (told.use_ssl, told.password) == (True, None)
