"""Each query of docs/cookbook.md, against answers worked out from the files in exports/."""

import pytest

from fleetgauge.app.cookbook import recipes
from fleetgauge.warehouse.query.limited_query import limited_query
from tests.support import ROOT

# Week one ran 2 jobs of 16 GPUs for 48 h; week two ran 192 + 96 + 1,152 + 24 GPU-hours. A rate is
# 196,608 n / GPU-hours, and Garwood's limits are 0 and 3.688879 for no event, and 0.025318 and 5.571643
# for one. The two weeks' Pearson statistic is 0.3833, which with the setting gives a dispersion D of 3.7052. So n
# is under one event, and its limits are 0.025318 n and 3.688879 D + 1.882764 n.
ANSWERS = {
    "Is the interruption rate getting better?": [
        ["east", "2026-03-02", 7, "allocated", 1536, 1, 128.0, 3.24, 1990.49],
        ["east", "2026-03-09", 7, "allocated", 1464, 2, 268.59, 6.8, 2341.23],
    ],
    "What interrupts jobs most, and who owns it?": [["hbm", "vendor", 2, 66.7], ["nvlink", "vendor", 1, 33.3]],
    "Which nodes have interrupted jobs more than once?": [["east", "n1", 2, 2, "2026-03-10 00:00:00"]],
    "Which teams are interrupted most for what they run?": [
        ["speech", 312, 2, 156, 18, 6162],
        ["vision", 2688, 1, 2688, 173, 106170],
    ],
    "How do the GPU-hours split by the way jobs ended?": [["COMPLETED", 2, 1920], ["NODE_FAIL", 3, 1056], ["FAILED", 1, 24]],
    "How long does an interrupted job wait to run again?": [["east", 3, 1, 120]],
    "Which racks lost the most node-hours?": [["east", "r2", 1, 24], ["east", "r1", 2, 16]],
    "How long does each class of fault take to clear?": [["nvlink", 1, 0, 24, 24], ["hbm", 2, 0, 8, 10]],
    "Which nodes went down again within a week of coming back?": [["east", "n1", "2026-03-10 00:00:00", "2026-03-04 10:00:00"]],
    "Which Xids are most common, and on how many nodes?": [[13, True, 3, 2], [48, False, 1, 1]],
    "Which versions of firmware and drivers are running now?": [["east", "driver", "570.1", 3], ["east", "driver", "580.2", 1]],
    "Which GPUs ran hottest?": [["east", "n1", "0", 88, "2026-03-09"], ["east", "n2", "3", 65, "2026-03-14"]],
}  # fmt: skip


def test_every_query_of_the_page_has_an_answer():
    assert [recipe.question for recipe in recipes()] == list(ANSWERS)
    assert (ROOT / "docs" / "cookbook.md").read_text().count("```sql") == len(ANSWERS)


@pytest.mark.parametrize("recipe", recipes(), ids=lambda recipe: recipe.question)
def test_the_answer(warehouse, recipe):
    rows = [
        [_as_on_the_page(cell) for cell in row.values()] for row in warehouse.rows(recipe.query)
    ]
    assert rows == ANSWERS[recipe.question]


def test_the_sql_page_gives_the_same(warehouse):
    assert limited_query(warehouse, recipes()[0].query).rows == ANSWERS[recipes()[0].question]


def _as_on_the_page(cell):
    return str(cell) if hasattr(cell, "isoformat") else cell
