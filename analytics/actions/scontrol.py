"""The `scontrol` line for an action. It is only ever printed."""

import shlex

from fleetgauge.analytics.actions.action import Action
from fleetgauge.analytics.slurm_names import is_one_name


def scontrol_line(action: Action, *, is_out: bool, names_cluster: bool) -> str | None:
    if action.action == "inspect" or not all(map(is_one_name, action.members)):
        return None
    if is_out and action.action in ("return", "retire"):
        return None
    words = ["scontrol"]
    if names_cluster:
        if not is_one_name(action.cluster):
            return None
        words.append(f"--clusters={action.cluster}")
    reason = f"Reason={shlex.quote(f'fleetgauge: {action.action}: {action.reason}')}"
    match action.action:
        case "release":
            words += ["update", f"NodeName={action.node}", "State=RESUME"]
        case "reserve":
            # Unlike a drain, it leaves the node free for tests by root.
            words += ["create", "reservation", f"ReservationName=poor_performer_{action.node}"]
            words += [f"Nodes={action.node}", "StartTime=now", "Duration=infinite", "Users=root"]
            words.append("Flags=IGNORE_JOBS,OVERLAP")
        case "reset":
            resume = [] if is_out else ["nextstate=RESUME"]
            words += ["reboot", "ASAP", *resume, reason, action.node]
        case _:
            words += ["update", f"NodeName={','.join(action.members)}", "State=DRAIN", reason]
    return " ".join(words)
