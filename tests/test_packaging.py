"""The wheel, installed with plain pip and used from outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest

from tests.support import ROOT, reference_data, write

pytestmark = pytest.mark.slow

FOLDERS = ("analytics", "app", "data_samples", "ingest", "models", "warehouse")
LEFT_BY_DBT = ("models/target", "models/logs")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The bin folder of a new environment that has the wheel, and the wheel."""
    folder = tmp_path_factory.mktemp("wheel")
    for name in FOLDERS:
        shutil.copytree(ROOT / name, folder / "source" / name)
    for name in LEFT_BY_DBT:
        write(folder / "source" / name / "deep" / "left.sql", "select 1")
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder / "source")
    venv.create(folder / "env", with_pip=True)
    # What the package needs comes from uv's cache in a second, where pip would take a minute.
    uv = shutil.which("uv") or ROOT / ".tools/bin/uv"
    subprocess.run(
        [uv, "sync", "--frozen", "--inexact", "--no-dev", "--no-install-project", "--quiet"],
        cwd=ROOT,
        env=os.environ | {"UV_PROJECT_ENVIRONMENT": str(folder / "env")},
        check=True,
    )
    pip = [folder / "env/bin/python", "-m", "pip", "--quiet"]
    subprocess.run(
        [*pip, "wheel", "--no-deps", "--wheel-dir", folder, folder / "source"], check=True
    )
    (wheel,) = folder.glob("*.whl")
    subprocess.run([*pip, "install", "--no-compile", wheel], check=True)
    shutil.rmtree(folder / "source")
    return folder / "env/bin", wheel


def test_the_wheel_holds_every_source_file_and_only_under_fleetgauge(installed):
    shipped = {
        name for name in zipfile.ZipFile(installed[1]).namelist() if ".dist-info/" not in name
    }
    files = (path for name in FOLDERS for path in (ROOT / name).rglob("*") if path.is_file())
    assert shipped == {
        f"fleetgauge/{path.relative_to(ROOT)}"
        for path in files
        if path.suffix != ".pyc"
        and not any(path.is_relative_to(ROOT / name) for name in LEFT_BY_DBT)
    }


def test_the_real_trace_from_the_wheel(installed, tmp_path):
    def run(*arguments):
        command = [installed[0] / "fleetgauge", *arguments]
        return subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, check=True).stdout

    trace = reference_data("infinitehbd/fault_trace.json")
    run("ingest", trace, "--start-date", "2024-03-30", "--nodes", "400", "--gpus-per-node", "8")
    found = json.loads(run("status", "--from", "2024-03-30", "--to", "2025-03-14", "--json"))
    assert (found["interruptions"], round(found["mtbi_gpu_hours"])) == (582, 44_988)
    assert [path.name for path in tmp_path.iterdir()] == ["fleetgauge-workspace"]


def test_mypy_sees_the_source_through_the_install(tmp_path):
    """Were the packages shadowed or untyped, mypy would pass while checking almost nothing."""
    planted = tmp_path / "planted.py"
    planted.write_text(
        "from fleetgauge.warehouse import Workspace\n\nroot: int = Workspace().root\n"
    )
    run = subprocess.run(
        [sys.executable, "-m", "mypy", planted],
        cwd=ROOT,
        capture_output=True,
        text=True,
        check=False,
    )
    assert 'expression has type "Path", variable has type "int"' in run.stdout
