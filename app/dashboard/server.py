"""Starts Streamlit on our page, on loopback, with everything that calls out switched off."""

import os
import socket
import sys
from pathlib import Path
from typing import NoReturn

from fleetgauge.app.dashboard.access import READ_ONLY_VARIABLE, PublicUrl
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


def url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(
    workspace: Workspace,
    host: str,
    port: int,
    public: PublicUrl | None = None,
    *,
    read_only: bool = False,
) -> NoReturn:
    """Become the server, so that signals reach it and nothing is left behind."""
    has_screen = sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    settings = {
        "server.address": host,
        "server.port": port,
        "server.headless": not (has_screen and sys.stderr.isatty()),
        "server.showEmailPrompt": False,
        "server.fileWatcherType": "none",
        "browser.serverAddress": host,
        "browser.gatherUsageStats": False,
        "logger.hideWelcomeMessage": True,
        "logger.level": "warning",
        "client.toolbarMode": "viewer",
        # Streamlit's own CSV would hand a spreadsheet users' formulas; tables.py has a safe one.
        "client.disableDataExport": True,
        "client.showErrorLinks": "false",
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
            "server.corsAllowedOrigins": f"https://{public.host}",
            "server.headless": True,
        }
    flags = [f"--{name}={value}" for name, value in settings.items()]
    if host == LOOPBACK:
        # Another site's page could otherwise reach it through a name that resolves to loopback.
        names = [LOOPBACK, "localhost", *([public.host] if public else [])]
        flags += [f"--server.allowedHosts={name}" for name in names]
    page = Path(__file__).with_name("main.py")
    sys.stdout.flush()
    os.execve(
        sys.executable,
        # -P: a folder of the user's must not shadow a library.
        [sys.executable, "-P", "-m", "fleetgauge.app.dashboard.offline", "run", str(page), *flags],
        os.environ
        | {"FLEETGAUGE_WORKSPACE": str(workspace.root)}
        | ({READ_ONLY_VARIABLE: "1"} if read_only else {}),
    )
