"""Keeps Python's cycle collector from slowing the libraries that build huge object graphs."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """At the default threshold, dbt and Great Expectations spend seconds in the collector."""
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000, *thresholds[1:])
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
