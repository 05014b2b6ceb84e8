from fleetgauge.app.cli import options, output
from fleetgauge.warehouse import Workspace


def init(workspace: options.Workspace = options.DEFAULT_WORKSPACE) -> None:
    """Make a workspace with commented settings. Files that exist are kept.

    Example: fleetgauge init --workspace /srv/fleetgauge
    """
    folder = Workspace(workspace)
    written = folder.create()
    for path in written:
        output.say(f"Wrote {path}")
    if not written:
        output.say(f"{folder.root} is a workspace already; nothing changed.")
