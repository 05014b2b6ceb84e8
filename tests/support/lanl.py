"""Ingests LANL's failure records with the manual's own commands."""

import re
import shlex

from tests.support import ROOT, cli


def ingest_as_the_manual_does(file, workspace):
    page = (ROOT / "docs" / "inputs" / "lanl.md").read_text(encoding="utf-8")
    for command in re.search(r"```sh\n(.*?)```", page, re.DOTALL)[1].split("\n\n"):
        _, verb, _, *options = shlex.split(command)
        run = cli(verb, file, *options, workspace=workspace)
        assert run.exit_code == 0, run.stderr
