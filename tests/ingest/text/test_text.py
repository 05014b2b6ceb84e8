"""Bytes become text by one rule, and a stored file keeps its identity."""

import hashlib

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from fleetgauge.ingest import ReadOptions
from fleetgauge.ingest.text import compression
from fleetgauge.ingest.text.decoding import Text
from fleetgauge.warehouse import DataError, UsageError
from fleetgauge.warehouse.files.edited_text import read_edited_text
from fleetgauge.warehouse.files.text_encoding import AS_SAVED, UNICODE
from tests.support import raw_rows, refusal, take

TABLE = "node,started_at,ended_at,description\n"
ROW = "gpu01,2026-03-01T10:00Z,2026-03-01T11:00Z,"


def saved(tmp_path, words, encoding, plain_rows=0):
    path = tmp_path / "faults.csv"
    path.write_bytes(
        (TABLE + f"{ROW}fan failed\n" * plain_rows + f"{ROW}{words}\n").encode(encoding)
    )
    return path


def last_description(workspace):
    return raw_rows(workspace, "faults")[-1]["description"]


@pytest.mark.parametrize(("words", "encoding"), [("显卡故障", "gbk"), ("Ошибка памяти", "cp1251")])
def test_another_encoding_is_refused_until_it_is_named(workspace, tmp_path, words, encoding):
    path = saved(tmp_path, words, encoding)
    assert "line 2: it is not in UTF-8 or UTF-16, and does not look" in refusal(workspace, path)
    assert "line 2: it is not in utf-8" in refusal(workspace, path, encoding="utf-8")
    assert take(workspace, path, encoding=encoding).warnings == ()
    assert last_description(workspace) == words


def test_a_guess_of_windows_1252_is_shown_and_can_be_corrected(workspace, tmp_path):
    path = saved(tmp_path, "błąd", "cp1250")
    assert "gives 'b³¹d' on line 2" in take(workspace, path).warnings[0]
    assert take(workspace, path, encoding="cp1250").status == "replaced"
    assert [row["description"] for row in raw_rows(workspace, "faults")] == ["błąd"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(workspace, tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(compression, "_CHUNK_BYTES", 1000)
    take(workspace, saved(tmp_path, "Lüfter", encoding, plain_rows=100))
    assert last_description(workspace) == "Lüfter"


def test_a_character_that_a_chunk_cuts_does_not_change_the_encoding():
    whole = ("é" + "x" * 70_000 + "é").encode()
    assert b"".join(Text([whole[:-1], whole[-1:]], None, AS_SAVED)) == whole


def test_a_stray_byte_in_a_log_garbles_nothing_else():
    text = Text(["Lüfter\r\n".encode() + b"caf\xe9\n"], None, UNICODE)
    assert b"".join(text).decode() == "Lüfter\ncaf\ufffd\n"


@pytest.mark.parametrize(
    ("content", "stored_as"),
    [
        ("Lüfter €\r\n".encode("cp1252"), "Lüfter €\n"),
        ("Lüfter\r\n".encode("utf-16"), "Lüfter\n"),
        ("Lüfter\r\n".encode("utf-8-sig"), "Lüfter\n"),
        ("Lüfter ".encode() + b"caf\xe9 \x81\0\0\n\xe2\x82", "Lüfter café \ufffd\nâ\u201a"),
        ("显卡\n".encode("gbk"), "Ï\u053f¨\n"),
    ],
)
@pytest.mark.parametrize("among", [AS_SAVED, UNICODE])
def test_the_hash_is_the_one_that_released_workspaces_hold(content, stored_as, among):
    text = Text([content], None, among)
    list(text)
    assert text.digest.hexdigest() == hashlib.sha256(stored_as.encode()).hexdigest()


@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), max_size=30))
@example("a→b")
def test_utf_8_is_never_taken_for_anything_else(words):
    content = f"{ROW}{words}\n".encode()
    assert b"".join(Text([content], None, AS_SAVED)) == content


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_that_people_edit_follow_the_same_rule(tmp_path, encoding):
    assert read_edited_text(saved(tmp_path, "Lüfter", encoding)) == f"{TABLE}{ROW}Lüfter\n"
    with pytest.raises(DataError, match="save it as UTF-8"):
        read_edited_text(saved(tmp_path, "显卡故障", "gbk"))


@pytest.mark.parametrize("name", ["klingon", "rot13", ""])
def test_an_unknown_encoding_is_a_usage_error(name):
    with pytest.raises(UsageError, match="--encoding"):
        ReadOptions(encoding=name)
