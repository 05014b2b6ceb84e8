"""The training_setups table: what the logged jobs trained, and with what."""

from collections.abc import Iterator, Sequence

from fleetgauge.data_samples.simulator.fleet import GB200, GB300, H100
from fleetgauge.data_samples.simulator.records import Records
from fleetgauge.data_samples.simulator.slowdowns.setups import draw_software

PARAMETERS = 8_000_000_000
SEQUENCE_LENGTH = 4096
# With nothing to slow it. These give an MFU of 40% on H100 and GB200, and 48% on GB300.
SEQUENCES_PER_GPU_S = {H100: 2, GB200: 5, GB300: 6}


def lines(fleet: Sequence[Records]) -> Iterator[str]:
    yield "cluster,job_id,software,precision,parameters,global_batch,sequence_length"
    for records in fleet:
        cluster, software = records.history.cluster, draw_software(records)
        usual_s = {each.attempt: each.step_s for each in records.routines.values()}
        usual_s |= {e.attempt: each.step_s for each in records.trainings for e in each.events}
        # A requeued job has one row.
        yield from dict.fromkeys(
            f"{cluster.name},{attempt.submission.job_id},{software[attempt.submission.run]},bf16,"
            f"{PARAMETERS},{SEQUENCES_PER_GPU_S[cluster.platform] * attempt.gpus * step_s},"
            f"{SEQUENCE_LENGTH}"
            for attempt, step_s in usual_s.items()
        )
