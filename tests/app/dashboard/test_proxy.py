"""The guide's way of serving a team."""

import re
import shutil
import subprocess
from contextlib import ExitStack

import pytest

from fleetgauge.app.dashboard.access import PublicUrl
from fleetgauge.warehouse import UsageError, Warehouse, Workspace
from tests.support import ROOT, cli, values, write
from tests.support.browser import chromium, free_port, new_page, serving, wait_for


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
def test_a_query_its_download_and_a_correction_come_through_nginx(small, tmp_path):
    """It needs nginx on the PATH. Chromium takes any name under .localhost for loopback."""
    workspace = Workspace(shutil.copytree(small.root, tmp_path / "workspace"))
    inner, outer = free_port(), free_port()
    public = f"http://gpu.localhost:{outer}/fleetgauge"
    guide = (ROOT / "docs/guide.md").read_text()
    block = re.search(r"```nginx\n(.*?)```", guide, re.DOTALL)[1]
    token = cli("dashboard", "--print-token", workspace=workspace).stdout.strip()
    write(tmp_path / "fleetgauge-token.conf", re.search(r"printf '(.*)\\n'", guide)[1] % token)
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
    options = ["--public-url", public, "--user-header", re.search(r"--user-header (\S+)", guide)[1]]
    with ExitStack() as stack:
        stack.enter_context(serving(workspace, *options, port=inner))
        nginx = stack.enter_context(subprocess.Popen(["nginx", "-e", "stderr", "-c", settings]))
        stack.callback(nginx.terminate)
        wait_for(nginx, outer)
        browser = stack.enter_context(chromium())
        stranger = browser.new_context().request
        assert stranger.get(f"http://127.0.0.1:{outer}/fleetgauge/").status == 401
        assert stranger.get(f"http://127.0.0.1:{inner}/fleetgauge/").status == 403
        page, fetched = new_page(
            browser,
            http_credentials={"username": "team", "password": "invented"},
            extra_http_headers={"X-Forwarded-User": "someone else"},
        )
        page.goto(f"{public}/sql")
        page.get_by_role("textbox", name="Query").fill("select count(*) as nodes from dim_nodes")
        page.get_by_role("button", name="Run", exact=True).click()
        page.get_by_text("1 row", exact=True).wait_for()
        page.locator("[data-test-script-state=notRunning]").wait_for()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download CSV").first.click()
        assert download.value.path().read_text(encoding="utf-8-sig").split() == ["nodes", "4"]
        with Warehouse.open(small.root) as warehouse:
            ((stop,),) = values(warehouse, "select min(interruption_id) from fct_interruptions")
        page.goto(f"{public}/interruptions?id={stop}")
        assert page.get_by_role("textbox", name="Your name").is_disabled()
        page.get_by_role("combobox", name="Verdict").click()
        page.get_by_role("option", name="Dispute").click()
        page.get_by_role("textbox", name="Reason").fill("through the proxy")
        page.get_by_role("button", name="Save and rebuild").click()
        page.get_by_text("is in every figure").wait_for()
        page.get_by_text("own models are missing").wait_for()
    assert ",team," in workspace.overrides_file.read_text().splitlines()[-1]
    assert [address for address in fetched if token in address] == []
