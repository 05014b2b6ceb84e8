from contextlib import suppress
from typing import Annotated

import typer

from fleetgauge.app.cli import output
from fleetgauge.app.cli.parameters import DEFAULT_WORKSPACE, PortOption, WorkspaceOption
from fleetgauge.app.dashboard import server
from fleetgauge.app.dashboard.access import PublicUrl
from fleetgauge.warehouse import Warehouse, Workspace, WorkspaceError


def dashboard(
    port: PortOption = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. The dashboard has no login.")
    ] = server.LOOPBACK,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    public_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Behind a proxy: the address that people open."),
    ] = None,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Let nobody correct an attribution.")
    ] = False,
) -> None:
    """Serve the dashboard, until Ctrl-C.

    Example: fleetgauge dashboard --port 8600
    """
    public = PublicUrl.parse(public_url) if public_url else None
    folder = Workspace(workspace)
    folder.require()
    port = server.free_port(host, port)
    # Another release's build is made again now, in sight, and not behind the first page.
    with suppress(WorkspaceError):
        Warehouse.open(folder.root).close()
    address = server.url(host, port) + (public.path if public else "")
    output.tell(f"The dashboard is at {address} (Ctrl-C stops it).")
    server.serve(folder, host, port, public, read_only=read_only)
