"""The file that Slurm's jobcomp/filetxt plugin writes: a line for each attempt as it ends."""

import re
from collections.abc import Iterator

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.slurm_jobs.attempts import Records, as_jobs
from fleetgauge.ingest.text.content import Head

# Name and WorkDir can hold anything, so they are bounded by the keys around them.
_LINE = (
    r"^JobId=([0-9]+) UserId=([^(]*)\S* GroupId=.*? Name=(.*) JobState=(\S+) Partition=(\S*) "
    r"TimeLimit=(\S*) StartTime=(.*?) EndTime=(.*?) NodeList=(\S*) NodeCnt=([0-9]+) (.*)$"
)
_LEADING = [
    *("jobidraw", "user", "jobname", "state", "partition", "timelimitraw", "start", "end"),
    *("nodelist", "nnodes"),
]
_TRAILING = {
    "alloctres": "Tres",
    "account": "Account",
    "qos": "QOS",
    "cluster": "Cluster",
    "submit": "SubmitTime",
    "exitcode": "ExitCode",
}


def _detect(head: Head, options: ReadOptions) -> bool:
    return any(re.match(r"JobId=\d+ UserId=.* JobState=.* NodeCnt=", x) for x in head.lines[:3])


def _value(key: str) -> str:
    return rf"nullif(regexp_extract(found.rest, '.* (?:{key})=(\S*)', 1), '')"


def _read(reading: Reading) -> Iterator[Rows]:
    cells = {name: f"found['{name}']" for name in _LEADING}
    cells |= {name: _value(key) for name, key in _TRAILING.items()}
    cells["cluster"] = f"nullif({cells['cluster']}, 'unknown')"
    cells["jobid"] = (
        f"coalesce({_value('ArrayJobId')} || '_' || {_value('ArrayTaskId')}, "
        f"{_value('HetJobId|PackJobId')} || '+' || {_value('HetJobOffset|PackJobOffset')}, "
        "found.jobidraw)"
    )
    # An attempt that was requeued is written with the state that its job went back to.
    cells["state"] = (
        "if(found.state = 'PENDING' and found.nodelist not in ('', '(null)'), 'REQUEUED', "
        "found.state)"
    )
    cut_line = reading.copy.line_count if reading.copy.ends_mid_line else 0
    reading.db.execute(f"""
        create table records as
        select source_line, line as text, null::varchar as remark,
            {", ".join(f"{sql} as c_{name}" for name, sql in cells.items())},
            case
                when found.jobidraw = '' then 'it is not a whole jobcomp record'
                when source_line = {cut_line} and c_exitcode is null
                    then 'the file ends in the middle of this record'
                when found.state = 'RESIZING' and found['start'] = found['end']
                    then 'jobcomp lost the start of this resized job; export it with sacct'
            end as problem
        from (
            select *, regexp_extract(line, '{_LINE}', {[*_LEADING, "rest"]}) as found
            from ({reading.lines_query()}) where trim(line) != ''
        )
    """)
    reading.warn("jobcomp holds the GPUs that a job asked for; only sacct has those it was given")
    yield as_jobs(reading, Records("records", frozenset(cells)), "jobcomp")


READER = Reader("jobcomp", _detect, _read)
