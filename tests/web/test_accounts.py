"""Other accounts on the same computer."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from served import Client, Server, eventually
from support import UNDER_WINE
from websockets.exceptions import InvalidStatus

from sparring.cli import hosting
from sparring.web import accounts, serving

OTHER_USER = 54321
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it is Linux's way")


@contextlib.contextmanager
def connection(listening, dialled):
    """The client's socket, and the two ends as the server sees them."""
    family = socket.AF_INET6 if ":" in listening else socket.AF_INET
    with contextlib.ExitStack() as stack:
        try:
            listener = stack.enter_context(socket.create_server((listening, 0), family=family))
            client = stack.enter_context(socket.create_connection((dialled, listener.getsockname()[1])))
        except OSError:
            pytest.skip("there is no IPv6, or as on Windows it does not reach IPv4")
        accepted = stack.enter_context(listener.accept()[0])
        client.sendall(b"?")  # Wine knows a socket's process only once it has been used.
        accepted.recv(1)
        yield client, accepted.getpeername()[:2], accepted.getsockname()[:2]


@pytest.mark.parametrize("is_own", [accounts.is_own, accounts._in_own_process])
@pytest.mark.parametrize("hosts", [("127.0.0.1", "127.0.0.1"), ("::1", "::1"), ("127.0.0.1", "::ffff:127.0.0.1")])
def test_a_socket_is_ours_only_while_we_hold_it(is_own, hosts):
    if UNDER_WINE and hosts[0] == "::1":
        pytest.skip("Wine names no process for a socket of IPv6")
    with connection(*hosts) as (held, client, server):
        assert is_own(client, server)
        assert not is_own(client, (server[0], 1))
        held.close()
        assert not is_own(client, server)


@on_linux
def test_a_socket_is_not_another_users():
    with connection("127.0.0.1", "127.0.0.1") as (_, client, server):
        assert not accounts._in_socket_table(client, server, os.geteuid() + 1)


def test_a_process_that_hides_its_sockets_is_not_ours(monkeypatch):
    def deny(*_):
        raise psutil.AccessDenied

    monkeypatch.setattr(psutil.Process, "net_connections", deny)
    with connection("127.0.0.1", "127.0.0.1") as (_, client, server):
        assert not accounts._in_own_process(client, server)


@pytest.fixture
def to_a_stranger(monkeypatch):
    """Opens an app, in this process, that takes every connection for another account's."""
    monkeypatch.setattr(accounts, "is_own", lambda *_: False)
    with contextlib.ExitStack() as stack:
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())

        def open_app(**options):
            app = stack.enter_context(hosting.opened("127.0.0.1", 0, **options))
            stack.enter_context(serving.alongside(*app))
            return app, Client(app.site.address, None)

        yield open_app


def test_another_account_needs_the_links_secret(to_a_stranger):
    app, stranger = to_a_stranger()
    with stranger.http:
        assert stranger.http.get(app.site.address).status_code == 401
        assert "Open the link" in stranger.refusal("POST", "/tables", game="sticks", seats=["human", "human"])[1]
        with pytest.raises(InvalidStatus), stranger.events("/jobs"):
            pass
        pupils = app.site.history.document("secrets", "classroom").content["pupils"]
        assert stranger.refusal("GET", f"/status?key={pupils}")[0] == 401
        assert stranger.http.get(app.links("").own).status_code == 303
        assert stranger.get("/status")["teacher"]
        with stranger.events("/jobs") as news:
            assert news()["jobs"] == []


@pytest.mark.parametrize("classroom", [False, True])
def test_a_ticket_is_of_no_use_to_another_account(to_a_stranger, classroom):
    app, stranger = to_a_stranger(classroom=classroom)
    with stranger.http:
        status, text = stranger.refusal("GET", f"/status?key={app.site.keys.new_ticket()}")
    assert (status, "Open the link" in text) == (401, True)


def test_the_owner_needs_no_secret_and_keeps_none_in_a_cookie(server, me):
    assert me.http.get(server.links["link"]).headers["location"] == "/"
    assert (me.get("/status")["teacher"], me.get("/status")["class_link"]) == (True, None)
    assert server.key("link") not in me.http.cookies.values()


@on_linux
def test_the_browsers_command_line_has_a_ticket_that_works_once(home, monkeypatch):
    (browser := Path("browser").absolute()).write_text('#!/bin/sh\necho "$1" > part && mv part opened\n')
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))
    with contextlib.closing(Server(home, "--classroom", browser=True)) as server:
        eventually(Path("opened").exists)
        link, first, second = Path("opened").read_text().strip(), server.visitor(), server.visitor()
        assert server.key("link") not in link
        assert [one.http.get(link).status_code for one in (first, second)] == [303, 401]
        assert first.get("/status")["teacher"]


@pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() or not shutil.which("curl"), reason="only root can start another's curl"
)
def test_a_real_other_account_is_refused_and_cannot_read_the_secret(server):
    def status(path, *words, user):
        command = ["curl", "-q", "-s", "--noproxy", "*", "-o", os.devnull, "-w", "%{http_code}", *words]
        return subprocess.check_output([*command, server.address + path], user=user, cwd="/", text=True)

    nonce = "A" * 22 + "=="
    headers = (
        "Connection: Upgrade",
        "Upgrade: websocket",
        "Sec-WebSocket-Version: 13",
        f"Sec-WebSocket-Key: {nonce}",
    )
    assert status("/api/v1/tables", user=0) == "200"
    assert status("/api/v1/tables", user=OTHER_USER) == "401"
    assert status("/api/v1/jobs/events", *(f"-H{header}" for header in headers), user=OTHER_USER) == "403"
    assert status("/api/v1/tables", f"-HAuthorization: Bearer {server.key('link')}", user=OTHER_USER) == "200"
    assert not (server.home / "history.sqlite").stat().st_mode & 0o077
