import pytest

from fleetgauge.warehouse.errors import DataError
from fleetgauge.warehouse.workspace.catalogues import load_catalogues
from tests.support import write

HEADER = "kind,code,failure_class,kills_job,follow_on\n"


def test_what_a_row_leaves_out_takes_its_default(tmp_path):
    write(tmp_path / "xids.csv", HEADER + ",31,GPU,Yes\nsxid,7,,if_fatal,1\n")
    assert load_catalogues(tmp_path).xids == [
        ("xid", 31, "gpu", False, "true", False, None),
        ("sxid", 7, None, False, "if_fatal", True, None),
    ]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("nvrm,31,gpu,true", "xid or sxid"),
        ("xid,149.2,gpu,true", "whole number"),
        ("xid,31,gremlins,true", "no failure class"),
        ("xid,31,gpu,maybe", "if_fatal"),
        ("xid,79,gpu,", "if_fatal"),
        ("xid,31,gpu,true,often", "follow_on is 'often'"),
        ("xid,31,gpu,true\nxid,031,hbm,true", "listed twice"),
    ],
)
def test_a_bad_row_is_refused(tmp_path, rows, words):
    write(tmp_path / "xids.csv", HEADER + rows)
    with pytest.raises(DataError, match=words):
        load_catalogues(tmp_path)
