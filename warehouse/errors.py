"""Errors that a person can act on. The message is the sentence that the CLI prints."""


class FleetgaugeError(Exception):
    """Base of every expected failure."""

    exit_code = 1


class UsageError(FleetgaugeError):
    """An option or argument makes no sense."""

    exit_code = 2


class DataError(FleetgaugeError):
    """A file can't be read as it is."""

    def __init__(self, file: object, cause: str, line: int | None = None) -> None:
        self.file = str(file)
        self.cause = cause
        self.line = line
        place = self.file if line is None else f"{self.file}, line {line}"
        super().__init__(f"{place}: {cause.rstrip('.')}.")


class WorkspaceError(FleetgaugeError):
    """The workspace is missing, unbuilt, damaged or from a later release."""


class BuildError(FleetgaugeError):
    """A model or one of its tests failed. The last good build is untouched."""

    _OPENING = "The build failed, and the last good one is untouched: "

    @classmethod
    def because(cls, cause: object) -> "BuildError":
        sentence = " ".join(str(cause).split("\n\nLINE ")[0].split()).rstrip(".")
        if "Out of Memory" in sentence:
            sentence = sentence.partition(" Possible solutions")[0].rstrip(".")
            sentence += "; raise memory_limit_gib in fleetgauge.toml, or free some disk space"
        return cls(f"{cls._OPENING}{sentence}.")

    @classmethod
    def cause_in(cls, message: str) -> str:
        return message.removeprefix(cls._OPENING)


class QueryError(FleetgaugeError):
    """DuckDB refused a query."""
