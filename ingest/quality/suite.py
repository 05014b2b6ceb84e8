"""A suite as its TOML file states it: one query, and what its rows are expected to hold."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

_BOUNDS = {"min_value", "max_value"}
# Type → the arguments that it needs, and those that it may have. Great Expectations has more of
# both, but it evaluates some, such as row_condition, as Python.
_TYPES: dict[str, tuple[set[str], set[str]]] = {
    "expect_column_values_to_be_between": ({"column"}, {"mostly", *_BOUNDS}),
    "expect_column_values_to_not_be_null": ({"column"}, {"mostly"}),
    "expect_column_values_to_be_unique": ({"column"}, {"mostly"}),
    "expect_column_values_to_be_in_set": ({"column", "value_set"}, {"mostly"}),
    "expect_column_values_to_not_be_in_set": ({"column", "value_set"}, {"mostly"}),
    "expect_column_pair_values_to_be_equal": ({"column_A", "column_B"}, {"mostly"}),
    "expect_column_mean_to_be_between": ({"column"}, _BOUNDS),
    "expect_column_sum_to_be_between": ({"column"}, _BOUNDS),
    "expect_table_row_count_to_be_between": (set(), _BOUNDS),
}


class _Stated(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)


class Expected(_Stated):
    """One expectation, under Great Expectations' own names."""

    type: str
    severity: Literal["critical", "warning"] = "critical"
    message: str | None = None
    """What it means when it fails, and what to do."""
    column: str | None = None
    column_A: str | None = None  # noqa: N815
    column_B: str | None = None  # noqa: N815
    min_value: float | None = None
    max_value: float | None = None
    value_set: list[str | int | float | bool] | None = None
    mostly: float | None = Field(default=None, gt=0, le=1)

    @property
    def arguments(self) -> dict[str, object]:
        given = self.model_dump(exclude={"type", "severity", "message"}, exclude_none=True)
        return {
            name: int(value) if name in _BOUNDS and value == int(value) else value
            for name, value in given.items()
        }

    @property
    def columns(self) -> list[str]:
        return [name for name in (self.column, self.column_A, self.column_B) if name is not None]

    @property
    def has_bounds(self) -> bool:
        return bool(self.arguments.keys() & _BOUNDS)

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        if self.type not in _TYPES:
            raise ValueError(f"there is no type {self.type}; use {', '.join(_TYPES)}")
        needs, may_have = _TYPES[self.type]
        if lacks := needs - self.arguments.keys():
            raise ValueError(f"{self.type} needs {min(lacks)}")
        if others := self.arguments.keys() - needs - may_have:
            raise ValueError(f"{self.type} takes no {min(others)}")
        if may_have >= _BOUNDS and not self.has_bounds:
            raise ValueError(f"{self.type} needs min_value or max_value")
        low, high = self.min_value, self.max_value
        if low is not None and high is not None and low > high:
            raise ValueError("min_value is above max_value")
        return self


class Suite(_Stated):
    query: str
    expectations: list[Expected] = Field(min_length=1, max_length=100)
