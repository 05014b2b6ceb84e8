"""The questions of docs/cookbook.md, which ships beside this file through a link."""

import re
from dataclasses import dataclass
from pathlib import Path

_RECIPE = re.compile(r"^## ([^\n]+)\n(.*?)```sql\n(.*?)```", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Recipe:
    question: str
    remark: str
    query: str


def recipes() -> list[Recipe]:
    text = Path(__file__).with_name("cookbook.md").read_text(encoding="utf-8")
    return [Recipe(*(part.strip() for part in found)) for found in _RECIPE.findall(text)]
