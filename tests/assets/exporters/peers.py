"""Other programs that draw our exports."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from assets.exporters.pixi import PIXI_VERSION

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "multiplane-tests")
QUIET = (
    *("--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-sync"),
    *("--disable-component-update", "--no-proxy-server"),
    *("--use-angle=swiftshader", "--enable-unsafe-swiftshader"),
)


def pixels_of(file):
    return np.asarray(Image.open(file).convert("RGBA"))


def psnr(first, second):
    assert first.shape[:2] == second.shape[:2]
    error = np.mean((first[..., :3].astype(float) - second[..., :3]) ** 2)
    return 10 * np.log10(255**2 / max(error, 1e-10))


def program(name):
    return shutil.which(name) or pytest.skip(f"needs the program {name}")


def rasterized(tmx, *options):
    picture = tmx.with_suffix(".png")
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    command = [program("tmxrasterizer"), *options, tmx, picture]
    subprocess.run(command, env=environment, check=True, capture_output=True, timeout=120)
    return pixels_of(picture)


def loaded_by_games(maps):
    """For each map, what arcade and PyTMX find in it, or their error. uv fetches them once."""
    python = [
        program("uv"),
        "run",
        "--quiet",
        "--no-project",
        "--isolated",
        "--python",
        sys.executable,
    ]
    python += ["--with", "arcade==3.3.3", "--with", "pytmx==3.32", "python", "-P"]
    fetched = subprocess.run([*python, "-c", ""], capture_output=True, text=True, timeout=240)
    if fetched.returncode:
        pytest.skip(f"uv could not fetch arcade and PyTMX: {fetched.stderr}")
    command = [*python, Path(__file__).with_name("game_loaders.py"), *maps]
    return json.loads(subprocess.run(command, capture_output=True, check=True, timeout=240).stdout)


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


@contextmanager
def chromium():
    """Gives show(folder, size, query): the picture of an exported page."""
    executable, package = program("chromium"), pixi_package()
    playwright = pytest.importorskip("playwright.sync_api")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    no_names = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"

    def show(folder, size, query="time=0"):
        page, faults = browser.new_page(viewport={"width": size[0], "height": size[1]}), []
        page.on("pageerror", lambda error: faults.append(str(error)))

        def answer(route):
            """PixiJS comes from its package, and nothing else from outside."""
            _, named, path = route.request.url.partition(f"/pixi.js@{PIXI_VERSION}/")
            if named:
                route.fulfill(path=package / path, content_type="text/javascript")
            else:
                faults.append(f"it asked for {route.request.url}")
                route.abort()

        with served(folder) as address:
            page.route(lambda url: not url.startswith((address, "blob:", "data:")), answer)
            page.goto(f"{address}index.html?{query}")
            try:
                page.wait_for_selector("body[data-ready]", timeout=60_000)
                for _ in range(0 if query else 3):  # the clock is running
                    page.evaluate("new Promise(requestAnimationFrame)")
                return pixels_of(BytesIO(page.screenshot()))
            finally:
                page.close()
                assert not faults

    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=executable, args=[*QUIET, no_names], chromium_sandbox=not is_root
        )
        yield show
        browser.close()
