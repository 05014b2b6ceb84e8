from contextlib import suppress
from typing import Annotated

import typer

from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.options import option
from fleetgauge.app.dashboard import server
from fleetgauge.app.dashboard.access import PublicUrl
from fleetgauge.app.serving.tokens import token_for
from fleetgauge.warehouse import Warehouse, Workspace, WorkspaceError


def dashboard(
    port: options.Port = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. It speaks plain HTTP.")
    ] = server.LOOPBACK,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    public_url: Annotated[
        str | None, option("URL", "Behind a proxy: the address that people open.")
    ] = None,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Let nobody correct an attribution.")
    ] = False,
    user_header: Annotated[
        str | None, option("NAME", "Behind a proxy: the header in which it names the user.")
    ] = None,
    print_token: Annotated[
        bool, typer.Option("--print-token", help="Print the token, as for a proxy, and stop.")
    ] = False,
) -> None:
    """Serve the dashboard, until Ctrl-C.

    Example: fleetgauge dashboard --port 8600
    """
    public = PublicUrl.parse(public_url) if public_url else None
    folder = Workspace(workspace)
    folder.require()
    token = token_for(folder)
    if print_token:
        output.say(token)
        return
    port = server.free_port(host, port)
    # Another release's build is made again now, in sight, and not behind the first page.
    with suppress(WorkspaceError):
        Warehouse.open(folder.root).close()
    address = server.entrance(host, port, token, public.path if public else "")
    output.tell(f"The dashboard is at {address} (Ctrl-C stops it).")
    server.serve(folder, host, port, token, public, read_only=read_only, user_header=user_header)
