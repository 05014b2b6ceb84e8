"""The quality gate: a Great Expectations suite per raw table, run once per command.

Row rules have already run in DuckDB over every row. The suites see each file's counts, and a
bounded sample of its accepted rows.
"""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from fleetgauge.ingest.gate_import import load
from fleetgauge.ingest.gate_import import load_in_background as load_in_background
from fleetgauge.ingest.schema import RawTable
from fleetgauge.ingest.staging import Profile

_SAMPLE_ROWS_PER_TABLE = 200_000


@dataclass
class Verdict:
    refusals: list[tuple[str, int | None]] = field(default_factory=list)
    """Cause and line."""
    warnings: list[str] = field(default_factory=list)


def judge(
    profiles: Mapping[str, Sequence[Profile]], max_reject_share: float, data_docs: Path | None
) -> dict[str, Verdict]:
    """Give a verdict on each file, by the same keys as `profiles`."""
    verdicts = {key: Verdict() for key in profiles}
    by_table: dict[str, list[tuple[Verdict, Profile]]] = defaultdict(list)
    for key, of_file in profiles.items():
        for profile in of_file:
            by_table[profile.table.name].append((verdicts[key], profile))
    if by_table:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            suites = _Suites(data_docs)
            for judged in by_table.values():
                _judge_counts(suites, judged, max_reject_share)
                _judge_samples(suites, judged)
            suites.write_data_docs()
    return verdicts


def _judge_counts(
    suites: "_Suites", judged: list[tuple[Verdict, Profile]], max_reject_share: float
) -> None:
    import pandas as pd

    table = judged[0][1].table
    counts = pd.DataFrame(
        {"reject_share": p.rejected / max(p.accepted + p.rejected, 1), **p.check_counts}
        for _, p in judged
    )
    if not (suites.is_reported or counts.to_numpy().any()):
        return
    checks = {check.name: check for check in table.checks}
    most = {"reject_share": max_reject_share} | dict.fromkeys(checks, 0.0)
    expectations = [suites.between(name, 0, high, name) for name, high in most.items()]
    for name, rows in suites.failures(f"{table.name}.files", expectations, counts):
        for verdict, profile in (judged[row] for row in rows):
            if name not in checks:
                verdict.refusals.append(_too_many_rejects(profile, max_reject_share))
                continue
            message = checks[name].message.format(count=f"{profile.check_counts[name]:,}")
            if checks[name].refuses:
                verdict.refusals.append((message, None))
            else:
                verdict.warnings.append(message)


def _too_many_rejects(profile: Profile, max_reject_share: float) -> tuple[str, int]:
    assert profile.first_reject is not None
    line, reason = profile.first_reject
    return (
        f"{reason}; with {profile.rejected:,} of {profile.accepted + profile.rejected:,} rows "
        f"rejected, over the limit of {max_reject_share * 100:g}%, the file is refused: correct "
        "it, or raise --max-reject-share",
        line,
    )


def _judge_samples(suites: "_Suites", judged: list[tuple[Verdict, Profile]]) -> None:
    import pandas as pd

    table = judged[0][1].table
    share = max(_SAMPLE_ROWS_PER_TABLE // len(judged), 1)
    samples = [p.sample.head(share).assign(file=number) for number, (_, p) in enumerate(judged)]
    sample = pd.concat(samples, ignore_index=True)
    expectations = _sample_expectations(suites, table)
    if sample.empty or not expectations:
        return
    for message, rows in suites.failures(f"{table.name}.sample", expectations, sample):
        for number, line in sample.loc[rows].groupby("file")["source_line"].min().items():
            judged[int(str(number))][0].warnings.append(f"on line {line}, {message}")


def _sample_expectations(suites: "_Suites", table: RawTable) -> list[Any]:
    expectations = [
        suites.between(
            e.column, e.low, e.high, f"{e.column} is outside {e.low:,} to {e.high:,}; {e.hint}"
        )
        for e in table.expectations
    ]
    if table.event_time:
        tomorrow = datetime.now(UTC).replace(tzinfo=None) + timedelta(days=1)
        message = f"{table.event_time} is in the future; check the clock and the date's spelling"
        expectations.append(suites.between(table.event_time, None, tomorrow, message))
    return expectations


class _Suites:
    """Great Expectations, in memory."""

    def __init__(self, data_docs: Path | None) -> None:
        load()
        import great_expectations as gx
        from great_expectations.data_context.types import base

        self._gx, self._data_docs = gx, data_docs
        self.is_reported = data_docs is not None
        config = base.DataContextConfig(
            store_backend_defaults=base.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
            progress_bars=base.ProgressBarsConfig(globally=False),
            analytics_enabled=False,
        )
        self._context = gx.get_context(project_config=config, mode="ephemeral")
        self._frames = self._context.data_sources.add_pandas("ingest")

    def between(self, column: str, low: object, high: object, label: str) -> Any:
        return self._gx.expectations.ExpectColumnValuesToBeBetween(
            column=column, min_value=low, max_value=high, meta={"label": label}
        )

    def failures(
        self, name: str, expectations: list[Any], frame: Any
    ) -> Iterator[tuple[str, list[int]]]:
        """Run a suite, and give the label and the rows of each expectation that failed."""
        for result in self._run(self._gx.ExpectationSuite(name, expectations), frame).results:
            if not result.success:
                # An expectation that crashed has no rows, and must not pass for a success.
                yield (
                    result.expectation_config.meta["label"],
                    result.result["unexpected_index_list"],
                )

    def _run(self, suite: Any, frame: Any) -> Any:
        """Storing a suite and its results takes as long as running it, and only docs need them."""
        asset, rows = self._frames.add_dataframe_asset(suite.name), {"dataframe": frame}
        if not self.is_reported:
            batch = asset.get_batch(asset.build_batch_request(rows))
            return batch.validate(suite, result_format="COMPLETE")
        validation = self._gx.ValidationDefinition(
            name=suite.name,
            data=asset.add_batch_definition_whole_dataframe(suite.name),
            suite=self._context.suites.add(suite),
        )
        stored = self._context.validation_definitions.add(validation)
        return stored.run(batch_parameters=rows, result_format="COMPLETE")

    def write_data_docs(self) -> None:
        if self._data_docs is None:
            return
        store = {
            "class_name": "TupleFilesystemStoreBackend",
            "base_directory": str(self._data_docs),
        }
        index = {"class_name": "DefaultSiteIndexBuilder"}
        site = {"class_name": "SiteBuilder", "store_backend": store, "site_index_builder": index}
        self._context.add_data_docs_site("gate", site | {"show_how_to_buttons": False})
        self._context.build_data_docs()
