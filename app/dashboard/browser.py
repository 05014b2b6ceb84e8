"""Opens the dashboard in the user's browser."""

import html
import socket
import threading
import time
import webbrowser
from pathlib import Path
from tempfile import NamedTemporaryFile

from fleetgauge.app.dashboard.server import entrance

_BROWSER_STARTS_WITHIN_S = 60


def open_when_listening(host: str, port: int, token: str) -> None:
    threading.Thread(target=_open, args=[host, port, token], daemon=True).start()


def _open(host: str, port: int, token: str) -> None:
    while not _is_listening(host, port):
        time.sleep(0.2)
    # Every account can see the browser's command line, so that gets a private file which leads on.
    with NamedTemporaryFile("w", prefix="fleetgauge-", suffix=".html") as page:
        address = html.escape(entrance(host, port, token))
        print(f'<meta http-equiv="refresh" content="0; url={address}">', file=page, flush=True)
        webbrowser.open(Path(page.name).as_uri())
        time.sleep(_BROWSER_STARTS_WITHIN_S)


def _is_listening(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port)).close()
    except OSError:
        return False
    return True
