"""Lets a server work out each slow analysis once for a build, however many visitors ask."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def cached_per_build(analysis: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """For a function whose first argument is a Warehouse. Callers must not change its result.

    It takes effect only if the warehouse has a `cache`. The other arguments' reprs are the key.
    """

    @wraps(analysis)
    def cached(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Result:
        if not arguments or (cache := getattr(arguments[0], "cache", None)) is None:
            return analysis(*arguments, **options)
        key = repr((analysis.__module__, analysis.__qualname__, arguments[1:], options))
        result: _Result = cache(key, lambda: analysis(*arguments, **options))
        return result

    return cached
