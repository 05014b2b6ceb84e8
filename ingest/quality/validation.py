"""Runs Great Expectations on small frames, in memory."""

import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import pandas as pd

from fleetgauge.ingest.quality.data_docs import masked
from fleetgauge.ingest.quality.suite import Expected
from fleetgauge.warehouse.build.gc_tuning import collecting_rarely


@dataclass(frozen=True)
class Miss:
    """An expectation that was not met."""

    position: int
    rows: pd.DataFrame | None
    """Those at fault. None for an expectation of the whole frame."""
    observed: object
    error: str | None
    """Why it couldn't be judged, which is never taken for a success."""


@dataclass(frozen=True)
class Validated:
    misses: list[Miss]
    result: Any
    """Great Expectations' own, for Data Docs. Its text is masked."""


class Validator:
    def __init__(self) -> None:
        os.environ["GX_ANALYTICS_ENABLED"] = "false"
        with _quietly(), _without_spark_connect():
            import great_expectations as gx
            from great_expectations.data_context.types import base

            config = base.DataContextConfig(
                store_backend_defaults=base.InMemoryStoreBackendDefaults(
                    init_temp_docs_sites=False
                ),
                progress_bars=base.ProgressBarsConfig(globally=False),
                analytics_enabled=False,
            )
            self._context = gx.get_context(project_config=config, mode="ephemeral")
            self._asset = self._context.data_sources.add_pandas("duckdb").add_dataframe_asset("sql")

    def validate(
        self, name: str, expectations: Sequence[Expected], frame: pd.DataFrame
    ) -> Validated:
        import great_expectations as gx

        handed = frame.rename(columns=masked).map(masked)
        with _quietly():
            suite = gx.ExpectationSuite(
                masked(name), [_as_theirs(each, at) for at, each in enumerate(expectations)]
            )
            batch = self._asset.get_batch(self._asset.build_batch_request({"dataframe": handed}))
            result = batch.validate(suite, result_format="COMPLETE")
        misses = [_miss(each, frame) for each in result.results if not each.success]
        return Validated(sorted(misses, key=lambda miss: miss.position), result)


def _as_theirs(expected: Expected, position: int) -> Any:
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

    arguments = {name: masked(value) for name, value in expected.arguments.items()}
    stated = ExpectationConfiguration(expected.type, arguments, meta={"position": position})
    return stated.to_domain_obj()


def _miss(found: Any, frame: pd.DataFrame) -> Miss:
    raised = found.exception_info or {}
    # It is one record, or one for each metric that failed.
    records = [raised] if "raised_exception" in raised else raised.values()
    error = next((each["exception_message"] for each in records if each["raised_exception"]), None)
    rows = found.result.get("unexpected_index_list")
    return Miss(
        found.expectation_config.meta["position"],
        frame.loc[rows] if rows else None,
        found.result.get("observed_value"),
        error,
    )


@contextmanager
def _quietly() -> Iterator[None]:
    with warnings.catch_warnings(action="ignore"), collecting_rarely():
        yield


@contextmanager
def _without_spark_connect() -> Iterator[None]:
    """Under `python -c` or in a notebook, importing it without gRPC would end the process."""
    name = "pyspark.sql.connect"
    is_hidden = sys.modules.setdefault(name, None) is None  # type: ignore[arg-type]
    try:
        yield
    finally:
        if is_hidden:
            del sys.modules[name]
