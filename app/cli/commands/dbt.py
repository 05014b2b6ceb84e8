import re
from contextlib import ExitStack
from typing import Annotated

import typer

from fleetgauge.app.cli import options, output
from fleetgauge.warehouse import Workspace

# Every option but --workspace and --help is dbt's.
CONTEXT_SETTINGS = {"ignore_unknown_options": True}
# Short options combine, so -vv and -qv ask for the version too.
_VERSION_OPTION = re.compile(r"--version|-[dfqx]*[vV].*")


def dbt(
    arguments: Annotated[list[str], typer.Argument(help="dbt's command and its options.")],
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
) -> None:
    """Run dbt itself on the workspace's data, leaving the published build as it is.

    Example: fleetgauge dbt show --select fct_incidents
    """
    from importlib.metadata import version

    from fleetgauge.ingest import raw_schemas
    from fleetgauge.warehouse.build.dbt_sandbox import DbtSandbox

    # dbt's own answer would ask PyPI for a newer release.
    if any(map(_VERSION_OPTION.fullmatch, arguments)):
        output.say(f"dbt-core {version('dbt-core')}")
        return
    sandbox = DbtSandbox(Workspace(workspace))
    with ExitStack() as locked:
        with output.showing_progress() as progress:
            locked.enter_context(sandbox.lock(progress))
            failure = sandbox.prepare(arguments, raw_schemas(), progress)
        if failure:
            output.warn(f"Some tables are missing, since their build stopped at {failure}")
        raise typer.Exit(sandbox.run(arguments))
