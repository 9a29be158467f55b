"""Tiled's own programs, as the reference."""

import os
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image


def run(program, *arguments, folder):
    if not shutil.which(program):
        pytest.skip(f"needs {program}, which comes with Tiled")
    own = {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": str(folder), "HOME": str(folder)}
    command = [program, *arguments]
    subprocess.run(command, env=os.environ | own, check=True, capture_output=True, timeout=120)


def rasterized(file):
    run("tmxrasterizer", "--no-smoothing", file, file.with_suffix(".png"), folder=file.parent)
    return pixels(file.with_suffix(".png"))


def pixels(file):
    with Image.open(file) as image:
        return np.asarray(image.convert("RGBA"))


def agreement(ours, theirs):
    """The share of pixels within 8 of 255. Colour counts as far as it is opaque."""
    a, b = (np.asarray(Image.fromarray(each).convert("RGBa")) for each in (ours, theirs))
    wrong = np.maximum(a, b) - np.minimum(a, b) > 8
    return 1 - np.count_nonzero(wrong.view(np.uint32)) / wrong[..., 0].size
