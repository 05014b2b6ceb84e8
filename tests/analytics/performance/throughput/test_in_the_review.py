import pytest

from tests.support import cli


def test_effective_throughput_is_a_headline_figure(site, tmp_path):
    file = tmp_path / "review.md"
    found = cli(
        "review", "--cluster", "worked", "--draft", "--json", "--output", file, workspace=site
    ).json
    figures = {figure["name"]: figure["value"] for figure in found["headline"]}
    assert figures["effective_tflops_per_gpu"] == pytest.approx(400 * 2000 / 3330)
    assert "| Effective TFLOP/s per GPU | 240 |" in file.read_text()
    assert "from 1 run, 50% of the ledger's GPU-hours" in file.read_text()
