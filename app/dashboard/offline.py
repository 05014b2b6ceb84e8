"""The server's process: Streamlit behind the token gate, less its one call to the internet.

To vet a connection from an unfamiliar origin, Streamlit asks a public service for this machine's
address. No setting turns that off.
"""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from streamlit import net_util

from fleetgauge.app.dashboard.browser import open_when_listening
from fleetgauge.app.dashboard.preparing import prepare_each_build
from fleetgauge.app.serving.token_gate import TokenGate
from fleetgauge.app.serving.tokens import TOKEN_VARIABLE
from fleetgauge.warehouse import Workspace

if __name__ == "__main__":
    settings, proxy = map(json.loads, sys.argv[1:])
    # The builds and queries that this process starts have no need of it.
    token = os.environ.pop(TOKEN_VARIABLE)
    host, port = settings["server.address"], settings["server.port"]
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    prepare_each_build(Workspace(os.environ["FLEETGAUGE_WORKSPACE"]))
    if not settings["server.headless"]:
        open_when_listening(host, port, token)
    gate = Middleware(TokenGate, token=token, port=port, **proxy)
    with suppress(KeyboardInterrupt):
        st.App(Path(__file__).with_name("main.py"), middleware=[gate]).run(config=settings)
