"""The callback by which a slow step reports its progress."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, step: str, done: int = 0, total: int | None = None) -> None:
        """Report the current step and, where it is countable, how far it has come."""


def silent(step: str, done: int = 0, total: int | None = None) -> None:
    """Report nothing."""
