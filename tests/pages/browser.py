"""A headless Chromium or Firefox, which opens pages and lists their faults."""

import base64
import io
import os
import shutil
from pathlib import Path

from pypdf import PdfReader
from selenium import webdriver
from selenium.webdriver.common.print_page_options import PrintOptions

# Each view's width in pixels. In print, that is an A4 sheet less its margins.
WIDTHS = {"desktop": 1280, "phone": 390, "print": 700}
PAPERS = {"A4": PrintOptions.A4, "Letter": PrintOptions.LETTER}
_SCRIPTS = {path.stem: path.read_text() for path in Path(__file__).parent.glob("*.js")}


def _program(name):
    # Given no path, Selenium would download a browser or a driver.
    if not (path := shutil.which(name)):
        raise FileNotFoundError(
            f"{name} is not on PATH. Install it, or leave its browser out, as in: "
            "make test-pages ARGS=\"-k 'not firefox'\""
        )
    return path


def _chromium():
    options = webdriver.ChromeOptions()
    options.binary_location, options.enable_bidi = _program("chromium"), True
    for flag in (
        "--headless",
        "--hide-scrollbars",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ):
        options.add_argument(flag)
    if os.geteuid() == 0:
        # Chromium does not start as root with its sandbox.
        options.add_argument("--no-sandbox")
    return webdriver.Chrome(options, webdriver.ChromeService(_program("chromedriver")))


def _firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = _program("firefox"), True
    options.add_argument("--headless")
    # The driver turns off updates and telemetry itself.
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.captive-portal-service.enabled", False)
    options.set_preference("network.connectivity-service.enabled", False)
    return webdriver.Firefox(options, webdriver.FirefoxService(_program("geckodriver")))


DRIVERS = {"chromium": _chromium, "firefox": _firefox}


class Browser:
    def __init__(self, name):
        self.driver = DRIVERS[name]()
        # Firefox cannot lay out a window as for print. It can still print to PDF.
        self.emulates_print = name == "chromium"
        self.views = [view for view in WIDTHS if view != "print" or self.emulates_print]

    def open(self, address, view="desktop"):
        # Opening a page ends the emulation of print, so the view is set afterwards.
        self.driver.get(address)
        self.show(view)

    def show(self, view):
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle,
            viewport={"width": WIDTHS[view], "height": 844},
        )
        if self.emulates_print:
            media = "print" if view == "print" else ""
            self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media})
        assert self.driver.execute_script("return matchMedia('print').matches") == (view == "print")

    def run(self, script):
        """Run one of this folder's scripts in the open page, and return what it found."""
        return self.driver.execute_script(_SCRIPTS[script])

    def faults(self, page: Path):
        """List what is wrong with the page's layout, images and formulas, in each view."""
        self.open(page.as_uri())
        found = [*self.run("images"), *self.run("formulas")]
        for view in self.views:
            self.show(view)
            # Print shows all parts at once.
            for anchor in [""] if view == "print" else ["", *self.run("parts")]:
                self.driver.execute_script("location.hash = arguments[0]", anchor)
                found += [f"{anchor} {view}: {fault}".strip() for fault in self.run("layout")]
            self.driver.execute_script("location.hash = ''")
        return [f"{page.name} {fault}" for fault in found]

    def pdf(self, page: Path, paper):
        self.open(page.as_uri())
        options = PrintOptions()
        options.set_page_size(PAPERS[paper])
        options.shrink_to_fit = False
        return base64.b64decode(self.driver.print_page(options))

    def sheets(self, page: Path, paper):
        return len(PdfReader(io.BytesIO(self.pdf(page, paper))).pages)
