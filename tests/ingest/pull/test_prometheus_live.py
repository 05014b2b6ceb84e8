"""Pulls from a real Prometheus, started on loopback with invented samples."""

import shutil
import socket
import subprocess
import time
from datetime import UTC, datetime, timedelta

import pytest
import urllib3

from fleetgauge.ingest.pull.prometheus import pull_prometheus
from fleetgauge.warehouse.errors import DataError
from tests.support import cli, raw_rows

pytestmark = pytest.mark.slow

START = datetime(2026, 3, 1, tzinfo=UTC)
HOUR = timedelta(hours=1)
# Three hours, with a sample on the edge of every span, and a gap.
SECONDS = [s for s in range(0, 10_800, 15) if not 4_000 < s < 5_000]
NODES = ("n1", "n2")


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    if not (shutil.which("prometheus") and shutil.which("promtool")):
        pytest.skip("needs prometheus and promtool, from Debian's package prometheus")
    folder = tmp_path_factory.mktemp("prometheus")
    lines = [
        f'{metric}{{Hostname="{node}",gpu="0"}} {second} {START.timestamp() + second}\n'
        for metric in ("DCGM_FI_DEV_PCIE_REPLAY_COUNTER", "unrelated")
        for node in NODES
        for second in SECONDS
    ]
    (folder / "samples").write_text("".join(lines) + "# EOF\n")
    (folder / "config.yml").write_text("global: {}\n")
    backfill = ["promtool", "tsdb", "create-blocks-from", "openmetrics", "samples", "data"]
    subprocess.run(backfill, cwd=folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    command = [
        "prometheus",
        "--config.file=config.yml",
        f"--web.listen-address={address}",
        "--storage.tsdb.path=data",
        "--storage.tsdb.retention.time=100y",
        # Fewer than an hour holds.
        "--query.max-samples=400",
    ]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as server:
        try:
            wait_until_ready(f"http://{address}")
            yield f"http://{address}"
        finally:
            server.terminate()


def wait_until_ready(url):
    for _ in range(600):
        try:
            if urllib3.request("GET", f"{url}/-/ready", retries=False).status == 200:
                return
        except urllib3.exceptions.HTTPError:
            pass
        time.sleep(0.1)
    pytest.fail("Prometheus did not start")


def pulled(workspace):
    return sorted((row["node"], row["value"]) for row in raw_rows(workspace, "telemetry"))


def test_each_sample_comes_once_across_halved_spans_and_pulls(url, workspace):
    first = pull_prometheus(workspace, url, since=START, until=START + HOUR)
    assert first.newest_at == START + HOUR - timedelta(seconds=15)
    assert len(first.outcomes) == 2
    pull_prometheus(workspace, url, until=START + 4 * HOUR)
    assert pulled(workspace) == [(node, second) for node in NODES for second in SECONDS]
    again = pull_prometheus(workspace, url)
    assert (again.outcomes, again.newest_at) == ([], START + timedelta(seconds=SECONDS[-1]))


def test_the_command_takes_a_period_a_selector_and_a_cluster(url, workspace):
    period = ("--from", "2026-03-01", "--to", "2026-03-01T00:01:00")
    options = ("--match", 'unrelated{Hostname="n2"}', "--cluster", "east", "--no-build", "--json")
    run = cli("pull", "prometheus", url, *period, *options, workspace=workspace)
    assert (run.exit_code, [file["rows"] for file in run.json]) == (0, [4])
    rows = raw_rows(workspace, "telemetry", "cluster, node, metric")
    assert rows == [{"cluster": "east", "node": "n2", "metric": "unrelated"}] * 4


@pytest.mark.parametrize(
    ("path", "selector", "cause"), [("", "rate(", "400.*--match"), ("/no", "m", "404.*the URL")]
)
def test_a_mistake_is_one_sentence(url, workspace, path, selector, cause):
    with pytest.raises(DataError, match=cause):
        pull_prometheus(workspace, url + path, selectors=[selector])
    assert not workspace.root.exists()
