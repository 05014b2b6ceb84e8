"""Hostile sizes are refused with a sentence, in a process that may not grow past 1 GiB of heap."""

import gzip
import io
import json
import subprocess
import sys
import zipfile

import pytest
import zstandard

from fleetgauge.ingest import limits
from tests.support import ROOT

pytestmark = pytest.mark.slow

JOBS = "job_id,started_at,state,gpus,nodes\n"
ENTITIES = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))


def zip_bomb():
    file = io.BytesIO()
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/workbook.xml", "w") as member,
    ):
        for _ in range(513):
            member.write(bytes(limits.MIB))
    return file.getvalue()


BOMBS = {
    "hosts.csv": (lambda: JOBS + "1,2026-03-01,RUNNING,8,n[1-999999999999]", "holds over 262,144 hosts"),
    "product.csv": (lambda: JOBS + "1,2026-03-01,RUNNING,8," + "n[1-999]" * 8, "holds over 262,144 hosts"),
    "many_lists.csv": (lambda: JOBS + "".join(f"{n},2026-03-01,RUNNING,8,r{n}n[1-250000]\n" for n in range(500)), "over 100,000,000 names"),
    "entities.xml": (
        lambda: f'<?xml version="1.0" ?>\n<!DOCTYPE nvidia_smi_log [<!ENTITY e0 "lol">{ENTITIES}]>\n<nvidia_smi_log>&e11;</nvidia_smi_log>',
        "entit",
    ),
    "deep.json": (lambda: "[" * 1_000_000, "nested over 100 levels"),
    "just_too_deep.json": (lambda: '[{"node": ' + "[" * 100 + "]" * 100 + "}]", "nested over 100 levels"),
    "long_string.json.gz": (lambda: gzip.compress(b'[{"node": "') + gzip.compress(b"x" * limits.MIB) * 80, "over 64 MiB"),
    "long_line.csv.gz": (lambda: gzip.compress(b"node,gpus\na,8\n") + gzip.compress(b"x" * limits.MIB) * 9000, "line 3: the line is over the limit of 1 MiB"),
    "expands.csv.zst": (lambda: zstandard.compress(b"node,gpus\n") + zstandard.compress(b"\n" * 64 * limits.MIB) * 999, "expands to over 500 times"),
    "wide.csv": (lambda: "node,gpus," + ",".join(f"c{n}" for n in range(5000)) + "\na,8\n", "over 1,000 columns"),
    "sheet.xlsx": (zip_bomb, "unpacks to over 512 MiB"),
}  # fmt: skip

UNDER_A_CAP = """
import resource, sys
from fleetgauge.ingest import limits
from tests.support import cli
limits.FILES_AT_ONCE = 1  # The cap is for one file.
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
run = cli("ingest", *sys.argv[2:], "--json", "--node", "a", "--workspace", sys.argv[1])
print(run.stdout)
"""


@pytest.fixture(scope="module")
def errors(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bombs")
    for name, (make, _) in BOMBS.items():
        content = make()
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    endless = "import os\nos.write(1, b'node,gpus\\n')\nwhile True: os.write(1, b'x' * 65536)"
    with subprocess.Popen(
        [sys.executable, "-c", endless], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as writer:
        command = [
            sys.executable,
            "-c",
            UNDER_A_CAP,
            folder / "workspace",
            *(folder / name for name in BOMBS),
            "-",
        ]
        run = subprocess.run(
            command, stdin=writer.stdout, stdout=subprocess.PIPE, cwd=ROOT, check=True
        )
        writer.kill()
    assert not (folder / "workspace").exists()
    return {file["file"].split("/")[-1]: file["error"] for file in json.loads(run.stdout)}


@pytest.mark.parametrize("name", BOMBS)
def test_a_bomb_is_refused(errors, name):
    assert BOMBS[name][1] in errors[name].removeprefix(errors[name].split(name)[0] + name)


def test_a_line_that_never_ends_is_refused(errors):
    assert errors["standard input"].startswith("standard input, line 2: the line is over the limit")
