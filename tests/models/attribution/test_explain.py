import pytest

from tests.support import cli, values


def explain(warehouse, *arguments):
    return cli("explain", *arguments, workspace=warehouse.workspace)


def test_an_interruption_is_told_in_order_with_its_lines(attributed):
    [(its_id,)] = values(
        attributed, "select interruption_id from fct_interruptions where job_id = 'rollback'"
    )
    text = explain(attributed, its_id.upper()).stdout
    assert text.startswith(
        "Job rollback rolled back in place at 2026-03-01 10:32:00 UTC: hbm on rollback, owner vendor."
    )
    assert "Time to recover      3 min" in text
    assert explain(attributed, its_id, "--to", "2026-01-02").stdout == text
    timeline = explain(attributed, its_id, "--json").json["timeline"]
    assert [(e["message"], e["path"].rpartition("/")[2], e["line"]) for e in timeline] == [
        ("Xid 48", "faults.csv", 2),
        ("the last step logged was 20", "events.csv", 21),
        ("restore of step 10", "events.csv", 22),
    ]


def test_a_job_that_broke_itself_shows_its_own_error(attributed):
    text = explain(attributed, "bug", "--kind", "job").stdout
    assert text.startswith("Job bug has no interruption on record.")
    assert "Xid 13, an error of the application" in text


def test_a_node_shows_each_record_once(attributed):
    timeline = explain(attributed, "O1.example.org", "--json").json["timeline"]
    assert [e["message"] for e in timeline] == ["Not responding", "outage began", "back in service"]


def test_a_serial_shows_the_jobs_that_ran_on_it(attributed):
    timeline = explain(attributed, "2222", "--json").json["timeline"]
    assert [e["message"].split(",")[0] for e in timeline] == [
        "job across",
        "first seen here",
        "job since",
    ]


def test_an_incident_lists_its_jobs(attributed):
    [(incident,)] = values(
        attributed, "select incident_id from fct_interruptions where job_id = 'late'"
    )
    assert "has 2 interruptions: 2 storage." in explain(attributed, incident).stdout


def test_the_list_says_what_it_leaves_out(attributed):
    text = explain(attributed, "--cluster", "fs", "--limit", 1).stdout
    assert "2 earlier interruptions not shown" in text
    assert ("late" in text, "early" in text) == (True, False)
    assert explain(attributed, "--to", "2026-03-01", "--json").json["interruptions"] == []


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("twin", "the job twin of fs and the job twin of s"),
        ("leak", "the job leak of s and the node leak of s"),
        ("x' or 1=1 --", "is no interruption, incident, job, node or serial"),
    ],
)
def test_an_unknown_or_ambiguous_name_is_not_guessed_at(attributed, name, words):
    run = explain(attributed, name)
    assert (run.exit_code, words in run.errors[0]) == (2, True)


def test_a_causes_text_stays_text(attributed):
    assert "**<b>x</b>** :smile: [a](b) \\x1b[31m" in explain(attributed, "t1").stdout


def test_status_and_check_give_the_unattributed_share(attributed):
    status = cli("status", "--cluster", "s", workspace=attributed.workspace)
    assert "Unattributed: 1 of 8 (12.5%); 1 had no kernel log." in status.stdout
    assert "journalctl" in cli("check", workspace=attributed.workspace).stdout.split("With no")[1]
