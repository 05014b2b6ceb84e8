from contextlib import suppress

from fleetgauge.app.cli import output
from fleetgauge.app.cli.opening import open_warehouse
from fleetgauge.app.cli.parameters import DEFAULT_WORKSPACE, PortOption, WorkspaceOption
from fleetgauge.app.dashboard.server import LOOPBACK, free_port, url


def docs(port: PortOption = None, workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Serve the catalogue of tables and their lineage, until Ctrl-C.

    Example: fleetgauge docs --port 8600
    """
    from fleetgauge.app.docs_server import docs_server
    from fleetgauge.warehouse.catalogue_site import catalogue_site

    free_port(LOOPBACK, port)  # Says so before the wait for dbt.
    with open_warehouse(workspace) as warehouse, output.showing_progress() as progress:
        site = catalogue_site(warehouse, progress)
    with docs_server(site, free_port(LOOPBACK, port)) as server, suppress(KeyboardInterrupt):
        output.tell(f"The catalogue is at {url(LOOPBACK, server.server_port)} (Ctrl-C stops it).")
        server.serve_forever()
