"""Imports Great Expectations quietly, and as quickly as it allows."""

import gc
import importlib.util
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_loading = threading.Lock()


def load_in_background() -> None:
    """Start the seconds-long import while a large file is copied and read."""
    threading.Thread(target=load).start()


def load() -> None:
    with _loading:
        os.environ["GX_ANALYTICS_ENABLED"] = "false"
        if "great_expectations" in sys.modules:
            return
        was_collecting, turn_s = gc.isenabled(), sys.getswitchinterval()
        # Its many objects live to the end, so collecting among them only takes time.
        gc.disable()
        # A thread that reads would wait a whole turn after each read and write.
        sys.setswitchinterval(1e-4)
        try:
            _put_off_scipy_stats()
            with _without_spark_connect():
                importlib.import_module("great_expectations")
        finally:
            sys.setswitchinterval(turn_s)
            gc.freeze()
            if was_collecting:
                gc.enable()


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


def _put_off_scipy_stats() -> None:
    """It is a third of the import, and none of our expectations uses it. It loads on first use."""
    name = "scipy.stats"
    if name not in sys.modules and (spec := importlib.util.find_spec(name)) and spec.loader:
        spec.loader = importlib.util.LazyLoader(spec.loader)
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        vars(sys.modules["scipy"])["stats"] = module
