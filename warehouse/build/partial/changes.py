"""Finds the partition keys whose rows differ between two relations, by sums of row hashes."""

from dataclasses import dataclass

from fleetgauge.warehouse.build.partial.partitioning import KeyMapping, Spanning


@dataclass(frozen=True)
class Change:
    """An input's rows before and after. Rows that haven't changed may be left out of both."""

    before: str
    after: str

    @classmethod
    def of_all(cls, relation: str) -> "Change":
        return cls(f"(from {relation} limit 0)", relation)

    def keys(self, mapping: KeyMapping) -> str:
        """A query for the keys that changed, in a column `key`."""
        if isinstance(mapping, Spanning):
            return self._days(mapping)
        return f"select key from ({self._signed(f'{mapping} as key')}) {_UNLESS_CANCELLED}"

    def _days(self, span: Spanning) -> str:
        """The days whose overlapping rows differ. A span that grew changes only its new days."""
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
        # Hashed twice, since DuckDB only XORs in the last column. Adding 1 keeps a weight from 0.
        weight = f"(hash(hash(*columns({hashed})))::hugeint + 1)"
        return (
            f"select {columns}, {weight} as weight from {self.after} union all "
            f"select {columns}, -{weight} from {self.before}"
        )


_UNLESS_CANCELLED = "group by 1 having sum(weight) != 0"
