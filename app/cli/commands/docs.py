import socket
from contextlib import suppress

from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.opening import open_warehouse
from fleetgauge.app.dashboard.server import LOOPBACK, entrance, free_port
from fleetgauge.app.serving.tokens import token_for
from fleetgauge.warehouse.build.own_models import own_files
from fleetgauge.warehouse.workspace.own_code import is_approved


def docs(
    port: options.Port = None, workspace: options.Workspace = options.DEFAULT_WORKSPACE
) -> None:
    """Serve the catalogue of tables and their lineage, until Ctrl-C.

    Example: fleetgauge docs --port 8600
    """
    from fleetgauge.app.serving.docs_server import serve_docs
    from fleetgauge.warehouse.build.catalogue_site import catalogue_site

    free_port(LOOPBACK, port)  # Says so before the wait for dbt.
    with open_warehouse(workspace) as warehouse, output.showing_progress() as progress:
        token, with_own = token_for(warehouse.workspace), is_approved(warehouse.workspace)
        site = catalogue_site(warehouse, progress, with_own=with_own)
    if own_files(warehouse.workspace) and not with_own:
        output.warn(
            "The catalogue leaves out this workspace's own models, which are code that you have "
            "not built as it now is. Read its models/ folder, then run `fleetgauge build`."
        )
    port = free_port(LOOPBACK, port)
    with socket.create_server((LOOPBACK, port)) as listening, suppress(KeyboardInterrupt):
        output.tell(f"The catalogue is at {entrance(LOOPBACK, port, token)} (Ctrl-C stops it).")
        serve_docs(site, listening, token)
