"""The served dashboard in Chromium. One browser serves all, and each workspace has one server."""

import csv
import io
import re
import shutil
from contextlib import ExitStack
from functools import cache
from urllib.parse import parse_qsl, urlsplit

import pytest

from fleetgauge.app.dashboard.navigation import find_views
from fleetgauge.warehouse import Warehouse, Workspace
from tests.app.cli.test_real_trace import SHOWN
from tests.app.dashboard.site import MARKUP
from tests.support import cli, values
from tests.support.browser import chromium, new_page, serving, settled

TITLES = [view.title for view in find_views()]


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def served():
    with ExitStack() as servers:
        yield cache(lambda root: servers.enter_context(serving(Workspace(root))))


@pytest.fixture
def visit(browser, served):
    """Opens a workspace's dashboard, and checks at the end that nothing came from elsewhere."""
    page, fetched = new_page(browser, timezone_id="Pacific/Auckland")
    origins = ["data:", "blob:"]

    def opened(workspace, path=""):
        printed = served(workspace.root)
        page.request.get(printed)
        origins.append(printed.partition("/?")[0])
        page.goto(f"{origins[-1]}/{path}")
        return page

    yield opened
    page.close()
    assert [address for address in fetched if not address.startswith(tuple(origins))] == []


def turn_to(page, title):
    page.get_by_test_id("stSidebar").get_by_role("link", name=title, exact=True).click()
    return shown(page, title)


def shown(page, title):
    main = settled(page, title)
    assert main.locator("[data-testid=stException]").all_inner_texts() == []
    return main.inner_text().replace("\u2060", "")


def every_page(page):
    """Each page's text, by its title. The only red message that may appear is a rollout's verdict."""
    texts = {}
    for title in TITLES:
        texts[title] = turn_to(page, title) if texts else shown(page, title)
        errors = page.get_by_test_id("stAlertContentError").all_inner_texts()
        verdicts = ("Roll back", "Finished, and should be rolled back", "Withdrawn", "Superseded")
        assert [error for error in errors if not error.startswith(verdicts)] == [], title
        assert page.locator("img[src*='a.png'], i:text-is('x'), a[href*=example]").count() == 0
        tables = page.get_by_test_id("stDataFrame").count()
        assert page.get_by_test_id("stDownloadButton").count() >= tables, title
        assert page.get_by_label("Download as CSV").count() == 0, title
    return texts


def query(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def choose(page, label, option):
    page.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option, exact=True).click()


def click_mark(page, label):
    page.locator(f"[data-testid=stVegaLiteChart] path[aria-label*='{label}']").last.click(
        force=True
    )


def click_row(page, row=0):
    grid = page.get_by_test_id("stDataFrame").first.locator(".dvn-scroller")
    grid.click(position={"x": 120, "y": 52 + 35 * row}, delay=60)


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").first.click()
    text = download.value.path().read_text("utf-8-sig")
    return download.value.suggested_filename, list(csv.DictReader(io.StringIO(text)))


def test_every_page_of_the_demo_says_simulated(visit, demo):
    texts = every_page(visit(demo))
    assert [title for title, text in texts.items() if "Simulated data" not in text] == []
    questions = re.findall(r"^(.*\?)$", texts["Overview"], re.MULTILINE)[:4]
    assert questions == ["How are we doing?", "What changed?", "Why?", "What do we do?"]


def test_every_page_of_the_real_trace(visit, trace):
    texts = every_page(visit(trace))
    assert [text for text in SHOWN if text not in texts["Overview"]] == []
    assert "582 interruptions" in texts["Interruptions"]
    assert "400 nodes" in texts["Fleet map"]
    assert [title for title, text in texts.items() if "Simulated" in text] == []


def test_every_empty_page_says_what_to_ingest_until_a_build_shows_up(visit, empty, site, tmp_path):
    workspace = Workspace(shutil.copytree(empty.root, tmp_path / "workspace"))
    page = visit(workspace)
    assert [t for t, text in every_page(page).items() if "ingest" not in text.lower()] == []
    turn_to(page, "Interruptions")
    but_the_build = shutil.ignore_patterns("warehouse.duckdb")
    shutil.copytree(site.workspace.root, workspace.root, ignore=but_the_build, dirs_exist_ok=True)
    shutil.copy(site.workspace.database_file, tmp_path / "new").replace(workspace.database_file)
    page.get_by_text("6 interruptions.").wait_for()


def test_filters_hold_across_pages_and_agree_with_the_command(visit, demo):
    page = visit(demo, "?from=2026-02-02&to=2026-02-09")
    shown(page, "Overview")
    choose(page, "Platform", "h100-nvl8")
    options = ("--from", "2026-02-02", "--to", "2026-02-09", "--platform", "h100-nvl8")
    expected = cli("status", "--json", *options, workspace=demo).json
    page.get_by_text(f"{expected['mtbi_gpu_hours']:,.0f}", exact=True).wait_for()
    shown(page, "Overview")
    assert f"{expected['interruptions']} interruptions." in turn_to(page, "Interruptions")
    assert query(page) == {"from": "2026-02-02", "to": "2026-02-09", "platform": "h100-nvl8"}
    name, rows = downloaded(page)
    assert (name, len(rows)) == ("simulated-interruptions.csv", expected["interruptions"])


def test_from_a_chart_to_the_log_lines_and_back(visit, demo):
    with Warehouse.open(demo.root) as warehouse:
        listed = "select interruption_id from fct_interruptions where failure_class = 'hbm'"
        ids = values(warehouse, f"{listed} order by occurred_at desc, 1")
        page = visit(demo)
        shown(page, "Overview")
        click_mark(page, "Class: hbm")
        assert f"{len(ids)} interruptions." in shown(page, "Interruptions")
        click_row(page, 1)
        page.get_by_text("Correct this attribution").wait_for()
        shown(page, "Interruptions")
        assert query(page) == {"class": "hbm", "id": ids[1][0]}
        click_row(page)
        page.get_by_text("Back to the timeline").wait_for()
        place = query(page)
        ((path,),) = values(
            warehouse, "select path from dim_sources where source_id = ?", place["source"]
        )
    page.go_back()
    page.get_by_text("Correct this attribution").wait_for()
    page.go_forward()
    page.reload()
    page.get_by_text("Later record").wait_for()
    text = shown(page, "Interruptions")
    assert path in text
    assert re.search(rf"^> +{place['line']}  \S", text, re.MULTILINE)


def test_a_planner_slider_moves_the_plan(visit, trace):
    page = visit(trace, "spares")
    shown(page, "Spares")
    page.get_by_text("Spare nodes for this fleet").click()
    for target in (0.99, 0.98):
        answer = cli("spares", "plan", "--fleet", "--target", target, workspace=trace).stdout
        page.get_by_text(answer.splitlines()[0]).wait_for()
        page.get_by_role("slider").press("ArrowLeft")


def test_markup_stays_text_on_pages_in_downloads_and_in_a_query(visit, site):
    page = visit(site.workspace)
    assert MARKUP in every_page(page)["Overview"]
    turn_to(page, "SQL")
    page.get_by_role("textbox", name="Query").fill(
        "select job_name, -gpus as n from fct_job_attempts where job_id = '1'"
    )
    page.get_by_role("button", name="Run", exact=True).click()
    page.get_by_text("1 row", exact=True).wait_for()
    shown(page, "SQL")
    assert downloaded(page)[1] == [{"job_name": f"'{MARKUP}", "n": "-16"}]

    turn_to(page, "Interruptions")
    assert [row["Cause"] for row in downloaded(page)[1] if row["Job"] == "1"] == [f"'{MARKUP}"]
    click_mark(page, "Class: hbm")
    page.get_by_text("1 interruption.").wait_for()
    shown(page, "Interruptions")
    assert query(page) == {"class": "hbm", "from": "2026-03-01", "to": "2026-03-02"}
    click_row(page)
    page.get_by_text("Correct this attribution").wait_for()
    assert f"Cause: {MARKUP}" in shown(page, "Interruptions")


def test_the_map_leads_from_a_run_of_racks_to_a_node(visit, site):
    page = visit(site.workspace, "fleet_map")
    for name, then in [
        ("r1000 to r1002", "3 nodes in 3 racks"),
        ("r1000;", "1 node in 1 rack"),
        ("w1000;", "Node w1000 has 1 interruption"),
    ]:
        shown(page, "Fleet map")
        click_mark(page, f"Name: {name}")
        page.get_by_text(then).wait_for()
    assert query(page) == {"in": "wide", "building": "south", "rack": "r1000", "node": "w1000"}


def test_the_token_leaves_the_address_and_nothing_is_served_without_it(browser, served, site):
    printed = served(site.workspace.root)
    origin, token = printed.split("/?token=")
    page, _ = new_page(browser)
    for path in ("", "sql", "media/a.csv", "_stcore/metrics", "?token=wrong"):
        assert page.request.get(f"{origin}/{path}").status == 403
    socket_opens = """url => new Promise(done => Object.assign(
        new WebSocket(url), {onopen: () => done(true), onerror: () => done(false)}))"""
    stream = f"{origin.replace('http', 'ws')}/_stcore/stream"
    page.goto(origin)
    assert not page.evaluate(socket_opens, stream)
    page.goto(f"{origin}/sql?days=7&token={token}")
    settled(page, "SQL")
    assert page.url == f"{origin}/sql?days=7"
    assert page.evaluate(socket_opens, stream)
    page.close()
