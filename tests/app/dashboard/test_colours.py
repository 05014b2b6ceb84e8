from itertools import combinations

import pytest
from coloraide import Color

from fleetgauge.app.document import chart_style as style
from tests.support import ROOT

LIGHT, DARK = "#FFFFFF", "#12100E"


def test_every_class_has_a_colour_whichever_others_are_drawn():
    lines = (ROOT / "models/seeds/failure_classes.csv").read_text().splitlines()[1:]
    assert set(style.CLASSES) == {line.split(",")[0] for line in lines}
    alone, among = style.class_scale(["gpu"]), style.class_scale(["hbm", "ours", "gpu", "hbm"])
    assert among.domain == ["hbm", "ours", "gpu"]
    assert among.range[1:] == [style.SITE_CLASS, alone.range[0]]


@pytest.mark.parametrize("background", [LIGHT, DARK])
def test_colours_have_the_contrast_that_wcag_asks_of_graphics(background):
    colours = [*style.CLASSES.values(), style.SITE_CLASS, style.MEASURED, style.TARGET]
    assert min(Color(colour).contrast(background) for colour in colours) >= 3


@pytest.mark.parametrize(
    ("vision", "least"), [(None, 14), ("protan", 9), ("deutan", 9), ("tritan", 9)]
)
def test_classes_stay_apart_for_colour_blind_eyes(vision, least):
    seen = [Color(colour) for colour in style.CLASSES.values()]
    if vision:
        seen = [colour.filter(vision).clip("srgb") for colour in seen]
    assert min(a.delta_e(b, method="2000") for a, b in combinations(seen, 2)) >= least
