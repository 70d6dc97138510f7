"""The system's Firefox and WebKit, driven by WebDriver, since Playwright drives only its own builds of them."""

import contextlib
import os
import re
import shutil
import subprocess
import warnings

import pytest
from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver.common.by import By
from served import PATIENCE, eventually

# Firefox finds no name, and so reaches no service of its maker's. The rest keeps it from trying.
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.provider.mozilla.updateURL": "",
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "services.settings.server": "data:,",  # It counts only with MOZ_REMOTE_SETTINGS_DEVTOOLS.
    "toolkit.telemetry.enabled": False,
    "intl.accept_languages": "en-GB",
}
# WebKit's driver cannot run a script ahead of the page's. A fault before this one runs leaves the page unusable.
WATCH_ERRORS = """
    const note = (fault) => sessionStorage.faults = `${sessionStorage.faults ?? ""}${fault}\\n`;
    addEventListener("error", ({ message, target }) => note(message ?? `No ${target.src ?? target.href}`), true);
    addEventListener("unhandledrejection", ({ reason }) => note(reason));
    addEventListener("securitypolicyviolation", ({ blockedURI }) => note(`Blocked ${blockedURI}`));
"""
TAKE_ERRORS = "const { faults = '' } = sessionStorage; delete sessionStorage.faults; return faults"
NOT_YET = (
    exceptions.NoSuchElementException,
    exceptions.StaleElementReferenceException,
    exceptions.ElementNotInteractableException,
)


class Window:
    """Each way to find an element waits for it."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, address):
        self.driver.get(address)
        self.driver.execute_script(WATCH_ERRORS)

    def take_errors(self):
        return self.driver.execute_script(TAKE_ERRORS).splitlines()

    def resize(self, width, height):
        """To this size of the page itself."""
        extra = self.driver.execute_script("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        self.driver.set_window_size(width + extra[0], height + extra[1])
        eventually(lambda: self.driver.execute_script("return innerWidth") == width)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(one => one.textContent)"
        return self.driver.execute_script(script, selector)

    def shows(self, selector, text):
        eventually(lambda: any(text in one for one in self.texts(selector)), pause=0.1)

    def find(self, selector, by=By.CSS_SELECTOR, then=lambda element: None):
        def found():
            with contextlib.suppress(*NOT_YET):
                then(element := self.driver.find_element(by, selector))
                return element

        return eventually(found, pause=0.1)

    def click(self, selector, by=By.CSS_SELECTOR):
        self.find(selector, by, lambda element: element.click())

    def press(self, name):
        self.click(f'//button[not(@disabled or @aria-disabled="true")][.="{name}" or @aria-label="{name}"]', By.XPATH)

    def choose(self, option):
        self.click(f'//option[.="{option}"]', By.XPATH)

    def cell(self, name):
        return self.find(f'[role=gridcell][aria-label^="{name},"]')

    def pick(self, *names):
        for name in names:
            self.click(f'[role=gridcell][aria-label^="{name},"][aria-label$="can be picked"]')


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not on the path")


def _environment(folder):
    kept = {name: value for name, value in os.environ.items() if not re.match("XDG_|LC_|LANG|WAYLAND", name)}
    return kept | {"HOME": str(folder), "LANG": "C.UTF-8"}


@contextlib.contextmanager
def _window(kind, options, service):
    """The service names its driver, so Selenium looks for none to download."""
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # Selenium's, about its own call.
        driver = kind(options=options, service=service)
    with driver:
        driver.command_executor.client_config.timeout = PATIENCE
        yield Window(driver)


@contextlib.contextmanager
def firefox(folder):
    options, log = webdriver.FirefoxOptions(), folder / "driver.log"
    options.binary_location = _program("firefox-esr", "firefox")
    options.add_argument("--headless")
    options.preferences.update(FIREFOX_PREFERENCES)
    environment = _environment(folder) | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    service = webdriver.FirefoxService(_program("geckodriver"), log_output=str(log), env=environment)
    with _window(webdriver.Firefox, options, service) as window:
        yield window


@contextlib.contextmanager
def _virtual_screen():
    command = [_program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1300x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        try:
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()


@contextlib.contextmanager
def webkit(folder):
    """Its test browser has no updates or telemetry to turn off."""
    options, log, driver = webdriver.WebKitGTKOptions(), folder / "driver.log", _program("WebKitWebDriver")
    options.add_argument("--automation")
    with _virtual_screen() as display:
        environment = _environment(folder) | {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        service = webdriver.WebKitGTKService(driver, log_output=str(log), env=environment)
        with _window(webdriver.WebKitGTK, options, service) as window:
            yield window
