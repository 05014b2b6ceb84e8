"""The tests that would tell apart nodes which always ran together. They are only ever printed."""

from collections.abc import Sequence

from fleetgauge.analytics.slurm_names import is_one_name

# An NVL72 rack. With more, a test of each costs more than halving them.
MOST_TESTED_SINGLY = 18
# Two halves of this many names still fit in a command line.
MOST_NAMED = 2_000
# As many as a run needs peers by default.
CONTROLS = 5
_SIZES = "-b 8M -e 2G -f 2 -g 1"


def separating_tests(
    nodes: Sequence[str],
    *,
    partner: str | None,
    gpus_per_node: int | None,
    cluster: str | None,
    controls: Sequence[str] = (),
) -> tuple[str, ...]:
    """Shell lines; none if Slurm could misread a name, or the suspects are too many to name.

    A few suspects are each stressed alone, which shows a slow GPU, and paired with a good
    `partner`, which shows a slow link. So are the good `controls`, whose runs give a baseline and
    clear the partner. Many suspects are split in two for an all-to-all test.
    """
    if len(nodes) > MOST_NAMED or not all(map(is_one_name, [*nodes, cluster or "unnamed"])):
        return ()
    gpus = gpus_per_node or "${GPUS_PER_NODE:?}"
    srun = f"srun{f' --clusters={cluster}' if cluster else ''} --exclusive --gpus-per-node={gpus}"
    ranks = f"{srun} --ntasks-per-node={gpus}"
    if len(nodes) > MOST_TESTED_SINGLY:
        halves = nodes[: len(nodes) // 2], nodes[len(nodes) // 2 :]
        return tuple(
            f"{ranks} -N{len(half)} -w {','.join(half)} alltoall_perf {_SIZES} > half{number}.log"
            for number, half in enumerate(halves, start=1)
        )
    held = f"-N2 -w $n,{partner}" if partner and is_one_name(partner) else "-N1 -w $n"
    each = f"for n in {' '.join(nodes)}; do"
    with_controls = f"for n in {' '.join([*nodes, *filter(is_one_name, controls)])}; do"
    return (
        f"{with_controls} {ranks} {held} all_reduce_perf {_SIZES} > $n.log; done",
        f"{each} {srun} -N1 -n1 -w $n dcgmi diag -r 3 -j > $n.json; done",
    )
