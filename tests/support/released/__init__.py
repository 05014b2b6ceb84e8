"""workspace-0.1.0.tar.xz is what release 0.1.0 stored from the invented files in exports/, less
.fleetgauge/, and status-0.1.0.json is what its `status --json` printed. That is format 1.

The two files of format 2 are the same from commit 0862516, with exports-2/ as well, all saved on
2026-03-15, and with merged files and dropped telemetry. Never make any of them again."""

import shutil
import tarfile
from pathlib import Path

import pytest

from fleetgauge.warehouse import Warehouse, Workspace
from tests.support import cli, write

RELEASED = Path(__file__).parent


def unpacked(folder, name="workspace-0.1.0.tar.xz"):
    with tarfile.open(RELEASED / name) as archive:
        archive.extractall(
            folder, **({"filter": "data"} if hasattr(tarfile, "data_filter") else {})
        )
    return Workspace(folder / "workspace")


@pytest.fixture
def old(tmp_path):
    """As the release left it."""
    return unpacked(tmp_path)


@pytest.fixture(scope="session")
def only_opened(tmp_path_factory):
    """The same with code of its own, once opening it has rebuilt it. Only read it."""
    workspace = unpacked(tmp_path_factory.mktemp("it's [sent]"))
    models = workspace.root / "models"
    write(
        models / "teams" / "site_usage.sql",
        "\ufeffselect account, sum(gpu_hours) as gpu_hours\r\n"
        "from {{ ref('fct_job_attempts') }} group by account",
    )
    write(
        models / "site_shares.sql",
        "select account, gpu_hours / (select gpu_hours from reliability()) as share "
        "from {{ ref('site_usage') }}",
    )
    write(models / "site_days.sql", "select distinct day from {{ ref('int_rolled_series') }}")
    write(models / ".ipynb_checkpoints" / "dim_nodes.sql", "an editor's copy")
    write(
        models / "site.yml",
        """
        models:
          - name: site_usage
            description: One row per account.
            columns:
              - name: account
                description: Who pays.
                data_tests:
                  - unique
                  - accepted_values: {name: only_vision, arguments: {values: [vision]}, config: {severity: warn}}
        """,
    )
    settings = workspace.settings_file.read_text()
    write(workspace.settings_file, '[engine]\ntarget = "spark"\n[spark]\nmaster = "no such"')
    write(workspace.private_folder / "dbt" / "partial_parse.msgpack", "compiled elsewhere")
    with Warehouse.open(workspace.root) as warehouse:
        assert warehouse.rebuild_failure is None
    workspace.settings_file.write_text(settings)
    return workspace


@pytest.fixture(scope="session")
def small(only_opened, tmp_path_factory):
    """A copy of that, after `fleetgauge build`, whose stderr is saved beside it. Only read it."""
    folder = tmp_path_factory.mktemp("it's [small]") / "workspace"
    workspace = Workspace(shutil.copytree(only_opened.root, folder))
    run = cli("build", "--json", workspace=workspace)
    assert run.json["built"]
    write(folder.with_name("stderr.txt"), run.stderr)
    return workspace
