"""Times whole scenes while they play, pan, zoom and are dragged, beside Godot 4 and a baseline."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from benchmarks import valley
from benchmarks.gestures import GESTURES

ROOT = Path(__file__).resolve().parent.parent
Times = dict[str, float]


class Way(NamedTuple):
    """One way of timing, which gives one table."""

    title: str
    frames: int
    godot_frames: int
    window: bool = False
    drawing: bool = True


WAYS = {
    "api": Way("Exact frames, through the API", 20, 2),
    "window": Way("From input to pixels, in the editor's window", 20, 0, window=True),
    "noop": Way("With `GALLIUM_NOOP=1`: what a GPU would leave", 20, 200, drawing=False),
}


def run(command: Sequence[object], way: Way, shown: bool, **variables: str) -> Times:
    """The last line of JSON that a program prints. It is `shown` if it opens a window."""
    if shown and sys.platform == "linux" and not os.environ.get("DISPLAY"):
        command = ["xvfb-run", "-a", "-s", "-screen 0 1600x900x24", *command]
    variables |= {} if way.drawing else {"GALLIUM_NOOP": "1"}
    words = list(map(str, command))
    done = subprocess.run(
        words, env=os.environ | variables, capture_output=True, text=True, timeout=600, check=False
    )
    for line in reversed(done.stdout.splitlines()):
        if line.startswith("{"):
            return dict(json.loads(line))
    raise SystemExit(f"{' '.join(words)} failed:\n{(done.stdout + done.stderr)[-2000:]}")


def time_checkout(checkout: Path, scene: Path, entity: str, way: Way) -> Times:
    script = [sys.executable, "-P", ROOT / "benchmarks" / "gestures.py", scene, entity]
    options = ["--frames", way.frames, *["--window"] * way.window]
    return run([*script, *options], way, way.window, PYTHONPATH=str(checkout))


def time_godot(godot: str, project: Path, way: Way) -> Times:
    options = "--path", project, "--audio-driver", "Dummy", "--fixed-fps", 60, "-s", "valley.gd"
    return run([godot, *options, "--", way.godot_frames], way, True, XDG_DATA_HOME=str(project))


def table(
    way: Way, scenes: dict[str, tuple[Path, str]], baseline: Path | None, godot: str | None
) -> Iterator[str]:
    yield f"\n### {way.title}\n"
    yield _row("Mean ms a frame", GESTURES)
    yield "|---|" + "--:|" * len(GESTURES)
    ratios: list[float] = []
    for name, (scene, entity) in scenes.items():
        ours = time_checkout(ROOT, scene, entity, way)
        yield _row(f"**{name}**", (f"**{_ms(ours[each])}**" for each in GESTURES))
        if baseline:
            theirs = time_checkout(baseline, scene, entity, way)
            ratios += [theirs[each] / ours[each] for each in GESTURES]
            yield _row(f"{name}, baseline", _beside(theirs, ours))
        if godot and way.godot_frames and (project := scene.parent / "godot").exists():
            yield _row(f"{name}, Godot 4", _beside(time_godot(godot, project, way), ours))
    if ratios:
        yield f"\nBy geometric mean, the baseline takes {geometric_mean(ratios):.2f}× as long."


def _beside(theirs: Times, ours: Times) -> Iterator[str]:
    for each in GESTURES:
        ratio = theirs[each] / ours[each]
        yield f"{_ms(theirs[each])} ({ratio:.{1 if ratio >= 1 else 2}f}×)"


def _ms(time: float) -> str:
    return f"{time:,.0f}" if time >= 20 else f"{time:.1f}" if time >= 2 else f"{time:.2f}"


def _row(name: str, cells: Iterable[str]) -> str:
    return f"| {name} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--way", action="append", choices=WAYS, help="repeatable; default all")
    add("--baseline", type=Path, metavar="DIR", help="another checkout; both then draw its forest")
    add("--seed", type=int, default=1, help="of the valley's layout")
    add("--keep", type=Path, metavar="DIR", help="a new folder for the scenes and Godot's picture")
    args = parser.parse_args()
    baseline = args.baseline and args.baseline.resolve()
    if baseline and not (baseline / "render").is_dir():
        parser.error(f"{baseline} is not a checkout of Multiplane")
    if not (godot := shutil.which(os.environ.get("GODOT", "godot"))):
        print("Godot is left out. Set GODOT to a Godot 4 executable.", file=sys.stderr)
    with tempfile.TemporaryDirectory() as temporary:
        folder = (args.keep or Path(temporary)).resolve()
        shutil.copytree((baseline or ROOT) / "resources/examples/forest", folder / "forest")
        scenes = {
            "Forest": (folder / "forest/forest.scene.json", "lantern"),
            "Valley": (valley.write(folder / "valley", args.seed), valley.DRAGGED),
        }
        for name in args.way or WAYS:
            for line in table(WAYS[name], scenes, baseline, godot):
                print(line, flush=True)


if __name__ == "__main__":
    main()
