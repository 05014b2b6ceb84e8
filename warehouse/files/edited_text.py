"""Reads the text and TOML files that people edit."""

import re
import tomllib
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from fleetgauge.warehouse.errors import DataError
from fleetgauge.warehouse.files.text_encoding import encoding_of

Model = TypeVar("Model", bound=BaseModel)


def read_edited_text(path: Path) -> str:
    """Read a small file that people edit, in whichever encoding their editor chose."""
    content = path.read_bytes()
    if (encoding := encoding_of(content)) is None:
        raise DataError(path, "its encoding is unclear; save it as UTF-8")
    return content.decode(encoding).removeprefix("\ufeff")


def read_toml(path: Path, model: type[Model]) -> Model:
    """Read a file of settings. An error names the setting and its line."""
    text = re.sub(r"\r\n?", "\n", read_edited_text(path)).replace("\xa0", " ")
    try:
        return model.model_validate(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise DataError(path, f"it is not valid TOML: {error}") from None
    except ValidationError as error:
        first = error.errors()[0]
        name = _setting_name(first["loc"])
        if first["type"] == "extra_forbidden":
            cause = f"there is no setting {name}; correct or remove it"
        else:
            cause = f"{name} is wrong: {first['msg'].removeprefix('Value error, ')}"
        raise DataError(path, cause, _line_of(text, first["loc"])) from None


def _setting_name(location: tuple[int | str, ...]) -> str:
    match location:
        case ("sources", int(position), *rest):
            return " of ".join([*map(str, rest[1:]), f"source {position + 1}"])
        case _:
            return ".".join(map(str, location))


def _line_of(text: str, location: tuple[int | str, ...]) -> int | None:
    """Find a setting by following its section names down the file."""
    lines, found = text.splitlines(), None
    for part in location:
        if isinstance(part, int):
            starts = [n for n, line in enumerate(lines) if line == lines[found or 0]]
            found = starts[part] if part < len(starts) else found
            break
        named = re.compile(rf"^[^#=]*\b{re.escape(str(part))}\b")
        found = next((n for n in range(found or 0, len(lines)) if named.match(lines[n])), found)
    return None if found is None else found + 1
