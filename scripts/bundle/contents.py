"""What the app holds beyond what PyInstaller finds by imports, and what it leaves out."""

import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from importlib.util import find_spec
from pathlib import Path, PurePath

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

Entry = tuple[str, str, str]
"""PyInstaller's: the place in the app, the source and the kind."""

UNUSED_MODULES = [
    # Python's own, for terminals, other windows and developers. readline and dbm bring GPL code.
    *("_curses", "_curses_panel", "_dbm", "_gdbm", "_tkinter", "antigravity", "crypt"),
    *("_crypt", "curses", "dbm", "ensurepip", "idlelib", "lib2to3", "nis", "_uuid"),
    *("pydoc_data", "readline", "test", "this", "tkinter", "turtle", "turtledemo", "venv"),
    *(["distutils"] if sys.version_info < (3, 12) else []),  # later, PyInstaller must alias it
    *("setuptools", "pkg_resources", "PyInstaller"),
    *("OpenGL.Tk", "PIL.ImageTk", "PySide6.QtNetwork", "qtpy", "qtawesome"),
    "zstandard.backend_cffi",  # for PyPy
    *("scipy.integrate", "scipy.signal", "scipy.stats"),  # psd-tools calls none of them
]

OWN_SYSTEM_LIBRARIES = [
    # Python's modules need these, and another release of Linux has other versions of them.
    *(f"lib{name}.so*" for name in ("bz2", "crypto", "expat", "ffi", "lzma", "sqlite3", "ssl")),
    # Qt needs these, and a desktop may lack them.
    *(f"libxcb-{name}.so*" for name in ("cursor", "icccm", "image", "keysyms", "render-util")),
    "libxcb-util.so*",
]
"""The rest come from the user's Linux, whose OpenGL driver may not load beside older copies."""

_UNUSED_FILES = (
    "PySide6/*translations/*",
    "PySide6/*plugins/egldeviceintegrations/*",
    "PySide6/*plugins/generic/*",
    *(f"PySide6/*plugins/imageformats/*q{name}*" for name in ("pdf", "tga", "wbmp", "icns")),
    *(f"PySide6/*plugins/imageformats/libq{name}.so" for name in ("tiff", "webp")),
    *(f"PySide6/*plugins/platforms/*q{name}*" for name in ("egl", "linuxfb", "minimal", "v")),
    "PySide6/*plugins/platforminputcontexts/*virtualkeyboard*",
    *(f"*libQt6{name}*" for name in ("Egl", "Network", "Pdf", "Qml", "Quick", "VirtualKeyboard")),
    "*.dist-info/direct_url.json",  # it names the folder in which the app was built
)
_SAFE_TO_STRIP = ("av/*", "PIL/*", "psd_tools/*", "zstandard/*", "*python3*")
"""`strip` can break a library that was rewritten after linking, as those in `*.libs` were."""


def modules() -> list[str]:
    """Ours are loaded by name, and a user's script may import any of Python's."""
    public = [name for name in sys.stdlib_module_names if not name.startswith("_")]
    wanted = [name for name in sorted(public) if name not in UNUSED_MODULES]
    standard = [module for name in wanted for module in _with_submodules(name)]
    return [*collect_submodules("multiplane", on_error="raise"), *standard]


def _with_submodules(name: str) -> Iterator[str]:
    """Nothing, if this system lacks it."""
    if spec := find_spec(name):
        yield name
        for folder in map(Path, spec.submodule_search_locations or ()):
            for file in sorted(folder.rglob("[!_]*.py")):
                parts = file.relative_to(folder).with_suffix("").parts
                if "test" not in parts:
                    yield ".".join((name, *parts))


def data_files() -> list[tuple[str, str]]:
    # `editor/glyphs.py` looks for the font beside this `__init__.py`, which it never runs.
    glyphs = ["__init__.py", "fonts/materialdesignicons6-*"]
    return [
        *collect_data_files("multiplane"),
        *collect_data_files("multiplane", True, includes=["**/examples/**/*.py"]),
        *collect_data_files("qtawesome", True, includes=glyphs),
        *copy_metadata("multiplane"),
    ]


def trimmed(entries: Iterable[Entry], scratch: Path) -> list[Entry]:
    kept = [entry for entry in entries if not _matches(entry[0], _UNUSED_FILES)]
    return list(_stripped(kept, scratch)) if sys.platform == "linux" else kept


def _stripped(entries: Iterable[Entry], scratch: Path) -> Iterator[Entry]:
    for place, source, kind in entries:
        may_strip = kind in ("BINARY", "EXTENSION") and _matches(place, _SAFE_TO_STRIP)
        if may_strip and b".debug_info" in Path(source).read_bytes():
            (copy := scratch / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, copy)
            subprocess.run(["strip", "--strip-unneeded", copy], check=True)
            source = str(copy)
        yield place, source, kind


def _matches(place: str, patterns: Iterable[str]) -> bool:
    return any(fnmatch(PurePath(place).as_posix(), pattern) for pattern in patterns)
