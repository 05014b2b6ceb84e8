from datetime import date

import pytest

from fleetgauge.analytics.review import Week
from fleetgauge.analytics.review.weeks import Window, choose_week
from fleetgauge.warehouse import UsageError
from tests.review.conftest import JOB_NAME, REASON
from tests.support import cli, snapshot

PER_8K = 8192 * 24
EAST_W09, EAST_W10 = 168_000 + 2 * 8, 168_000 + 5 * 8


@pytest.fixture(scope="module")
def draft(first, tmp_path_factory):
    def run(*options):
        file = tmp_path_factory.mktemp("draft") / "review.md"
        found = cli("review", "--draft", "--json", "--output", file, *options, workspace=first)
        assert found.exit_code == 0, found.stderr
        return found.json | {"text": file.read_text()}

    return run


@pytest.fixture(scope="module")
def week(draft):
    return draft()


def on(basis, rows, key):
    return {row[key]: row for row in rows if row["basis"] == basis}


def test_the_default_is_the_last_whole_week_with_each_basis_apart(week):
    east, west = (on(basis, week["headline"], "name") for basis in ("allocated", "in_service"))
    assert (week["week"], week["partial"]) == ("2026-W10", False)
    assert (east["interruptions"]["value"], east["interruptions"]["last_week"]) == (5, 2)
    assert east["per_8k_per_day"]["value"] == pytest.approx(PER_8K * 5 / EAST_W10)
    assert east["per_8k_per_day"]["last_week"] == pytest.approx(PER_8K * 2 / EAST_W09)
    assert east["recent_per_8k_per_day"]["value"] == pytest.approx(
        PER_8K * 7 / (EAST_W09 + EAST_W10)
    )
    assert (east["per_8k_per_day"]["verdict"], east["per_8k_per_day"]["standing"]) == (
        "noise",
        "undecided",
    )
    assert west["gpu_hours"]["value"] == 32 * 168 - 96
    assert west["availability"]["value"] == pytest.approx(1 - 96 / (32 * 168))
    # Its one incident can't decide the target.
    assert (west["gpu_hours_lost"]["value"], west["per_8k_per_day"]["standing"]) == (
        96,
        "undecided",
    )
    assert week["summary"][0].startswith(
        "east had 5 interruptions from 4 incidents in 168,040 GPU-hours allocated to jobs: 5.85 per"
    )
    assert "up from 2.34 last week, a change within noise" in week["summary"][0]


def test_the_classes_sum_to_the_change_and_to_the_gap(week):
    classes = on("allocated", week["drivers"], "failure_class")
    now, before = PER_8K / EAST_W10, PER_8K / EAST_W09
    changes = {"gpu": 2 * now - before, "power": 2 * now, "hbm": now, "network": -before}
    assert {name: row["change"] for name, row in classes.items()} == pytest.approx(changes)
    assert sum(row["gap"] for row in classes.values()) == pytest.approx(5 * now - 4, abs=1e-12)
    assert classes["hbm"]["gap"] == pytest.approx((5 * now - 4) / 5)


def test_a_rack_that_stops_two_jobs_is_one_incident_and_the_costliest(week):
    incidents = on("allocated", week["incidents"], "incident_id").values()
    worst = next(iter(incidents))
    assert (len(incidents), worst["failure_class"], worst["interruptions"], worst["gpus"]) == (
        4,
        "power",
        2,
        16,
    )
    assert worst["cost"] == pytest.approx(2.5 * worst["gpu_hours_lost"])
    assert (JOB_NAME, REASON) in [(each["job_name"], each["cause"]) for each in incidents]


def test_every_owner_has_an_account_and_they_sum_to_the_headline(week):
    accounts = on("allocated", week["accounts"], "owner")
    counts = {name: (a["interruptions"], a["incidents"]) for name, a in accounts.items()}
    assert counts == {"vendor": (3, 3), "operator": (0, 0), "facility": (2, 1), "unknown": (0, 0)}
    assert accounts["vendor"]["main_class"] == "gpu"
    assert sum(a["last_interruptions"] for a in accounts.values()) == 2
    lost = on("allocated", week["headline"], "name")["gpu_hours_lost"]["value"]
    assert sum(a["gpu_hours_lost"] for a in accounts.values()) == pytest.approx(lost)


def test_the_spares_held_are_scored_on_the_week(week):
    west = next(cover for cover in week["spare_cover"] if cover["cluster"] == "west")
    assert (west["held"], west["most_down"], west["needed"]) == (1, 2, None)
    assert west["week_cover"] == pytest.approx(1 - 3 / 168)


def test_a_log_that_stops_is_a_caution(week):
    (note,) = (note for note in week["notes"] if note["note"] == "log_coverage_differs")
    assert note["cluster"] == "east"
    assert "0% of its nodes' days this week and 17% last week" in note["message"]
    assert "records differ in what they cover" in week["summary"][0]
    assert "records differ" not in week["summary"][1]


def test_what_is_not_of_the_week_says_so(week):
    assert "## Actions\n\n*As of the newest records, 2026-03-10, not of the week.*" in week["text"]


def test_a_partial_week_is_marked(draft):
    found = draft("--week", "2026-03-10", "--cluster", "west")
    assert (found["week"], found["partial"]) == ("2026-W11", True)
    assert found["text"].startswith("# Reliability review, 2026-W11 (partial week)")
    assert "The records cover 2 of the week's 7 days." in found["text"]
    assert {figure["basis"] for figure in found["headline"]} == {"in_service"}
    assert "east" not in found["text"].replace("least", "")


def test_with_no_data_every_section_says_what_to_ingest(empty, tmp_path):
    files = [tmp_path / f"review.{ending}" for ending in ("md", "html", "xlsx")]
    run = cli("review", *(part for file in files for part in ("--output", file)), workspace=empty)
    assert run.exit_code == 0, run.stderr
    sections = files[0].read_text().split("\n## ")[1:]
    assert [s.split("\n")[0] for s in sections if "ingest" not in s.lower()] == ["Restated"]
    assert not (empty.root / "reviews").exists()


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        (["--week", "2025-W53"], "'2025-W53' is no ISO week"),
        (["--week", "last"], "'last' is no ISO week"),
        (["--week", "2026-W20"], "no records for 2026-W20; they cover 2026-W09 through 2026-W11"),
        (["--cluster", "eats"], "There is no cluster eats"),
        (["--output", "review.pdf"], "ends in .html, .md or .xlsx"),
    ],
)
def test_wrong_usage_is_a_sentence_and_changes_nothing(first, options, sentence):
    before = snapshot(first.root)
    run = cli("review", *options, workspace=first)
    assert (run.exit_code, sentence in run.stderr) == (2, True), run.stderr
    assert snapshot(first.root) == before


def test_weeks_are_iso_weeks_across_the_new_year():
    assert str(Week.parse("2027-01-03")) == "2026-W53"
    assert Week.parse("2026-w1").monday == date(2025, 12, 29)
    with pytest.raises(UsageError):
        Week.parse("9999-W52")


@pytest.mark.parametrize(
    ("first_day", "after", "today", "chosen"),
    [
        ("2026-01-01", "2026-03-09", "2026-03-09", "2026-W10"),
        ("2026-01-01", "2026-03-10", "2026-03-09", "2026-W10"),
        ("2026-01-01", "2026-03-09", "2026-03-08", "2026-W09"),
        ("2026-01-01", "2026-03-08", "2026-09-01", "2026-W09"),
        ("2026-03-03", "2026-03-05", "2026-09-01", "2026-W10"),
    ],
)
def test_the_default_week_has_ended_by_the_records_and_by_the_clock(
    first_day, after, today, chosen
):
    window = Window("east", date.fromisoformat(first_day), date.fromisoformat(after))
    assert str(choose_week([window], None, date.fromisoformat(today))) == chosen
