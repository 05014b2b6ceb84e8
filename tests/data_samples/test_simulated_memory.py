import csv


def test_the_flags_last_read_are_those_of_the_truth(fleet):
    with (fleet.simulation.directory / "memory.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert min(int(row["value"]) for row in rows) == 0
    states = {"FAILURE": "return", "SRM": "return", "PENDING": "reset"}
    last_at = max(row["ts"] for row in rows)
    flagged = {
        (row["gpu"], states[flag])
        for row in rows
        if (flag := row["metric"].rpartition("_")[2]) in states
        and (row["ts"], row["value"]) == (last_at, "1")
    }
    truth = fleet.truth["memory"]
    assert (
        flagged == {(e["gpu"], e["state"]) for e in truth if e["state"] in states.values()} != set()
    )
