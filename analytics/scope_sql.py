"""A Scope as conditions on any table that has a cluster and a time.

    f"from mart_x where {in_scope('day')} and {on_platform()}", platform_parameters(scope)

A query with no condition on the platform takes `scope_parameters`, which refuses a scope that has
one. So a figure of all platforms is never passed off as that of one.
"""

from fleetgauge.analytics.scope import Scope


def in_scope(time: str) -> str:
    """The cluster and the period."""
    return (
        f"cluster = coalesce($cluster, cluster) and coalesce({time} >= $from_day::date, true) "
        f"and coalesce({time} < $to_day::date, true)"
    )


def on_platform(column: str = "platform") -> str:
    """The platform, for a table that has it as a column. It takes `$platform`."""
    return f"($platform::varchar is null or {column} = $platform::varchar)"


def stop_on_platform(stop_id: str = "interruption_id") -> str:
    """The platform, for interruptions and unexplained failures. It takes `$platform`."""
    stops = "select stop_id from stop_platforms() where platform = $platform::varchar"
    return f"($platform::varchar is null or {stop_id} in ({stops}))"


def scope_parameters(scope: Scope) -> dict[str, object]:
    """For a query with `in_scope` alone."""
    return dict(zip(("from_day", "to_day", "cluster"), scope.arguments, strict=True))


def platform_parameters(scope: Scope) -> dict[str, object]:
    """For a query with `in_scope` and a condition on the platform."""
    return scope_parameters(scope.on_all_platforms()) | {"platform": scope.platform}
