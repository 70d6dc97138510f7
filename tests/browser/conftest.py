import contextlib
import shutil

import pytest
from old_safari import NEWER_MEMBERS
from playwright.sync_api import expect, sync_playwright
from served import PATIENCE, Server
from support import example

QUIET = ["--disable-background-networking", "--disable-component-update"]
AS_OLD_SAFARI = "".join(f"delete {owner}.{name};" for owner, names in NEWER_MEMBERS.items() for name in names.split())


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("served") / "home"
    with contextlib.closing(Server(home, example("hexcrown"), example("pig"))) as running:
        yield running


@pytest.fixture(scope="module")
def browser_options():
    return []


@pytest.fixture(scope="module")
def browser_host():
    """The network that the browser starts in."""
    return contextlib.nullcontext()


@pytest.fixture(scope="module")
def browser(browser_options, browser_host):
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("Chromium is not on the path")
    expect.set_options(timeout=1000 * PATIENCE)
    with contextlib.ExitStack() as running:
        with browser_host:
            driver = running.enter_context(sync_playwright())
        yield driver.chromium.launch(executable_path=program, args=QUIET + browser_options)


@pytest.fixture
def visit(server, browser):
    """Opens a page in a browser of its own. A script's error, or a request to another place, fails the test."""
    contexts, faults = [], []

    def open_page(path="/", address=server.address, ready="h1", **options):
        usual = {"viewport": {"width": 1280, "height": 800}, "reduced_motion": "reduce", "locale": "en-GB"}
        contexts.append(context := browser.new_context(base_url=address, **usual | options))
        context.set_default_timeout(1000 * PATIENCE)
        context.add_init_script(AS_OLD_SAFARI)
        context.on("weberror", lambda fault: faults.append(fault.error.stack))
        context.on("request", lambda request: address in request.url or faults.append(request.url))
        (page := context.new_page()).goto(path)
        page.locator(ready).wait_for()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
