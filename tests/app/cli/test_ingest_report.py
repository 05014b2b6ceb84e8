from tests.support import cli, write


def ingested(folder, workspace, *flags):
    return cli("ingest", folder, "--no-build", *flags, workspace=workspace)


def test_a_few_files_get_a_line_each(workspace, tmp_path):
    rows = "".join(f"n{n},8\n" for n in range(20))
    write(tmp_path / "in/a.csv", f"node,gpus\n{rows}")
    write(tmp_path / "in/b.csv", f"node,gpus\n{rows}x,-1")
    write(tmp_path / "in/c.csv", "node,gpus\nx,-1")
    run = ingested(tmp_path / "in", workspace)
    *_, first, second, _, summary = run.stdout.splitlines()
    assert ("a.csv" in first, "b.csv" in second) == (True, True)
    assert summary == f"3 files: 2 ingested, 1 refused. The workspace is {workspace.root}."
    assert "The first is on line 22: gpus is negative (-1)." in run.stderr


def test_many_files_are_grouped_by_format_and_cause(workspace, tmp_path):
    folder = tmp_path / "in"
    for n in range(14):
        rows = "".join(f"n{n}-{row},{100 if row >= n - 1 else 8}\n" for row in range(n + 1))
        write(folder / f"odd{n:02}.csv", f"node,gpus\n{rows}")
        write(folder / f"bad{n:02}.csv", f"node,gpus\nn{n},-{n + 1}")
        write(folder / f"note{n:02}.txt", f"Call the vendor about tray {n}.")
    write(folder / "twice.csv", "node,gpus\na,4\na,8")
    run = ingested(folder, workspace)
    said = [line for line in run.stderr.splitlines() if not line.endswith("...")]
    assert [line.split(": ")[-2 if "Skipped" in line else 1] for line in said] == [
        f"Skipped {folder}/note00.txt, and likewise 13 more files",
        f"{folder}/odd00.csv, and likewise 13 more files",
        f"{folder}/bad00.csv, line 2, and likewise 13 more files",
        f"{folder}/twice.csv",
    ]
    *_, row, _, summary = run.stdout.splitlines()
    assert row.split() == ["inventory", "14", "105", "0", "ingested"]
    assert (run.exit_code, summary) == (
        1,
        f"43 files: 14 ingested, 14 skipped, 15 refused. The workspace is {workspace.root}. --json lists each file.",
    )
    again = ingested(folder, workspace, "--json").json
    assert sum(f["error"].startswith(f["file"]) for f in again if f["status"] == "refused") == 15
