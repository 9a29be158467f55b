"""What ships with the program: shaders, presets, the theme and example scenes."""

from pathlib import Path

ROOT = Path(__file__).parent
