"""A tar or zip archive reads as the folder that it holds."""

import gzip
import io
import tarfile
import zipfile
from datetime import datetime

import pytest
import zstandard

from fleetgauge.ingest import ReadOptions, ingest, limits
from tests.ingest.plain.test_plain_tables import workbook
from tests.support import raw_rows, refusal, take

INVENTORY = b"node,gpus\na,8\n"
MADE_AT = datetime(2026, 3, 2, 10)


def tar(members, mode="w"):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode=mode) as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.mtime = int((MADE_AT - datetime(1970, 1, 1)).total_seconds())
            if isinstance(content, str):
                info.type, info.linkname = tarfile.SYMTYPE, content
                archive.addfile(info)
            else:
                info.size = len(content)
                archive.addfile(info, io.BytesIO(content))
    return file.getvalue()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(
                zipfile.ZipInfo(name, MADE_AT.timetuple()[:6]), content, zipfile.ZIP_DEFLATED
            )
    return file.getvalue()


def saved(path, content):
    path.write_bytes(content)
    return path


@pytest.mark.parametrize(
    "pack",
    [
        tar,
        lambda m: tar(m, "w:gz"),
        lambda m: tar(m, "w:xz"),
        lambda m: zstandard.compress(tar(m)),
        zipped,
    ],
    ids=["tar", "tar.gz", "tar.xz", "tar.zst", "zip"],
)
def test_members_are_read_as_a_folders_files(workspace, tmp_path, pack):
    members = {
        "./site/inventory.csv.gz": gzip.compress(INVENTORY),
        "site/inner.zip": zipped({"book.xlsx": workbook([["node", "gpus"], ["b", 4]])}),
        "site/uname.txt": b"Linux",
        "site/._inventory.csv": b"\0\5",
    }
    bundle = saved(tmp_path / "bundle", pack(members))
    assert [(o.file.removeprefix(str(bundle)), o.status) for o in ingest(workspace, [bundle])] == [
        ("/site/inner.zip/book.xlsx", "ingested"),
        ("/site/inventory.csv.gz", "ingested"),
        ("/site/uname.txt", "skipped"),
    ]
    assert {(source.path, source.modified_at) for source in workspace.sources()} == {
        (f"{bundle}/site/inner.zip/book.xlsx", MADE_AT),
        (f"{bundle}/site/inventory.csv.gz", MADE_AT),
    }
    assert take(workspace, saved(tmp_path / "loose.csv", INVENTORY)).status == "unchanged"


def test_the_node_may_be_the_archives_name(workspace, tmp_path):
    bundle = saved(
        tmp_path / "gpu07.tar", tar({"faults.csv": b"start,end\n2026-03-01,2026-03-02\n"})
    )
    ingest(workspace, [bundle], ReadOptions(node="{parent}"))
    assert [row["node"] for row in raw_rows(workspace, "faults")] == ["gpu07"]


def test_no_member_leads_out_of_the_archive(workspace, tmp_path):
    outside = saved(tmp_path / "outside.csv", b"node,gpus\nsecret,8\n")
    members = {
        "link.csv": str(outside),
        str(outside): INVENTORY,
        f"{'../' * 20}{outside}2": INVENTORY,
    }
    take(workspace, saved(tmp_path / "b.tar", tar(members)))
    assert [row["node"] for row in raw_rows(workspace, "inventory")] == ["a"]
    assert [path.read_bytes() for path in tmp_path.glob("outside*")] == [b"node,gpus\nsecret,8\n"]


TWO = {"a.csv": INVENTORY, "b.csv": INVENTORY + b"b,8\n" * 500}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (tar(TWO)[:2000], "can't be unpacked"),
        (tar(TWO)[:1024], "cut short"),
        (tar(TWO)[:1030] + b"?" + tar(TWO)[1031:], "header is damaged"),
        (tar(TWO, "w:gz")[:-4], "can't be decompressed"),
        (zipped(TWO)[:40] + b"???" + zipped(TWO)[43:], "can't be unpacked"),
        (zipped(TWO)[:-30], "damaged workbook or zip"),
        (tar({"a": INVENTORY, "a/b": INVENTORY}), "can't be unpacked"),
        (tar({"link": "a"}), "holds no file"),
        (tar({"a": tar({"b": tar({"c": tar(TWO)})})}, "w:gz"), "nested in it over 3 deep"),
        (tar({f"{n}.csv": INVENTORY for n in range(11)}), "over 10 members"),
        (zipped({"a.csv": b"\n" * 3_000_000}), "expands to over 500 times"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_or_oversized_archive_is_refused_whole(
    workspace, tmp_path, monkeypatch, content, expected
):
    monkeypatch.setattr(limits, "ARCHIVE_MEMBERS", 10)
    monkeypatch.setattr(limits, "EXPANSION_FLOOR_BYTES", limits.MIB)
    assert expected in refusal(workspace, saved(tmp_path / "bundle", content))
    assert not workspace.root.exists()
