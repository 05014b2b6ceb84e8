"""`fleetgauge docs`, in a browser that is cut off from everything else."""

import http.client
import re
import shutil
import signal
import subprocess
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.support import COMMAND, snapshot
from tests.support.browser import PATIENCE_MS


@pytest.fixture(scope="module")
def address(small):
    before = snapshot(small.root)
    command = [COMMAND, "docs", "--workspace", str(small.root)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(filter(None, (re.search(r"http://\S+", line) for line in server.stderr)))[0]
        finally:
            server.send_signal(signal.SIGTERM)
    assert snapshot(small.root) == before


def test_the_catalogue_and_lineage_ask_for_nothing_outside(address):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs chromium on the PATH")
    outside, origin = [], address.partition("/?")[0]

    def intercept(route):
        if route.request.url.startswith(f"{origin}/"):
            route.continue_()
        else:
            outside.append(route.request.url)
            route.abort()

    with sync_playwright() as playwright:
        # Without our policy, which would hide an attempt by blocking it.
        page = playwright.chromium.launch(executable_path=chromium).new_page(bypass_csp=True)
        page.set_default_timeout(PATIENCE_MS)
        page.route("**/*", intercept)
        page.goto(address)
        page.get_by_text("The fleetgauge warehouse").wait_for()
        page.goto(f"{origin}/#!/model/model.fleetgauge.site_usage")
        page.get_by_text("Who pays.").first.wait_for(state="attached")
        page.locator(".launcher-btn .btn").first.click()
        page.locator("canvas").first.wait_for()
        assert page.locator("a[href*='model.fleetgauge.fct_job_attempts']").count()
        assert "double" in page.locator("column-details").text_content()
    assert outside == []


def test_it_serves_its_own_files_under_its_own_name(address):
    printed_token = address.partition("=")[2]

    def get(path, token=printed_token, **headers):
        client = http.client.HTTPConnection(urlsplit(address).netloc)
        client.request("GET", path, headers={"Authorization": f"Bearer {token}", **headers})
        with client.getresponse() as response:
            return response.status, response.headers.get("Content-Security-Policy", "")[:18]

    assert get("/catalog.json?cb=1") == (200, "default-src 'self'")
    assert get("/fleetgauge.toml")[0] == 404
    assert get("/", Host="other.example")[0] == 400
    assert get("/manifest.json", token="")[0] == 403
