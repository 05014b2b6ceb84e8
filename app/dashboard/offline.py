"""Streamlit's command line, less the one call that it makes to the internet.

To vet a connection from an unfamiliar origin, Streamlit asks a public service for this machine's
address. No setting turns that off.
"""

import os

from streamlit import net_util
from streamlit.web import cli

from fleetgauge.app.dashboard.preparing import prepare_each_build
from fleetgauge.warehouse import Workspace

if __name__ == "__main__":
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    prepare_each_build(Workspace(os.environ["FLEETGAUGE_WORKSPACE"]))
    cli.main(prog_name="streamlit")
