"""How to log in to a Thrift server, in the names that dbt-spark and PyHive share."""

import getpass
import ipaddress
import os
from dataclasses import dataclass, field

from fleetgauge.warehouse.errors import UsageError
from fleetgauge.warehouse.workspace.settings import Spark

_WITH_A_PASSWORD = ("LDAP", "CUSTOM")


@dataclass(frozen=True)
class Login:
    username: str
    auth: str
    kerberos_service_name: str | None
    password: str | None = field(repr=False)


def login_for(settings: Spark) -> Login:
    """Raises UsageError rather than send a password to another machine unencrypted."""
    password = os.environ.get(settings.password_variable) or None
    service = settings.kerberos_service_name
    auth = settings.auth or ("KERBEROS" if service else "LDAP" if password else "NONE")
    if (auth == "KERBEROS") != bool(service):
        raise UsageError(
            'Under [spark] in fleetgauge.toml, auth = "KERBEROS" and kerberos_service_name go '
            'together; the name is usually "hive".'
        )
    if auth not in _WITH_A_PASSWORD:
        password = None
    elif not password:
        raise UsageError(f'auth = "{auth}" needs a password; set {settings.password_variable}.')
    elif not (settings.use_ssl or _is_loopback(settings.host or "")):
        raise UsageError(
            f"The password in {settings.password_variable} would go to {settings.host} "
            "unencrypted, so it was not sent; set use_ssl = true under [spark] in "
            "fleetgauge.toml, or reach the server through a tunnel on 127.0.0.1."
        )
    return Login(settings.user or getpass.getuser(), auth, service, password)


def _is_loopback(host: str) -> bool:
    """Only `localhost` or a literal address: any other name could resolve differently next time."""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
