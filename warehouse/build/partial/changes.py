"""Queries for the keys that a change of rows bears on. Rows are compared by sums of hashes."""

from dataclasses import dataclass

from fleetgauge.warehouse.build.partial.rules import Bearing, Spanning


@dataclass(frozen=True)
class Change:
    """Two relations. What they have in common, or both lack, has not changed."""

    before: str
    after: str

    @classmethod
    def of_all(cls, relation: str) -> "Change":
        return cls(f"(from {relation} limit 0)", relation)

    def keys(self, bearing: Bearing) -> str:
        """A query with the one column `key`."""
        if isinstance(bearing, Spanning):
            return self._days(bearing)
        return f"select key from ({self._signed(f'{bearing} as key')}) {_UNLESS_CANCELLED}"

    def _days(self, span: Spanning) -> str:
        """A span that only grew has changed just the days that it gained."""
        bounds = f"({span.start})::timestamp as start_at, ({span.end})::timestamp as end_at"
        stored = [bound for bound in (span.start, span.end) if bound.isidentifier()]
        return f"""
            with steps as (
                select unnest([start_at, end_at]) as moment, unnest([weight, -weight]) as weight
                from ({self._signed(bounds, unhashed=stored)})
            ),
            levels as (
                select moment, lead(moment) over in_time as until, sum(step) over in_time as level
                from (select moment, sum(weight) as step from steps {_UNLESS_CANCELLED})
                window in_time as (order by moment)
            )
            select distinct unnest(range(moment::date, until, interval 1 day))::date as key
            from levels where level != 0
        """

    def _signed(self, columns: str, unhashed: list[str] | None = None) -> str:
        hashed = f"* exclude ({', '.join(unhashed)})" if unhashed else "*"
        # The inner hash takes its last column in by a mere xor, and can be 0.
        weight = f"(hash(hash(*columns({hashed})))::hugeint + 1)"
        return (
            f"select {columns}, {weight} as weight from {self.after} union all "
            f"select {columns}, -{weight} from {self.before}"
        )


_UNLESS_CANCELLED = "group by 1 having sum(weight) != 0"
