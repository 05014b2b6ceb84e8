"""The dashboard, served by our own command and opened in Chromium."""

import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from tests.support import COMMAND

PATIENCE_MS = 90_000
# No page uses WebGL, and an emulated GPU costs seconds of CPU.
NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"]


@contextmanager
def serving(workspace, *options, port=None):
    """The address that the command prints, which has the token."""
    port = port or free_port()
    command = [COMMAND, "dashboard", "--port", str(port), "--workspace", str(workspace.root)]
    with subprocess.Popen([*command, *options], stderr=subprocess.PIPE, text=True) as server:
        try:
            printed = next(filter(None, (re.search(r"http://\S+", said) for said in server.stderr)))
            threading.Thread(target=_pass_on, args=[server.stderr], daemon=True).start()
            wait_for(server, port)
            yield printed[0]
        finally:
            server.terminate()


def _pass_on(lines):
    for line in lines:
        sys.stderr.write(line)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(server, port):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not is_listening(port):
        assert server.poll() is None, f"{server.args[0]} exited"
        assert time.monotonic() < deadline, f"{server.args[0]} did not start"
        time.sleep(0.2)


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=NO_GPU)
        yield browser
        browser.close()


def new_page(browser, width=1400, height=1700, **settings):
    """A tab, and a list that gets the address of everything that it fetches."""
    page = browser.new_page(viewport={"width": width, "height": height}, **settings)
    page.set_default_timeout(PATIENCE_MS)
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    return page, fetched


def settled(page, title):
    """The page's main part, once the script has ended and each chart and table is drawn."""
    page.get_by_role("heading", name=title, exact=True, level=1).wait_for()
    page.wait_for_function(
        """() => document.querySelector('[data-test-script-state=notRunning]')
            && !document.querySelector('[data-stale=true], [data-testid=stSkeleton]')
            && [...document.querySelectorAll('[data-testid=stVegaLiteChart]')]
                .every(chart => chart.querySelector('.marks'))""",
        polling=100,
    )
    return page.get_by_test_id("stMain")


@contextmanager
def opened(url, *, charts, width=1400, height=1700, **settings):
    """The Overview once it has drawn so many charts, and the address of all that it fetched."""
    with chromium() as browser:
        page, fetched = new_page(browser, width, height, **settings)
        page.goto(url)
        if charts:
            page.locator("[data-testid=stVegaLiteChart] .marks").nth(charts - 1).wait_for()
        settled(page, "Overview")
        yield page, fetched


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
