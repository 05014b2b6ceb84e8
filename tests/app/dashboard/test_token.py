"""The token, and the gate that asks for it. The browser tests have the served dashboard."""

import asyncio
import socket
import stat
from pathlib import Path
from urllib.request import url2pathname

import pytest
from starlette.datastructures import Headers

from fleetgauge.app.dashboard import browser
from fleetgauge.app.serving.token_gate import TokenGate
from fleetgauge.app.serving.tokens import TOKEN_VARIABLE, token_file, token_for
from fleetgauge.app.serving.visitors import VISITOR_HEADER, Visitor
from fleetgauge.warehouse import Workspace
from tests.support import cli, snapshot

TOKEN = "t" * 48
FROM_PROXY = ("authorization", f"Bearer {TOKEN}")


def gate(port=8501, **proxy):
    async def inside(scope, receive, send):
        await send({"visitor": Visitor.from_header(Headers(scope=scope)[VISITOR_HEADER])})

    return TokenGate(inside, TOKEN, port, **proxy)


def ask(gate, *headers, query="", path="/", kind="http"):
    """The first message of the answer."""
    sent = []

    async def send(message):
        sent.append(message)

    raw = [(name.encode(), value.encode()) for name, value in [("host", "here:8501"), *headers]]
    scope = {"type": kind, "scheme": "http", "path": path, "query_string": query.encode()}
    asyncio.run(gate(scope | {"headers": raw}, None, send))
    return sent[0]


def cookie_of(gate):
    given = Headers(raw=ask(gate, query=f"token={TOKEN}")["headers"])["set-cookie"]
    assert "HttpOnly" in given
    assert TOKEN not in given
    return "cookie", given.partition(";")[0]


@pytest.mark.parametrize("given", ["", "t", TOKEN + "t", "é"])
def test_a_wrong_token_opens_nothing(given):
    assert ask(gate(), query=f"token={given}")["status"] == 403
    assert ask(gate(), ("authorization", f"Bearer {given}"))["status"] == 403
    refused = ask(gate(), ("authorization", f"Bearer {given}"), kind="websocket")
    assert refused["type"] == "websocket.close"


def test_the_address_loses_the_token_and_keeps_the_view():
    answer = ask(gate(), path="//a/b", query=f"cluster=a+%26+b&token={TOKEN}&days=7")
    assert Headers(raw=answer["headers"])["location"] == "/a/b?cluster=a+%26+b&days=7"


def test_a_cookie_opens_one_run_of_one_server_to_its_own_pages():
    first = gate()
    cookie = cookie_of(first)
    own_page = ask(first, cookie, ("origin", "http://here:8501"), kind="websocket")
    assert own_page == {"visitor": Visitor(names_self=True)}
    assert "visitor" not in ask(first, cookie, ("origin", "http://here:9000"), kind="websocket")
    assert ask(gate(), cookie)["status"] == 403
    assert cookie[1].partition("=")[0] not in cookie_of(gate(8502))[1]


def test_only_the_proxy_names_the_author():
    told, named = gate(user_header="X-User"), ("x-user", "Zoë")
    assert ask(told, FROM_PROXY, named)["visitor"] == Visitor("Zoë")
    assert ask(told, named)["status"] == 403
    nobody = {"visitor": Visitor()}
    assert ask(told, FROM_PROXY) == nobody
    assert ask(told, FROM_PROXY, named, ("x-user", "other")) == nobody
    assert ask(told, cookie_of(told), named) == nobody
    assert ask(gate(), FROM_PROXY, named) == nobody
    assert ask(told, FROM_PROXY, *[(VISITOR_HEADER, Visitor("ops").as_header())] * 2) == nobody
    public = gate(public_host="gpu.example.org")
    assert ask(public, cookie_of(public)) == nobody


@pytest.fixture
def made(workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    workspace.create()
    return workspace


def test_it_is_private_lasting_and_not_in_the_workspace(made, tmp_path):
    before = snapshot(made.root)
    first, second = (cli("dashboard", "--print-token", workspace=made).stdout for _ in range(2))
    assert first == second == token_file(made).read_text()
    assert stat.S_IMODE(token_file(made).stat().st_mode) == 0o600
    assert snapshot(made.root) == before
    assert token_for(Workspace(tmp_path / "another")) != first.strip()


def test_one_that_is_exposed_or_short_is_refused(made, monkeypatch):
    token_for(made)
    token_file(made).chmod(0o644)
    assert "open to other accounts" in cli("dashboard", "--print-token", workspace=made).stderr
    monkeypatch.setenv(TOKEN_VARIABLE, "secret")
    assert "32 to 256" in cli("dashboard", "--print-token", workspace=made).stderr
    monkeypatch.setenv(TOKEN_VARIABLE, TOKEN)
    assert token_for(made) == TOKEN


def test_it_is_on_no_command_line(made, monkeypatch):
    token, commands = token_for(made), []
    monkeypatch.setattr("os.execve", lambda _, command, environment: commands.extend(command))
    assert f"/?token={token} " in cli("dashboard", workspace=made).stderr

    def open_in_browser(address):
        commands.append(address)
        page = Path(url2pathname(address.removeprefix("file://")))
        assert (token in page.read_text(), stat.S_IMODE(page.stat().st_mode)) == (True, 0o600)

    monkeypatch.setattr("webbrowser.open", open_in_browser)
    monkeypatch.setattr(browser, "_BROWSER_STARTS_WITHIN_S", 0)
    with socket.create_server(("127.0.0.1", 0)) as listening:
        browser._open(*listening.getsockname(), token)
    assert commands[-1].startswith("file://")
    assert token not in " ".join(commands)
