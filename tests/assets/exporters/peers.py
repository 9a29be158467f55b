"""Other programs that draw our exports."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image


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
