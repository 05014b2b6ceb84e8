"""The quality gate: refuses or passes each file, by the counts that DuckDB took of every row."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fleetgauge.ingest.pipeline.staging import Profile
from fleetgauge.warehouse.errors import DataError


@dataclass
class Verdict:
    refusals: list[tuple[str, int | None]] = field(default_factory=list)
    """Cause and line."""
    warnings: list[str] = field(default_factory=list)


def judge(profiles: Sequence[Profile], max_reject_share: float) -> Verdict:
    """Give a verdict on one file."""
    verdict = Verdict()
    for profile in profiles:
        if profile.reject_share > max_reject_share:
            verdict.refusals.append(_too_many_rejects(profile, max_reject_share))
        for check in profile.table.checks:
            if count := profile.check_counts[check.name]:
                message = check.message.format(count=f"{count:,}")
                if check.refuses:
                    verdict.refusals.append((message, None))
                else:
                    verdict.warnings.append(message)
        for found in profile.outliers.values():
            if found.rows:
                others = f" and {found.rows - 1:,} more" if found.rows > 1 else ""
                verdict.warnings.append(f"on line {found.first_line}{others}, {found.cause}")
    return verdict


def _too_many_rejects(profile: Profile, max_reject_share: float) -> tuple[str, int]:
    assert profile.first_reject is not None
    line, reason = profile.first_reject
    return (
        f"{reason}; with {profile.rejected:,} of {profile.accepted + profile.rejected:,} rows "
        f"rejected, over the limit of {max_reject_share * 100:g}%, the file is refused: correct "
        "it, or raise --max-reject-share",
        line,
    )


def write_report(
    folder: Path, files: Mapping[str, Sequence[Profile]], max_reject_share: float
) -> None:
    """The same counts as Data Docs: a suite for each raw table, with a row for each file."""
    import pandas as pd

    from fleetgauge.ingest.quality.data_docs import Chapter, write_data_docs
    from fleetgauge.ingest.quality.suite import Expected
    from fleetgauge.ingest.quality.validation import Validator

    by_table: dict[str, list[tuple[str, Profile]]] = defaultdict(list)
    for file, profiles in files.items():
        for profile in profiles:
            by_table[f"{profile.table.name}.files"].append((file, profile))
    validator, chapters = Validator(), []
    for name, read in sorted(by_table.items()):
        counts = pd.DataFrame(
            {"reject_share": profile.reject_share, **profile.check_counts}
            | {f"implausible_{column}": found.rows for column, found in profile.outliers.items()}
            for _, profile in read
        )
        most = dict.fromkeys(counts.columns, 0.0) | {"reject_share": max_reject_share}
        expectations = [
            Expected(type="expect_column_values_to_be_between", column=column, max_value=high)
            for column, high in most.items()
        ]
        failures = []
        for file, profile in read:
            verdict = judge([profile], max_reject_share)
            failures += [str(DataError(file, *refusal)) for refusal in verdict.refusals]
            failures += [f"{file}: {warning}." for warning in verdict.warnings]
        result = validator.validate(name, expectations, counts).result
        chapters.append(Chapter(name, "\n".join(file for file, _ in read), failures, result))
    if chapters:
        write_data_docs(folder, chapters)
