"""Runs a game's program until its third frame, and saves what the window then shows.

Arguments: the program, and the .npy file to write.
"""

import os
import runpy
import sys
from itertools import count
from pathlib import Path

import numpy as np

program, result = sys.argv[1:]
frames = count(1)


def flip(*_):
    from OpenGL import GL

    if next(frames) == 3:
        _, _, width, height = GL.glGetIntegerv(GL.GL_VIEWPORT)
        pixels = np.empty((height, width, 4), np.uint8)
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, 0)
        GL.glReadPixels(0, 0, width, height, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels)
        np.save(result, pixels[::-1])
        os._exit(0)


if "import pygame" in Path(program).read_text():
    import pygame

    pygame.display.flip = flip
else:
    import arcade

    arcade.Window.flip = flip
runpy.run_path(program)
