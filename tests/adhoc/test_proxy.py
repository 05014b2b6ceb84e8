"""The guide's way of serving a team."""

import re
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from fleetgauge.app.dashboard.access import PublicUrl
from fleetgauge.warehouse import UsageError
from tests.browser import PATIENCE_MS
from tests.support import COMMAND, ROOT, write


def test_a_public_url_gives_a_host_and_a_path():
    assert PublicUrl.parse("https://GPU.example.org:8443/a/b/") == PublicUrl(
        "gpu.example.org", "/a/b"
    )
    assert PublicUrl.parse("http://gpu/") == PublicUrl("gpu", "")


@pytest.mark.parametrize(
    "text", ["gpu.example.org", "/fleet", "https://*", "https://a/b?c", "https://a/../b"]
)
def test_anything_else_is_refused(text):
    with pytest.raises(UsageError, match="no plain address"):
        PublicUrl.parse(text)


@pytest.mark.opt_in
def test_a_query_and_its_download_come_through_nginx(small, tmp_path):
    """It needs nginx on the PATH. Chromium takes any name under .localhost for loopback."""
    inner, outer = _free_port(), _free_port()
    public = f"http://gpu.localhost:{outer}/fleetgauge"
    block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/guide.md").read_text(), re.DOTALL)[1]
    write(tmp_path / "fleetgauge.htpasswd", "team:{PLAIN}invented\n")
    folders = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    settings = write(
        tmp_path / "nginx.conf",
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ access_log off; "
        + "".join(f"{name}_temp_path {tmp_path}/{name}; " for name in folders)
        + f"server {{ listen 127.0.0.1:{outer}; "
        + block.replace("8501", str(inner)).replace("/etc/nginx", str(tmp_path))
        + "} }",
    )
    dashboard = [COMMAND, "dashboard", "--port", str(inner), "--read-only", "--public-url", public]
    with ExitStack() as stack:
        for command, port in (
            ([*dashboard, "--workspace", small.root], inner),
            (["nginx", "-e", "stderr", "-c", settings], outer),
        ):
            server = stack.enter_context(subprocess.Popen(command))
            stack.callback(server.terminate)
            _wait_for(server, port)
        playwright = stack.enter_context(sync_playwright())
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        assert (
            browser.new_context().request.get(f"http://127.0.0.1:{outer}/fleetgauge/").status == 401
        )
        page = browser.new_page(http_credentials={"username": "team", "password": "invented"})
        page.set_default_timeout(PATIENCE_MS)
        page.goto(f"{public}/sql")
        page.get_by_role("textbox", name="Query").fill("select count(*) as nodes from dim_nodes")
        page.get_by_role("button", name="Run", exact=True).click()
        page.get_by_text("1 row", exact=True).wait_for()
        page.locator("[data-test-script-state=notRunning]").wait_for()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download CSV").first.click()
        assert download.value.path().read_text(encoding="utf-8-sig").split() == ["nodes", "4"]


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _wait_for(server, port):
    while server.poll() is None:
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.2)
    pytest.fail(f"{server.args[0]} exited")
