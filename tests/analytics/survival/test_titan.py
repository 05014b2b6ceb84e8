"""Real GPU lifetimes: Ostrouchov, Maxwell, Ashraf, Engelmann, Shankar and Rogers, GPU Lifetimes on
Titan Supercomputer, SC 2020."""

import pytest

from tests.support import cli


def ask(titan, options):
    return cli("survival", "--cluster", "titan", "--json", *options.split(), workspace=titan).json


def test_totals_and_the_old_batch(titan):
    found = ask(titan, "--by batch --at 3y --at 5y")
    assert (found["units"], found["failures"], round(found["unit_years"])) == (
        30_207,
        5_089,
        100_889,
    )
    new, old = found["groups"]
    assert (new["group"], new["hazard_ratio"], new["survival"]["5y"]) == ("new", 1, None)
    assert old["survival"] == pytest.approx({"3y": 0.8766, "5y": 0.6768}, abs=5e-5)
    fit = old["weibull"]
    assert (fit["shape"], fit["scale_years"]) == pytest.approx((2.638, 7.112), abs=5e-4)
    assert old["statement"].startswith("Wear-out")


def test_cages_within_the_old_batch(titan):
    found = ask(titan, "--where batch=old --by cage")
    ratios = {group["group"]: group["hazard_ratio"] for group in found["groups"]}
    assert ratios == pytest.approx({"0": 1, "1": 3.044, "2": 9.826}, abs=5e-4)


def test_the_batches_have_one_ratio(titan):
    old = ask(titan, "--by batch")["groups"][1]
    card = cli("scorecard", "--cluster", "titan", "--by", "batch", "--json", workspace=titan).json
    assert card["dimensions"]["batch"][0]["ratio"] == pytest.approx(old["hazard_ratio"])
