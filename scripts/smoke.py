"""Puts an installed Multiplane through its main jobs, away from the checkout and with no PATH.

    python -m scripts.smoke TARGET [--keep FOLDER]

TARGET is an archive from `scripts/package`, or an installed `multiplane` program. A window opens,
so on Linux without a display, run it under `xvfb-run`.
"""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import click
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from psd_tools import PSDImage

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent / "resources" / "examples"
PROGRAM = {
    "linux": "multiplane/multiplane",
    "win32": "multiplane/multiplane.exe",
    "darwin": "*/Multiplane.app/Contents/MacOS/multiplane",
}
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
PAINT_GREEN = """
import statistics, wsgiref.util  # Multiplane itself uses neither
from scipy import interpolate, ndimage, spatial  # psd-tools does without them in silence
import multiplane
from multiplane.scene import Shape

class Paint(multiplane.Script):
    def start(self):
        self.engine.layer("a").create(Shape(size=(200, 200), fill="#00ff00"))
"""


class Trial:
    """Runs the program in `folder`. Each `check_` method raises if its job goes wrong."""

    def __init__(self, program: Path, folder: Path) -> None:
        self._program, self._folder = program, folder

    def check_import_and_render(self) -> None:
        painting = PSDImage.new("RGB", (64, 32))
        for left, color in ((0, RED), (32, BLUE)):
            painting.create_pixel_layer(Image.new("RGB", (32, 32), color), f"at {left}", left=left)
        painting.save(self._folder / "flag.psd")
        self._run("import", "flag.psd", "-o", "flag.scene.json")
        self._run("render", "flag.scene.json", "-o", "flag.png")
        _expect(self._pixels("flag.png")[16, [16, 48]], [RED, BLUE])

    def check_video(self) -> None:
        self._run("render", "flag.scene.json", "-o", "flag.mp4", "--frames", "3")
        with av.open(self._folder / "flag.mp4") as video:
            frames = [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
        _expect(np.array(frames)[:, 16, [16, 48]], [[RED, BLUE]] * 3, within=12)
        self._write_scene("film.scene.json", video={"file": "flag.mp4"})
        self._run("render", "film.scene.json", "-o", "film.png")
        _expect(self._pixels("film.png")[16, [16, 48]], [RED, BLUE], within=12)

    def check_script(self) -> None:
        self._write_scene("paint.scene.json", script={"path": "paint.py"})
        (self._folder / "paint.py").write_text(PAINT_GREEN, "utf-8")
        self._run("render", "paint.scene.json", "-o", "paint.png", "--allow-scripts")
        _expect(self._pixels("paint.png")[8, 8], GREEN)

    def check_exports(self) -> None:
        """This example has a model, sound, text and scripts."""
        shutil.copytree(EXAMPLES / "playable", self._folder / "game")
        scene = "game/playable.scene.json"
        self._run("render", scene, "-o", "game.mp4", "--frames", "2", "--allow-scripts")
        for target, entry in (("pixi", "index.html"), ("godot", "project.godot")):
            self._run("export", scene, "--to", target, "-o", target)
            assert (self._folder / target / entry).stat().st_size

    def check_window(self) -> None:
        Image.new("RGB", (1200, 700), GREEN).save(self._folder / "hills.png")
        Image.new("RGB", (200, 300), RED).save(self._folder / "tree.png")
        shutil.copy(HERE / "smoke_window.py", self._folder)
        windowed = self._program.with_stem("multiplane-gui")
        self._run("--plugin", "smoke_window.py", program=windowed)
        scene = json.loads((self._folder / "job.scene.json").read_bytes())
        assert json.dumps(scene).count('"sprite"') == 2 and '"blur"' in json.dumps(scene)
        self._run("render", "job.scene.json", "-o", "again.png")
        _expect(self._pixels("job.png"), self._pixels("again.png"), within=4)
        for name in ("job.png", "window.png"):
            red, green, _ = self._pixels(name).reshape(-1, 3).T
            assert min((red > 2 * green + 30).mean(), (green > 2 * red + 30).mean()) > 0.002, name

    def _write_scene(self, name: str, **components: object) -> None:
        entity = {"id": "e", "position": [32, 16], "components": components}
        scene = {"format": "multiplane", "version": 2, "stage": {"size": [64, 32]}}
        text = json.dumps(scene | {"layers": [{"id": "a", "entities": [entity]}]})
        (self._folder / name).write_text(text, "utf-8")

    def _run(self, *arguments: str, program: Path | None = None) -> None:
        kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        kept |= {"PATH": "", "MULTIPLANE_HOME": str(self._folder / "home")}
        command = [str(program or self._program), *arguments]
        done = subprocess.run(command, cwd=self._folder, env=kept, capture_output=True, timeout=240)
        if done.returncode:
            faults = [file.read_bytes() for file in self._folder.glob("fault.txt")]
            said = b"".join([done.stdout, done.stderr, *faults]).decode(errors="replace")
            raise click.ClickException(f"{' '.join(command)}: exit code {done.returncode}\n{said}")

    def _pixels(self, name: str) -> NDArray[np.int64]:
        with Image.open(self._folder / name) as picture:
            return np.array(picture.convert("RGB"), np.int64)


def _expect(found: NDArray[np.generic], wanted: object, within: int = 0) -> None:
    np.testing.assert_allclose(found.astype(float), np.array(wanted, float), atol=within)


def _unpack(archive: Path, folder: Path) -> Path:
    """Returns the program."""
    if sys.platform == "darwin":  # Python's zipfile would lose the links and the permissions
        subprocess.run(["ditto", "-x", "-k", archive, folder], check=True)
    else:
        shutil.unpack_archive(archive, folder)
    return next(folder.glob(PROGRAM[sys.platform]))


@click.command(help=__doc__)
@click.argument("target", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--keep", type=click.Path(path_type=Path), help="Copy all that was made to this folder."
)
def main(target: Path, keep: Path | None) -> None:
    with TemporaryDirectory(suffix=" é") as temporary:  # as awkward as a user's folder
        (work := Path(temporary, "work")).mkdir()
        is_archive = target.suffix in (".gz", ".zip")
        trial = Trial(_unpack(target, Path(temporary)) if is_archive else target.absolute(), work)
        checks: list[Callable[[], None]] = [
            trial.check_import_and_render,
            trial.check_video,
            trial.check_script,
            trial.check_exports,
            trial.check_window,
        ]
        try:
            for check in checks:
                check()
                click.echo(f"{check.__name__}: passed")
        finally:
            if keep:
                shutil.copytree(work, keep, dirs_exist_ok=True)


if __name__ == "__main__":
    main()
