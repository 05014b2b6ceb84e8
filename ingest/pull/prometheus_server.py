"""Asks a Prometheus server for raw samples, and keeps its credentials out of every message."""

import json
import os
import re
from datetime import datetime, timedelta
from pathlib import Path
from time import monotonic, sleep
from urllib.parse import unquote

import urllib3
from urllib3 import exceptions

from fleetgauge.ingest import limits
from fleetgauge.ingest.readers.prometheus.query_json import server_warning
from fleetgauge.warehouse.errors import DataError, UsageError

RESPONSE_BYTES = 64 * limits.MIB
PAUSES_S = (1, 2, 4, 8)
# Longer than Prometheus's own two minutes, so that its answer comes first.
ANSWER_TIMEOUT_S = 150
_CONNECT_TIMEOUT_S = 10
_LONGEST_PAUSE_S = 60
_MILLISECOND = timedelta(milliseconds=1)
_TOO_MUCH = re.compile(r"too many samples|timed out|timeout|deadline|exceed|limit", re.IGNORECASE)


class TooMuchError(Exception):
    """A shorter span of time may work."""


class _PassingError(Exception):
    """The same request may work later."""

    def __init__(self, cause: str, wait_s: int = 0) -> None:
        super().__init__(cause)
        self.wait_s = wait_s


class PrometheusServer:
    def __init__(self, url: str, token_variable: str) -> None:
        address = _address(url)
        path = re.sub(r"(/api/v1(/query)?)?/*$", "", address.path or "")
        self.url = address._replace(auth=None, path=path).url
        """Free of credentials, and so fit to store and to print."""
        self._token_variable = token_variable
        self._headers = urllib3.make_headers(accept_encoding="gzip", user_agent="fleetgauge")
        self._secrets: list[str] = []
        self._authorize(address.auth)
        timeout = urllib3.Timeout(connect=_CONNECT_TIMEOUT_S, read=ANSWER_TIMEOUT_S)
        self._pool = urllib3.PoolManager(retries=False, timeout=timeout)

    def close(self) -> None:
        self._pool.clear()

    def fetch(self, selector: str, start: datetime, end: datetime, target: Path) -> None:
        """Save the samples from `start` up to but not including `end`.

        Prometheus 3 leaves out a range's first instant and Prometheus 2 doesn't. Asked a
        millisecond early, 3 gives exactly this span, and 2 a millisecond more before it.
        """
        fields = {
            "query": f"{selector}[{(end - start) // _MILLISECOND}ms]",
            "time": f"{(end - _MILLISECOND).timestamp():.3f}",
        }
        for pause_s in (*PAUSES_S, None):
            try:
                self._ask(fields, target)
                return
            except _PassingError as error:
                if pause_s is None:
                    raise self.failure(
                        f"{error}, in each of {len(PAUSES_S) + 1} tries; check the URL and the "
                        "server, then pull again"
                    ) from None
                sleep(max(pause_s, min(error.wait_s, _LONGEST_PAUSE_S)))

    def failure(self, cause: str) -> DataError:
        return DataError(self.url, self._without_secrets(cause))

    def _authorize(self, user_and_password: str | None) -> None:
        token = os.environ.get(self._token_variable, "").strip()
        if token and user_and_password:
            raise UsageError(f"Give credentials in {self._token_variable} or in the URL, not both.")
        if not re.fullmatch(r"[!-~]*", token):
            raise UsageError(
                f"{self._token_variable} holds a space or a character that no token has; set it "
                "to the token alone."
            )
        if token:
            self._headers["authorization"], self._secrets = f"Bearer {token}", [token]
        elif user_and_password:
            user, _, password = unquote(user_and_password).partition(":")
            self._headers |= urllib3.make_headers(
                basic_auth=f"{user}:{password}", basic_auth_encoding="utf-8"
            )
            self._secrets = [self._headers["authorization"].split()[1], password or user]

    def _without_secrets(self, text: str) -> str:
        """Remove credentials from a server's message, since gateways echo what they were sent."""
        for secret in filter(None, self._secrets):
            text = text.replace(secret, "***")
        return text

    def _ask(self, fields: dict[str, str], target: Path) -> None:
        try:
            with self._pool.request(
                "GET",
                f"{self.url}/api/v1/query",
                fields=fields,
                headers=self._headers,
                redirect=False,
                preload_content=False,
            ) as response:
                if response.status != 200:
                    raise self._refusal(response)
                _save(response, target)
        except exceptions.ReadTimeoutError:
            raise TooMuchError("the server does not answer in time") from None
        except exceptions.SSLError as error:
            cause = f"TLS failed ({error}); for a private authority, set SSL_CERT_FILE"
            raise self.failure(cause) from None
        except exceptions.HTTPError as error:
            reason = getattr(error.__cause__, "strerror", None) or type(error).__name__
            raise _PassingError(f"the connection failed ({reason})") from None
        with target.open("rb") as file:
            if not re.search(rb'"status"\s*:\s*"success"', file.read(4096)):
                raise self.failure("its answer is not Prometheus's; check the URL")
        if warning := server_warning(target):
            raise _PassingError(f"its answer may be incomplete ({warning})")

    def _refusal(self, response: urllib3.BaseHTTPResponse) -> Exception:
        status = response.status
        if status in (401, 403):
            cause = f"it denies access (HTTP {status}); put a valid token in {self._token_variable}"
            return self.failure(cause)
        if 300 <= status < 400:
            return self.failure(
                f"it redirects (HTTP {status}), which is not followed, so that credentials go "
                "nowhere else; give the final URL"
            )
        said = self._without_secrets(_error_in(response.read(65_536)))[:200]
        cause = f"it answers HTTP {status}" + (f" ({said})" if said else "")
        if status in (413, 504) or (status in (400, 422, 500, 503) and _TOO_MUCH.search(said)):
            return TooMuchError(cause)
        if status == 429 or status >= 500:
            wait = response.headers.get("retry-after", "")
            return _PassingError(cause, int(wait) if re.fullmatch("[0-9]{1,6}", wait) else 0)
        way_out = "give --match a plain series selector" if said else "check the URL"
        return self.failure(f"{cause}; {way_out}")


def _address(url: str) -> urllib3.util.Url:
    try:
        address = urllib3.util.parse_url(url.strip())
    except exceptions.LocationParseError:
        address = urllib3.util.Url()
    # A password with an unescaped slash would be taken for the path, and printed.
    has_more = address.query or address.fragment or "@" in (address.path or "")
    if address.scheme not in ("http", "https") or not address.host or has_more:
        raise UsageError(
            "The URL must be http or https with no query, such as http://prometheus:9090, and "
            "any password in it percent-encoded."
        )
    return address


def _save(response: urllib3.BaseHTTPResponse, target: Path) -> None:
    deadline = monotonic() + ANSWER_TIMEOUT_S
    with target.open("wb") as file:
        while piece := response.read1(limits.MIB, decode_content=True):
            file.write(piece)
            if file.tell() > RESPONSE_BYTES:
                raise TooMuchError(f"its answer is over {RESPONSE_BYTES // limits.MIB} MiB")
            if monotonic() > deadline:
                raise TooMuchError("its answer takes too long to arrive")


def _error_in(body: bytes) -> str:
    try:
        return " ".join(str(json.loads(body)["error"]).split())
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
