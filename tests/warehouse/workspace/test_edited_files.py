"""Settings, catalogues and overrides, as editors and spreadsheets save them."""

from datetime import date

import pytest

from fleetgauge.warehouse.errors import DataError
from fleetgauge.warehouse.workspace.catalogues import read_platforms
from fleetgauge.warehouse.workspace.overrides import Override, append_overrides, read_overrides
from fleetgauge.warehouse.workspace.settings import load_settings
from tests.support import write


def save_overrides(workspace, *days):
    workspace.create()
    head = "sep=;\nCorrections, 2026\nInterruption-ID;action;value;author;date;reason\n"
    write(workspace.overrides_file, head + "".join(f"a;exclude;;ops;{day};r\n" for day in days))


@pytest.mark.parametrize(
    "days",
    [("3/2/2026", "3/14/2026"), ("02/03/2026 9:00", "14/03/2026"), ("02.03.2026", "14-Mar-26")],
)
def test_dates_that_a_spreadsheet_respelled(workspace, days):
    save_overrides(workspace, *days)
    append_overrides(workspace, Override("b", "exclude", "", "ops", date(2026, 4, 5), "r"))
    assert {line: override.date for line, override in read_overrides(workspace).items()} == {
        4: date(2026, 3, 2),
        5: date(2026, 3, 14),
        6: date(2026, 4, 5),
    }


@pytest.mark.parametrize("days", [("3/2/2026",), ("14/3/2026", "3/14/2026"), ("",)])
def test_a_date_is_never_guessed(workspace, days):
    save_overrides(workspace, *days)
    with pytest.raises(DataError, match=r"line 4: date is .* yyyy-mm-dd"):
        read_overrides(workspace)


def test_a_catalogue_with_comments_and_decimal_commas(tmp_path):
    text = "platform;domain_gpus;tray_gpus;slice_gpus;racks_per_domain\n# ours\nx;8;8;8;0,25"
    (platform,) = read_platforms(write(tmp_path / "platforms.csv", text)).values()
    assert (platform.platform, platform.racks_per_domain) == ("x", 0.25)


def test_settings_pasted_from_a_page(tmp_path):
    path = write(tmp_path / "a.toml", "[targets]\rper_8k_per_day =\xa03\r")
    assert load_settings(path).targets.per_8k_per_day == 3


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('[[sources]]\nname="a"\npath="p"\n[[sources]]\nname="b"\npath=""', 4),
        ('[metrics]\nstandby = [{gpus = 9, of = 8}]\n[[sources]]\nname="a"\npath="p"', 2),
    ],
)
def test_a_wrong_item_of_a_list_is_found(tmp_path, text, line):
    with pytest.raises(DataError, match=f"line {line}:"):
        load_settings(write(tmp_path / "a.toml", text))
