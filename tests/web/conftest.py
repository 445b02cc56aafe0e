import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.serving import serving

SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 900}},
    "phone": {"viewport": {"width": 390, "height": 800}, "has_touch": True, "color_scheme": "dark"},
}
PATIENCE = 60_000  # A first duel compiles the solver.


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("shelf")
    with serving(home) as process:
        process.home = home
        yield process


@pytest.fixture(scope="module")
def screens(server):
    """A browser window of each size. Pages share it, and so its cache."""
    names = (os.environ.get("WARLORE_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        stop = pytest.fail if os.environ.get("WARLORE_NEED_BROWSER") else pytest.skip
        stop("the browser tests need Chromium on PATH, or its path in WARLORE_CHROMIUM")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=path, args=quiet)
        yield {n: browser.new_context(base_url=server.address, **its) for n, its in SCREENS.items()}


@pytest.fixture
def device(screens, server):
    """Opens pages, and fails the test on a console error or a request to another host."""
    pages, faults = [], []

    def open_page(path, screen="desktop"):
        page = screens[screen].new_page()
        page.set_default_timeout(PATIENCE)
        local = (server.address, "data:", "blob:")
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
        pages.append(page)
        page.goto(path)
        page.wait_for_function("window.did_handshake")
        return page

    yield open_page
    for page in pages:
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append(f"{page.url} is wider than the screen")
        page.close()
    assert not faults


@pytest.fixture(params=SCREENS)
def visit(request, device):
    return lambda path: device(path, request.param)
