"""ComfyUI's editor in headless Chromium, which may talk to loopback only."""

import json
import os
import shutil
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from itertools import product

import pytest
from playwright.sync_api import sync_playwright

from evenhand.nodes.preview import ROUTE, preview
from evenhand.tools.definitions import definitions

from . import ROOT

_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-gpu",
]
_FLAGS += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
SETTINGS = {"Comfy.TutorialCompleted": True, "Comfy.Minimap.Visible": False}
SETTINGS["Comfy.NodeBadge.NodeSourceBadgeMode"] = "None"
SETTINGS["LiteGraph.Canvas.MaximumFps"] = 10  # with no GPU, each frame costs the tests' CPU


@contextmanager
def chromium():
    names = (os.environ.get("EVENHAND_CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, filter(None, names))), None)
    with sync_playwright() as playwright:
        if not (program := program or shutil.which(playwright.chromium.executable_path)):
            pytest.skip("no Chromium: run `make test`, which installs it, or set EVENHAND_CHROMIUM")
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        yield browser
        browser.close()


_SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll("body *")].filter(e => e.innerText)
    .map(e => parseFloat(getComputedStyle(e).fontSize)))"""


def assert_fits_every_screen(*paths):
    """Offline, and with every fold open. The finding, and a picture or grid, are on the first screen."""
    with chromium() as browser:
        page, fetched = browser.new_page(), []
        page.on("request", lambda request: fetched.append(request.url.partition(":")[0]))
        for path, width in product(paths, (390, 1280)):
            page.set_viewport_size({"width": width, "height": 844})
            page.goto(path.as_uri())
            finding, picture = (
                page.locator(s).first.bounding_box() for s in (".finding", "img, .grid")
            )
            assert finding["y"] < picture["y"] < 844, path
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") == width, path
            assert page.evaluate(_SMALLEST_TEXT) >= 12, path
            assert page.evaluate("[...document.images].every(image => image.naturalWidth)"), path
        assert set(fetched) <= {"file", "data"}


@contextmanager
def editor(url):
    with chromium() as browser, editor_in(browser, url, {}) as page:
        yield page


@contextmanager
def editor_in(browser, url, settings):
    with browser.new_page(viewport={"width": 1600, "height": 900}) as page:
        page.route(lambda address: not address.startswith(url), lambda route: route.abort())
        page.route("**/api/settings", lambda route: route.fulfill(json=SETTINGS | settings))
        page.goto(url)
        page.wait_for_function(
            "!!(window.app?.graph && window.LiteGraph?.registered_node_types.EvenhandCast)",
            timeout=120_000,
        )
        page.wait_for_timeout(1500)  # the editor opens a workflow of its own first
        yield page


def load(page, workflow):
    """Drops a workflow on the canvas, and returns the graph that the editor would queue."""
    page.evaluate("workflow => app.loadGraphData(workflow)", workflow)
    return graph_to_queue(page)


def graph_to_queue(page):
    graph = page.evaluate("app.graphToPrompt().then(queued => queued.output)")
    return {
        key: {"class_type": node.get("class_type"), "inputs": node["inputs"]}
        for key, node in graph.items()
    }


class _Backend(SimpleHTTPRequestHandler):
    def __init__(self, *args):
        super().__init__(*args, directory=str(files("comfyui_frontend_package") / "static"))

    def do_GET(self):
        path = self.path.removeprefix("/api").partition("?")[0]
        answers = {
            "/object_info": definitions,
            "/users": lambda: {"storage": "server", "migrated": True},
            "/extensions": lambda: [
                f"/extensions/evenhand/{js.name}" for js in ROOT.glob("web/*.js")
            ],
            "/system_stats": lambda: {
                "system": {"os": "posix", "argv": [], "comfyui_version": "0.33.0"},
                "devices": [],
            },
            "/i18n": dict,
            "/userdata": list,
        }
        if path in answers:
            self._send(json.dumps(answers[path]()).encode(), "application/json")
        elif path.startswith("/extensions/evenhand/"):
            self._send((ROOT / "web" / path.rpartition("/")[2]).read_bytes(), "text/javascript")
        else:
            super().do_GET()

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        answer = preview(json.loads(body)) if self.path.endswith(ROUTE) else {}
        self._send(json.dumps(answer).encode(), "application/json")

    def _send(self, body, kind):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def editor_without_comfyui():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Backend) as backend:
        threading.Thread(target=backend.serve_forever, daemon=True).start()
        try:
            with editor(f"http://127.0.0.1:{backend.server_port}") as page:
                yield page
        finally:
            backend.shutdown()
