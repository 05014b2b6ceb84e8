"""Options that several commands take."""

from datetime import date, datetime
from pathlib import Path
from typing import Annotated

import typer

from fleetgauge.warehouse.workspace.folder import DEFAULT_FOLDER

DEFAULT_WORKSPACE = Path(DEFAULT_FOLDER)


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
    Path,
    typer.Option(
        "--workspace", metavar="DIR", envvar="FLEETGAUGE_WORKSPACE", help="The workspace folder."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
From = Annotated[
    date | None,
    typer.Option("--from", metavar="DATE", parser=parse_day, help="The first day, in UTC."),
]
To = Annotated[
    date | None,
    typer.Option("--to", metavar="DATE", parser=parse_day, help="The day after the last."),
]
Cluster = Annotated[str | None, typer.Option(metavar="NAME", help="Only this cluster.")]
Platform = Annotated[
    str | None, typer.Option(metavar="NAME", help="Only the nodes of this platform.")
]
DataDocs = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Write Great Expectations' report of the checks here."),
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
