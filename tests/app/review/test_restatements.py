import json
from datetime import UTC, datetime

import pytest

from fleetgauge.analytics.review import Week, publish, weekly_review
from fleetgauge.analytics.review.archive import file_stem, read_editions
from fleetgauge.analytics.review.restatements import differences
from fleetgauge.warehouse import Warehouse
from tests.support import cli, snapshot

W09, W10 = Week.parse("2026-W09"), Week.parse("2026-W10")


@pytest.fixture(autouse=True)
def _without_the_planners(monkeypatch):
    """They take most of a review's time, and none of their figures is kept."""
    for name, nothing in (("spare_cover", None), ("fleet_changes", []), ("acting.actions", [])):
        monkeypatch.setattr(
            f"fleetgauge.analytics.review.gathering.{name}", lambda *_, found=nothing: found
        )


def review(workspace, week, *options):
    file = workspace.root / "out.md"
    run = cli("review", "--week", week, "--json", "--output", file, *options, workspace=workspace)
    assert run.exit_code == 0, run.stderr
    return run.json


def restated(found):
    return [each["week"] for each in found["restatements"]]


def test_the_next_review_lists_late_data_and_corrections_once(later):
    (found,) = review(later, W10)["restatements"]
    moved = {(f["name"], f["part"]): (f["published"], f["now"]) for f in found["figures"]}
    assert (found["week"], found["reasons"]) == ("2026-W09", {"added": 1, "corrected": 1})
    assert {f["basis"] for f in found["figures"]} <= {"allocated", None}
    assert moved["interruptions", None] == (2, 3)
    assert moved["per_8k_per_day", None] == pytest.approx(
        (196_608 * 2 / 168_016, 196_608 * 3 / 168_024)
    )
    assert [moved["class", name] for name in ("network", "storage", "unattributed")] == [
        (1, 0),
        (0, 1),
        (0, 1),
    ]
    assert ("class", "gpu") not in moved
    text = (later.root / "out.md").read_text()
    assert "Since then: 1 interruption added and 1 interruption corrected in overrides.csv." in text
    assert restated(review(later, "2026-W11")) == []


def test_issuing_a_week_again_says_the_same_and_keeps_nothing_more(later):
    once = review(later, W10)
    before = snapshot(later.root)
    assert (review(later, W10), once["edition"]) == (once, 1)
    assert snapshot(later.root) == before


def test_a_second_edition_keeps_the_first_and_hides_nothing_from_the_next_week(later):
    again = review(later, W09)
    assert (again["edition"], restated(again)) == (2, ["2026-W09"])
    assert review(later, W09) == again
    editions = read_editions(later, None)[W09]
    assert [e.statement.figures["allocated/interruptions"] for e in editions] == [2, 3]
    assert restated(review(later, W10)) == ["2026-W09"]


def test_a_draft_or_a_file_that_cannot_be_written_publishes_nothing(later):
    before = snapshot(later.root / "reviews")
    assert review(later, W10, "--draft")["edition"] is None
    run = cli("review", "--output", later.settings_file / "review.md", workspace=later)
    assert (run.exit_code, len(run.errors)) == (1, 1)
    assert snapshot(later.root / "reviews") == before
    assert restated(review(later, "2026-W11")) == ["2026-W09"]


def test_a_look_before_the_week_ends_is_not_the_edition_of_record(later):
    with Warehouse.open(later.root) as warehouse:
        for day in (4, 9):
            found = weekly_review(warehouse, W10, now=datetime(2026, 3, day, tzinfo=UTC))
            assert bool(found.partial) == (day == 4)
            publish(later, found)
    assert [edition.had_ended for edition in read_editions(later, None)[W10]] == [False, True]


def test_each_cluster_has_reviews_of_its_own(later):
    assert restated(review(later, W10, "--cluster", "east")) == []
    assert (list(read_editions(later, "east")), list(read_editions(later, None))) == ([W10], [W09])
    stems = [file_stem(W10, name) for name in ("a/b", "a b", "A-b", "a-b", "../..", "*", "é" * 300)]
    assert len({stem.lower() for stem in stems}) == len(stems)
    assert all(stem.replace("-", "").isalnum() and len(stem) < 60 for stem in stems)


def test_a_damaged_record_is_named_and_left_alone(later):
    record = later.root / "reviews" / "2026-W09.json"
    record.write_text(record.read_text()[:50])
    run = cli("review", "--week", W09, workspace=later)
    assert run.exit_code == 1
    assert f"{record}: it is no record of a review; restore it" in run.stderr
    assert len(record.read_text()) == 50


def test_what_a_later_release_kept_is_carried_along(later):
    record = later.root / "reviews" / "2026-W09.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"signed_by": "ops"}))
    review(later, W09)
    assert json.loads(record.read_text())["signed_by"] == "ops"


def test_last_bits_are_no_restatement_but_one_count_in_a_million_is():
    old = {"allocated/gpu_hours": 1e9, "allocated/interruptions": 1e6, "/goodput": None}
    new = {"allocated/gpu_hours": 1e9 + 1, "allocated/interruptions": 1e6 + 1, "/goodput": 0.0}
    assert [each.name for each in differences(old, new)] == ["interruptions", "goodput"]


def test_refresh_reviews_what_it_has_just_read_even_where_a_source_has_failed(refreshed):
    workspace, run = refreshed
    assert run.exit_code == 1
    assert "Source gone" in run.stderr
    assert "The records end on 2026-03-10, so this reviews 2026-W10" in run.stderr
    text = (workspace.root / "reports" / "review-2026-W10.html").read_text()
    assert "Since then: 1 interruption added and 1 interruption corrected" in text
