"""The `scontrol` line for an action. It is only ever printed."""

import re
import shlex

from fleetgauge.analytics.actions.action import Action

# Slurm would read `a[1-9]`, `a,b`, `/path` or `ALL` as many nodes.
_ONE_NAME = re.compile(r"(?!all$)[a-z0-9][a-z0-9_.-]*", re.IGNORECASE | re.ASCII)


def scontrol_line(action: Action, *, is_out: bool, names_cluster: bool) -> str | None:
    if action.component != "node":
        return None
    if not _ONE_NAME.fullmatch(action.node) or (is_out and action.action in ("return", "retire")):
        return None
    words = ["scontrol"]
    if names_cluster:
        if not _ONE_NAME.fullmatch(action.cluster):
            return None
        words.append(f"--clusters={action.cluster}")
    reason = f"Reason={shlex.quote(f'fleetgauge: {action.action}: {action.reason}')}"
    match action.action:
        case "release":
            words += ["update", f"NodeName={action.node}", "State=RESUME"]
        case "reset":
            resume = [] if is_out else ["nextstate=RESUME"]
            words += ["reboot", "ASAP", *resume, reason, action.node]
        case _:
            words += ["update", f"NodeName={action.node}", "State=DRAIN", reason]
    return " ".join(words)
