"""Which names are safe in a printed Slurm command."""

import re

# Slurm would read `a[1-9]`, `a,b`, `/path` or `ALL` as many nodes.
_ONE_NAME = re.compile(r"(?!all$)[a-z0-9][a-z0-9_.-]*", re.IGNORECASE | re.ASCII)


def is_one_name(name: str) -> bool:
    """Whether both the shell and Slurm take it as it is, for one node or cluster."""
    return bool(_ONE_NAME.fullmatch(name))
