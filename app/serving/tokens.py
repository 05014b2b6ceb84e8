"""The token that opens a workspace's dashboard and catalogue.

It is kept in the user's home and not in the workspace, which may be shared, sent or read-only.
"""

import hashlib
import os
import re
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from fleetgauge.warehouse import FleetgaugeError, UsageError, Workspace

TOKEN_VARIABLE = "FLEETGAUGE_DASHBOARD_TOKEN"
_TOKEN = re.compile(r"[A-Za-z0-9_-]{32,256}")


def token_for(workspace: Workspace) -> str:
    """The same at every start, so that a proxy can be given it once."""
    if token := os.environ.get(TOKEN_VARIABLE):
        if not _TOKEN.fullmatch(token):
            raise UsageError(
                f"{TOKEN_VARIABLE} must be 32 to 256 letters, digits, - or _; make one with "
                "`openssl rand -hex 24`."
            )
        return token
    try:
        return _stored(token_file(workspace))
    except (OSError, RuntimeError) as error:  # The second is for a user with no home folder.
        raise FleetgaugeError(
            f"The token can't be kept ({error}); name a folder of yours in XDG_STATE_HOME, or "
            f"give a token in {TOKEN_VARIABLE}."
        ) from None


def token_file(workspace: Workspace) -> Path:
    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
    return state / "fleetgauge" / "tokens" / hashlib.sha256(bytes(workspace.root)).hexdigest()[:16]


def _stored(file: Path) -> str:
    if not file.exists():
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Only its owner can read a temporary file. Of two first starts, the first link wins.
        with NamedTemporaryFile("w", dir=file.parent) as new, suppress(FileExistsError):
            print(secrets.token_hex(24), file=new, flush=True)
            os.link(new.name, file)
    token = file.read_text(encoding="ascii", errors="replace").strip()
    if file.stat().st_mode & 0o077 or not _TOKEN.fullmatch(token):
        raise FleetgaugeError(
            f"The token in {file} is damaged, or open to other accounts; delete the file, and a "
            "new one is made."
        )
    return token
