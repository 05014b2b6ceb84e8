"""Files that reach the marts which a small simulated fleet leaves empty."""

from tests.support import ROOT, shared_case, write


def rare_records(folder):
    """Each with its options: an action of ours, a swapped node, a blind spot, and an evaluation."""
    repairs = """
        cluster,node,part,repaired_at,serial_out,serial_in
        owa,owa1,node,2026-03-03T00:00Z,A,B
    """
    jobs = """
        cluster,job_id,started_at,ended_at,state,gpus,nodes
        unwatched,1,2026-03-01T00:00Z,2026-03-02T00:00Z,FAILED,8,unwatched1
    """
    paths = [
        *sorted((ROOT / "tests/cases/actions/own_reset").iterdir()),
        write(folder / "swapped.csv", repairs),
        write(folder / "unwatched.csv", jobs),
    ]
    logs = sorted(shared_case("records/overnight_gap").iterdir())
    return [
        *((path, {"timezone": "UTC"}) for path in paths),
        *((path, {"timezone": "UTC", "cluster": "overnight"}) for path in logs),
    ]
