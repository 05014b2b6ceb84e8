"""What a model declares with the macro `kept_by`, read back from its SQL in a plan."""

import re
from dataclasses import dataclass
from itertools import groupby

from pydantic import BaseModel

from fleetgauge.warehouse.build.compiled_build import Plan, Step

_DECLARATION = re.compile(r"/\* kept_by (\{.*?\}) \*/")
_RELATION = re.compile(r'"draft"\."(?:main|drafting|raw)"\."(\w+)"')


class Through(BaseModel):
    through: str
    column: str
    other_column: str


class Spanning(BaseModel):
    start: str
    end: str


Bearing = str | Spanning
"""The keys that a row bears on: SQL for one, or for the days that it spans."""


class Rule(BaseModel):
    key: str
    inputs: dict[str, Bearing | Through]

    def bearing_of(self, name: str) -> Bearing:
        bearing = self.inputs[name]
        assert not isinstance(bearing, Through), f"{name} can't be gone through in its turn"
        return bearing


@dataclass(frozen=True)
class KeptNode:
    """A model or a test that has a rule."""

    name: str
    rule: Rule
    steps: list[Step]
    relations: dict[str, str]
    """Name → how the SQL spells it, for all that it reads or writes."""

    @property
    def is_test(self) -> bool:
        return self.steps[0].kind == "test"

    @property
    def inputs(self) -> dict[str, str]:
        return {name: spelled for name, spelled in self.relations.items() if name != self.name}

    def steps_on(self, stand_ins: dict[str, str]) -> list[Step]:
        """Its steps, with other relations in the place of those named."""

        def respelled(sql: str) -> str:
            return _RELATION.sub(lambda relation: stand_ins.get(relation[1], relation[0]), sql)

        return [step.model_copy(update={"sql": respelled(step.sql)}) for step in self.steps]


def kept_nodes(plan: Plan) -> dict[str, KeptNode]:
    nodes = {}
    for name, of_node in groupby(plan.steps, lambda step: step.name):
        steps = list(of_node)
        sql = "\n".join(step.sql for step in steps)
        if declared := _DECLARATION.search(sql):
            relations = {relation[1]: relation[0] for relation in _RELATION.finditer(sql)}
            nodes[name] = KeptNode(name, Rule.model_validate_json(declared[1]), steps, relations)
    return nodes
