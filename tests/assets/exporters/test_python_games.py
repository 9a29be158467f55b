"""The manual's two programs, in real windows of pygame-ce and arcade."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from assets import save_scene
from render import scene as s
from tests.assets.exporters.browser import CACHE
from tests.assets.exporters.live_scenes import WALL
from tests.assets.exporters.peers import program, psnr
from tests.assets.exporters.scenes import box, layer, scene, thing

ROOT = Path(__file__).parents[3]
MANUAL = (ROOT / "docs/pygame-and-arcade.md").read_text("utf-8")
PYGAME, ARCADE = re.findall(r"(?s)```python\n(.*?)```", MANUAL)
PACKAGES = "pygame-ce==2.5.9", "arcade==3.3.3"


def libraries():
    """Fetched once by uv, into the user's cache."""
    folder = CACHE / "-".join([*PACKAGES, sys.implementation.cache_tag])
    if not folder.is_dir():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            command = [program("uv"), "pip", "install", "--python", sys.executable, *PACKAGES]
            done = subprocess.run([*command, "--target", f"{scratch}/all"], capture_output=True)
            if done.returncode:
                pytest.skip(f"uv could not fetch pygame-ce and arcade: {done.stderr}")
            if not folder.is_dir():
                Path(scratch, "all").rename(folder)
    return folder


@pytest.mark.skipif(sys.platform != "linux", reason="it would open windows on the desktop")
@pytest.mark.parametrize("code", [PYGAME, ARCADE], ids=["pygame", "arcade"])
def test_the_game_shows_the_scene_with_its_hero(project, code):
    post = thing("post", 90, 48, box(8, 20, "#a08060") | {"occluder": s.Occluder()})
    hero = thing("hero", 64, 48, name="Hero")
    actors = layer("actors", thing("wall", 64, 48, WALL), post, hero)
    level = scene(actors, ambient=s.Ambient(0.8), post=s.Post(vignette=0.5))
    save_scene(level, project.folder / "level.scene.json")
    (project.folder / "main.py").write_text(code)
    paths = os.pathsep.join(map(str, (ROOT, libraries())))
    subprocess.run(
        [sys.executable, "-P", Path(__file__).with_name("game_window.py"), "main.py", "shown.npy"],
        cwd=project.folder,
        env=os.environ | {"PYTHONPATH": paths, "SDL_AUDIODRIVER": "dummy"},
        check=True,
        timeout=120,
    )
    hero = replace(hero, components=hero.components | {"light": s.Light(80)})
    played = replace(level, layers=(replace(actors, entities=(*actors.entities[:2], hero)),))
    expected = project.render(played, post=True).astype(float)
    if code is ARCADE:
        expected[-8:, :40, :3] += ((255, 0, 0) - expected[-8:, :40, :3]) * 128 / 255
    assert psnr(np.load(project.folder / "shown.npy"), expected) > 50
