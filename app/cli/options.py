"""Options that several commands take."""

from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from fleetgauge.warehouse.workspace.folder import DEFAULT_FOLDER

DEFAULT_WORKSPACE = Path(DEFAULT_FOLDER)


def option(metavar: str, help_text: str, *flags: str, **settings: Any) -> Any:
    """An option that takes a value, which the help calls `metavar`."""
    return typer.Option(*flags, metavar=metavar, help=help_text, **settings)


def parse_day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter(f"'{text}' is no date; write it as 2026-03-01.") from None


def parse_time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        time = None
    if time is None or not 1970 < time.year < 9999:
        raise typer.BadParameter(f"'{text}' is no time; write it as 2026-03-01T14:30:00Z.")
    return time


Workspace = Annotated[
    Path, option("DIR", "The workspace folder.", "--workspace", envvar="FLEETGAUGE_WORKSPACE")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
From = Annotated[date | None, option("DATE", "The first day, in UTC.", "--from", parser=parse_day)]
To = Annotated[date | None, option("DATE", "The day after the last.", "--to", parser=parse_day)]
Cluster = Annotated[str | None, option("NAME", "Only this cluster.")]
Platform = Annotated[str | None, option("NAME", "Only the nodes of this platform.")]
DataDocs = Annotated[
    Path | None, option("DIR", "Write Great Expectations' report of the checks here.")
]
NoBuild = Annotated[
    bool, typer.Option("--no-build", help="Leave the warehouse as it is until the next build.")
]
Port = Annotated[
    int | None,
    typer.Option(
        min=1, max=65_535, help="The port to serve on. By default, 8501 or the next free."
    ),
]
