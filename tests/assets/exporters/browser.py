"""Headless Chromium, which gets PixiJS from its npm package and nothing else from outside."""

import base64
import os
import subprocess
import tarfile
import tempfile
import threading
from contextlib import contextmanager, nullcontext
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path

import pytest

from assets.exporters.pixi import PIXI_VERSION
from tests.assets.exporters.peers import pixels_of, program

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "multiplane-tests")
QUIET = (
    *("--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-sync"),
    *("--disable-component-update", "--no-proxy-server"),
    *("--use-angle=swiftshader", "--enable-unsafe-swiftshader"),
)
GAME = """<!doctype html><link rel="icon" href="data:,"><body>
<script>onerror = () => { document.body.dataset.ready = "failed"; };</script>
<script type="importmap">{"imports": {"pixi.js": "/pixi.js@VERSION/dist/pixi.min.mjs"}}</script>
<script type="module">
  import * as PIXI from "pixi.js";
  import { loadScene } from "./multiplane.js";

  const app = new PIXI.Application(), scene = await loadScene("layers.json");
  const [width, height] = scene.manifest.stage.size;
  await app.init({ width, height, autoStart: false });
  app.stage.addChild(scene.view);
  Object.assign(window, { PIXI, app, scene, loadScene });
  document.body.dataset.ready = "true";
</script>""".replace("VERSION", PIXI_VERSION)
"""A game's page, as the manual shows it."""


def pixi_package():
    """Fetched once by npm, into the user's cache."""
    package = CACHE / f"pixi.js-{PIXI_VERSION}"
    if not package.is_dir():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            command = [program("npm"), "pack", f"pixi.js@{PIXI_VERSION}", "--silent"]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
            if done.returncode:
                pytest.skip(f"npm could not fetch pixi.js: {done.stderr}")
            with tarfile.open(next(Path(folder).glob("*.tgz"))) as archive:
                wanted = [each for each in archive if each.name.startswith("package/dist/")]
                archive.extractall(folder, wanted, filter="data")
            if not package.is_dir():
                Path(folder, "package").rename(package)
    return package


class _Silent(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Silent, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}/"
    finally:
        server.shutdown()
        server.server_close()


class Game:
    """An open page that has `PIXI`, `app`, `scene` and `loadScene`."""

    def __init__(self, page):
        self.page = page

    def run(self, code):
        return self.page.evaluate(f"async () => {{ {code} }}")

    def picture(self, time=0, camera=None):
        names = ("position", "zoom", "dolly")
        given = dict(zip(names, (camera[:2], *camera[2:]), strict=False)) if camera else {}
        address = self.page.evaluate(
            """([time, camera]) => {
                scene.camera = camera; scene.update(time); app.render();
                return app.canvas.toDataURL();
            }""",
            [time, given],
        )
        return pixels_of(BytesIO(base64.b64decode(address.partition(",")[2])))


class Browser:
    """Opens exports. A page fails the test if it throws, or if WebGL complains."""

    def __init__(self, context, package):
        self._context, self._package = context, package

    def show(self, folder, query="time=0", faults=()):
        """The picture of the export's own page, or with `faults` its text.

        In place of a folder, it takes the address of a server on this machine.
        """
        with self._opened(folder, f"index.html?{query}", faults) as page:
            if faults:
                return page.inner_text("p:not([hidden])")
            for _ in range(0 if "time" in query else 3):  # the clock is running
                page.evaluate("new Promise(requestAnimationFrame)")
            return pixels_of(BytesIO(page.locator("canvas").screenshot()))

    @contextmanager
    def game(self, folder):
        (folder / "game.html").write_text(GAME)
        with self._opened(folder, "game.html") as page:
            yield Game(page)

    @contextmanager
    def _opened(self, folder, name, expected=()):
        page, faults = self._context.new_page(), []
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "INVALID" in line.text and faults.append(line.text))

        def answer(route):
            _, named, path = route.request.url.partition(f"/pixi.js@{PIXI_VERSION}/")
            if named:
                route.fulfill(path=self._package / path, content_type="text/javascript")
            else:
                faults.append(f"it asked for {route.request.url}")
                route.abort()

        with nullcontext(folder) if isinstance(folder, str) else served(folder) as address:
            own = address, "blob:", "data:"
            page.route(lambda url: "/pixi.js@" in url or not url.startswith(own), answer)
            try:
                page.goto(address + name)
                page.wait_for_selector("body[data-ready], p:not([hidden])", state="attached")
                yield page
            finally:
                page.close()
                assert len(faults) == len(expected), faults
                assert all(part in fault for part, fault in zip(expected, faults, strict=True))


@contextmanager
def chromium():
    executable, package = program("chromium"), pixi_package()
    playwright = pytest.importorskip("playwright.sync_api")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    no_names = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=executable, args=[*QUIET, no_names], chromium_sandbox=not is_root
        )
        yield Browser(browser.new_context(), package)
        browser.close()
