import numpy as np
import pytest
from PIL import Image

from assets import save_scene
from assets.exporters import Job, PictureOptions, export_folder, export_picture
from scripts.examples.windmill import write_windmill
from tests.assets.exporters.browser import chromium
from tests.assets.exporters.peers import pixels_of
from tests.assets.media_files import counting, write_video, write_wav

FONT = """info size=8
common lineHeight=8 base=8
page id=0 file="tiles.png"
char id=97 x=0 y=0 width=8 height=8 xadvance=8 page=0
"""
INVERTING = "LUT_3D_SIZE 2\n" + "".join(
    f"{r} {g} {b}\n" for b in (1, 0) for g in (1, 0) for r in (1, 0)
)


class Project:
    """A folder with art: disc.png is a soft white disc, tiles.png has 4×2 tiles of 8 px."""

    def __init__(self, root):
        self.root, self.folder, self._count = root, root / "project", 0
        self.folder.mkdir()
        self.file = self.folder / "test.scene.json"
        away = np.hypot(*np.mgrid[:24, :24] - 11.5)
        disc = np.dstack([np.full((24, 24, 3), 255), np.clip(11 - away, 0, 4) * 63.75])
        Image.fromarray(disc.astype(np.uint8)).save(self.folder / "disc.png")
        tiles = np.random.default_rng(1).integers(0, 256, (4, 8, 3), np.uint8)
        Image.fromarray(tiles.repeat(4, 0).repeat(4, 1)).save(self.folder / "tiles.png")
        write_video(self.folder / "clip.mov", counting(2), "png", "rgba")
        write_wav(self.folder / "beep.wav", np.full((48, 2), 0.5))
        write_wav(self.folder / "boop.wav", np.full((48, 2), 0.25))
        write_windmill(self.folder / "mill.glb")
        (self.folder / "font.fnt").write_text(FONT)
        (self.folder / "invert.cube").write_text(INVERTING)
        (self.folder / "game.py").write_text("raise SystemExit('no export runs scripts')\n")

    def job(self, scene):
        save_scene(scene, self.file)
        return Job.open(self.file)

    def export(self, scene, target):
        """Returns the main file. The report is kept as one text."""
        self._count += 1
        job = self.job(scene)
        main = export_folder(job, target, self.root / f"out{self._count}")
        self.report = "\n".join(job.report)
        return main

    def render(self, scene, **options):
        file = self.root / "render.png"
        export_picture(self.job(scene), file, PictureOptions(**{"post": False} | options))
        return pixels_of(file)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def project(tmp_path, qapp):
    return Project(tmp_path)
