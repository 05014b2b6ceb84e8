"""How a raw table is declared: its columns, its row rules and its checks on a whole file."""

from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    TEXT = auto()
    NAME = auto()
    """Text that identifies something, so that `NULL` and `N/A` mean it is missing."""
    HOSTS = auto()
    """A Slurm host list. Its expansion is stored in the raw table `host_lists`."""
    TIME = auto()
    INTEGER = auto()
    NUMBER = auto()
    DURATION = auto()
    """A length of time, with its unit in the cell or in `--time-unit`. Stored in seconds."""
    FLAG = auto()
    ATTRIBUTES = auto()
    """The columns of a plain table that no other field took."""

    @property
    def sql_type(self) -> str:
        return _SQL_TYPES.get(self, "varchar")


_SQL_TYPES = {
    Kind.TIME: "timestamp",
    Kind.INTEGER: "bigint",
    Kind.NUMBER: "double",
    Kind.DURATION: "double",
    Kind.FLAG: "boolean",
    Kind.ATTRIBUTES: "struct(name varchar, value varchar)[]",
}


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    required: bool = False
    """A row without it is rejected."""
    headers: tuple[str, ...] = ()
    """How a plain table may head it, the documented name first. By default, `name`."""
    aliases: tuple[str, ...] = ()
    """Looser names, such as ticket systems use. They are ignored if another table fits the file."""
    option: str | None = None
    """The field of ReadOptions that fills it where the file doesn't."""
    tidy: str = "{}"
    """SQL that the typed value goes through, with {} for it."""
    native_only: bool = False
    """Only native readers fill it: it is no field of the plain table."""
    no_value: str | None = None
    """A pattern for further cells, in lower case, that mean missing and are no mistake."""

    @property
    def is_field(self) -> bool:
        return not self.native_only and self.kind is not Kind.ATTRIBUTES

    @property
    def field(self) -> str:
        """The name that users know it by."""
        return self.headers[0] if self.headers else self.name


@dataclass(frozen=True)
class Rule:
    """A row for which `broken_when` is true is rejected."""

    broken_when: str
    reason: str
    """It may quote the row: `{name}` stands for a column's value."""


@dataclass(frozen=True)
class Check:
    """A count over a file's accepted rows that should be 0, for faults that no one row shows."""

    name: str
    count_query: str
    """SQL over the relation `accepted`."""
    message: str
    """With {count}."""
    refuses: bool = False
    """Otherwise it is a warning."""


@dataclass(frozen=True)
class Expectation:
    """A range that every row should lie in. A row outside it is kept, and warned of."""

    column: str
    low: float
    high: float
    hint: str


@dataclass(frozen=True)
class PlainForm:
    """Marks a table that users can supply as a plain table, and says how to recognise it."""

    needs: tuple[str | tuple[str, ...], ...]
    """Columns that the header must have. Of a tuple, one is enough."""
    never_with: tuple[str, ...] = ()
    """Headers that show the file to be some other table."""
    hallmark: str | None = None
    """A column that only this table has, and that a file must have to be read as this table.

    A file with it and all of `needs` is never refused as an incomplete table of another kind.
    """


@dataclass(frozen=True)
class RawTable:
    name: str
    columns: tuple[Column, ...]
    event_time: str | None = None
    """The column that says when a row happened."""
    rules: tuple[Rule, ...] = ()
    checks: tuple[Check, ...] = ()
    expectations: tuple[Expectation, ...] = ()
    plain: PlainForm | None = None
    is_bulk: bool = False
    """Its files leave out optional columns that their source lacks, as nulls cost time to write."""

    def column(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)

    def of_kind(self, *kinds: Kind) -> list[Column]:
        return [column for column in self.columns if column.kind in kinds]

    @property
    def cells(self) -> list[Column]:
        """The columns that a plain table's own cells fill."""
        return [column for column in self.columns if not column.native_only]

    @property
    def stored_types(self) -> dict[str, str]:
        own = {column.name: column.kind.sql_type for column in self.columns}
        return own | {"source_id": "varchar", "source_line": "bigint"}


CLUSTER = Column("cluster", Kind.NAME, headers=("cluster", "cluster_name"), option="cluster")


def node_column(*, required: bool) -> Column:
    headers = ("node", "node_name", "node_id", "hostname", "host")
    return Column("node", Kind.NAME, required, headers, option="node")


def identifier_or_null(cell: str) -> str:
    """SQL that drops what people write for a missing id, which would join unrelated rows."""
    return f"case when lower({cell}) not in ('none', 'nan', 'na', 'unknown', 'tbd') then {cell} end"


# Names with spaces between them are a list only if they are alike: `Rack3 Tray4` is one node.
_WORDS = r"regexp_split_to_array(regexp_replace(node, '\d+', '0', 'g'), ' +')"
SEVERAL_NODES = (
    r"regexp_matches(node, '[,;\n]|\[.*\]') or "
    f"case when contains(node, ' ') then len(list_distinct({_WORDS})) = 1 else false end"
)
ONE_NODE = (
    Rule(SEVERAL_NODES, "'{node}' is a host list; give each node its own row"),
    Rule(f"node is not null and {identifier_or_null('node')} is null", "'{node}' names no node"),
    Rule("prefix(node, '#')", "'{node}' looks like a row that was commented out; delete it"),
)


def not_rounded(name: str) -> Rule:
    """A spreadsheet saves a long serial as 1.65202E+12, which many parts then share."""
    return Rule(
        rf"regexp_full_match({name}, '\d([.,]\d+)?E\+\d\d')",
        f"{name} '{{{name}}}' was rounded by a spreadsheet; format the column as text",
    )


STILL_OPEN = "(still )?(open|ongoing|running)|present|infinity"
UNKNOWN_END = (
    r"unknown|not known|not recorded|missing|tb[acd]|n/?a|nan|nat|none|\(?null\)?|\\n"
    r"|0|0000-00-00.*|[-?\x{2013}\x{2014}]+|#(n/a|ref!|value!|name\?|num!|div/0!)"
)


def end_column(name: str, *headers: str) -> Column:
    """The end of an interval. Databases write the year 9999 for one that is still open."""
    return Column(
        name,
        Kind.TIME,
        headers=(name, *headers),
        tidy="case when year({0}) < 9999 then {0} end",
        no_value=STILL_OPEN,
    )


def in_order(earlier: str, later: str) -> Rule:
    return Rule(
        f"{later} < {earlier}", f"{later} ({{{later}}}) is before {earlier} ({{{earlier}}})"
    )


def not_negative(name: str) -> Rule:
    return Rule(f"{name} < 0", f"{name} is negative ({{{name}}})")
