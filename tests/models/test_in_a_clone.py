"""The dbt project as someone finds it in a clone, without fleetgauge's help."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from fleetgauge.warehouse import dbt_files
from fleetgauge.warehouse.build.dbt_project import dbt_variables, models_digest
from fleetgauge.warehouse.dbt_files import project_config, project_files
from fleetgauge.warehouse.workspace.settings import Settings
from tests.support import ROOT, model_files


@pytest.mark.slow
def test_dbt_parses_it_with_no_environment_and_what_it_leaves_is_ignored(tmp_path, monkeypatch):
    clone = tmp_path / "models"
    shutil.copytree(ROOT / "models", clone, ignore=shutil.ignore_patterns("target", "logs"))
    shutil.copy(ROOT / ".gitignore", tmp_path)
    git = ["git", "-C", tmp_path]
    subprocess.run([*git, "init", "--quiet"], check=True)
    subprocess.run([*git, "add", "--all"], check=True)
    before = models_digest()
    dbt = Path(sys.executable).with_name("dbt")
    subprocess.run([dbt, "parse", "--warn-error"], cwd=clone, env={}, check=True)

    manifest = json.loads((clone / "target" / "manifest.json").read_bytes())
    assert manifest["metadata"]["send_anonymous_usage_stats"] is False
    assert {f"model.fleetgauge.{p.stem}" for p in model_files("marts")} <= manifest["nodes"].keys()
    assert subprocess.check_output([*git, "ls-files", "--others", "--exclude-standard"]) == b""
    (clone / "target" / "compiled.sql").write_text("select 1")
    monkeypatch.setattr(dbt_files, "PROJECT_FOLDER", clone)
    assert models_digest() == before
    (clone / "marts" / "added.sql").write_text("select 1")
    assert models_digest() != before


def test_every_variable_has_a_default_that_the_settings_accept():
    defaults = project_config()["vars"]
    text = "".join(path.read_text() for path in project_files())
    used = set(re.findall(r"""\bvar\(['"](\w+)['"]\)""", text))
    assert "refail_days" in used
    assert used <= defaults.keys()
    # A default is never validated, so write each out as a user would.
    written_out = Settings.model_validate(Settings().model_dump())
    assert json.loads(json.dumps(dbt_variables(written_out))) == defaults
