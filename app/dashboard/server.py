"""Starts Streamlit on our page, on loopback, with everything that calls out switched off."""

import json
import os
import socket
import sys
from typing import NoReturn

from fleetgauge.app.dashboard.access import READ_ONLY_VARIABLE, PublicUrl
from fleetgauge.app.serving.tokens import TOKEN_VARIABLE
from fleetgauge.warehouse import FleetgaugeError, Workspace

LOOPBACK = "127.0.0.1"
_USUAL_PORTS = range(8501, 8551)


def free_port(host: str, wanted: int | None) -> int:
    cause = ""
    for port in [wanted] if wanted else _USUAL_PORTS:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            socket.create_server((host, port), family=family).close()
        except OSError as error:
            cause = str(error.strerror).split(" (while")[0]
        else:
            return port
    raise FleetgaugeError(
        f"Can't listen on {host}:{port} ({cause}); give another --port or --host."
    )


def entrance(host: str, port: int, token: str, path: str = "") -> str:
    """The address to print."""
    return f"http://{f'[{host}]' if ':' in host else host}:{port}{path}/?token={token}"


def serve(
    workspace: Workspace,
    host: str,
    port: int,
    token: str,
    public: PublicUrl | None = None,
    *,
    read_only: bool = False,
    user_header: str | None = None,
) -> NoReturn:
    """Become the server, so that signals reach it and nothing is left behind."""
    has_screen = sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    settings: dict[str, object] = {
        "server.address": host,
        "server.port": port,
        "server.headless": not (has_screen and sys.stderr.isatty()),
        "server.fileWatcherType": "none",
        "browser.serverAddress": host,
        "browser.gatherUsageStats": False,
        "logger.hideWelcomeMessage": True,
        "logger.level": "warning",
        "client.toolbarMode": "viewer",
        # Streamlit's own CSV would hand a spreadsheet users' formulas; as_csv.py has a safe one.
        "client.disableDataExport": True,
        "client.showErrorLinks": False,
        "runner.magicEnabled": False,
        # One colour for both would leave only the light theme.
        "theme.light.primaryColor": "#0072B2",
        "theme.dark.primaryColor": "#1497F7",
        # Dark enough for a contrast of 3:1 with each class's colour.
        "theme.dark.backgroundColor": "#12100E",
    }
    if public:
        settings |= {
            "server.baseUrlPath": public.path,
            "server.corsAllowedOrigins": [f"https://{public.host}"],
            "server.headless": True,
        }
    if host == LOOPBACK:
        # Another site's page could otherwise reach it through a name that resolves to loopback.
        names = [LOOPBACK, "localhost", *([public.host] if public else [])]
        settings["server.allowedHosts"] = names
    proxy = {"public_host": public.host if public else None, "user_header": user_header}
    arguments = map(json.dumps, (settings, proxy))
    sys.stdout.flush()
    os.execve(
        sys.executable,
        # -P: a folder of the user's must not shadow a library.
        [sys.executable, "-P", "-m", "fleetgauge.app.dashboard.offline", *arguments],
        # The token goes here, since every account can read a command line.
        os.environ
        | {"FLEETGAUGE_WORKSPACE": str(workspace.root), TOKEN_VARIABLE: token}
        | ({READ_ONLY_VARIABLE: "1"} if read_only else {}),
    )
