"""Which job a text log belongs to. Most logs never say."""

import re

from fleetgauge.ingest.reader import Reading
from fleetgauge.ingest.readers.training.launches import Launch

_SLURM_NAME = re.compile(r"slurm-(\d+(?:_\d+)?)\.")
_NUMBER = re.compile(r"(?<![A-Za-z0-9])(?:job)?(\d{3,10})(?![A-Za-z0-9])")
_DATE_AND_TIME = re.compile(
    r"(?<!\d)20\d\d([-_.]?)(?:0[1-9]|1[0-2])\1[0-3]\d"
    r"(?:[-_T][0-2]\d(?:[-_:]?[0-5]\d){2})?(?!\d)"
)
_ENDINGS = re.compile(r"(?:\.(?:out|err|stdout|stderr|log|txt|gz|zst|xz|bz2|\d))+$")


def job_ids(reading: Reading, launches: list[Launch]) -> list[str]:
    """One for each launch: --job, else Slurm's default file name, the text, or any other name."""
    stated = [next((mark.job_id for mark in each.marks if mark.job_id), None) for each in launches]
    distinct = sorted({job_id for job_id in stated if job_id})
    if len(distinct) > 1 and reading.options.job is None:
        if None in stated:
            raise reading.refuse(
                f"it holds jobs {distinct[0]} and {distinct[1]}, and a launch that names no job; "
                "ingest each job's own file, or add --job ID"
            )
        return [job_id for job_id in stated if job_id]
    chosen = given_job_id(reading)
    # A task of an array goes by two ids.
    if chosen and "_" not in chosen and (others := set(distinct) - {chosen}):
        reading.warn(f"it is taken as job {chosen}, but its text names job {min(others)}")
    return [chosen or (distinct[0] if distinct else _from_name(reading))] * len(launches)


def given_job_id(reading: Reading) -> str | None:
    """That of --job, or of Slurm's default file name."""
    default_name = _SLURM_NAME.match(reading.head.file_name)
    return reading.options.job or (default_name[1] if default_name else None)


def _from_name(reading: Reading) -> str:
    stem = _ENDINGS.sub("", reading.head.file_name)
    numbers = list(dict.fromkeys(_NUMBER.findall(_DATE_AND_TIME.sub("", stem))))
    if len(numbers) > 1:
        raise reading.refuse(
            f"its text names no job, and by its name it could be {' or '.join(numbers)}; "
            "add --job ID"
        )
    if reading.name == "-" or not stem:
        raise reading.refuse("its text names no job; add --job ID")
    job_id = numbers[0] if numbers else stem
    reading.warn(
        f"its text names no job, so it is taken as job {job_id}, after the file's name; if that "
        "is wrong, forget it and ingest it with --job ID"
    )
    return str(job_id)
