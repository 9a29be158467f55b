"""Builds the app from the installed wheel, and packs it into dist/. `scripts/package` runs it."""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
from importlib.metadata import version
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WORK, DIST = ROOT / "build" / "app", ROOT / "dist"
ICON = ROOT / "resources" / "icon.svg"
SYSTEM = {"linux": "linux", "win32": "windows", "darwin": "macos"}[sys.platform]


def main() -> None:
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    DIST.mkdir(exist_ok=True)
    _draw_icon(WORK / "icon.png")
    _freeze()
    name = f"multiplane-{version('multiplane')}-{SYSTEM}-{platform.machine().lower()}"
    pack = {"linux": _pack_linux, "windows": _pack_windows, "macos": _pack_macos}[SYSTEM]
    archive = pack(name)
    print(f"{archive}: {archive.stat().st_size / 1e6:.0f} MB")


def _draw_icon(file: Path, side: int = 1024) -> None:
    """PyInstaller turns it into the format of Windows or macOS."""
    image = QImage(side, side, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    Image.frombytes("RGBA", (side, side), bytes(image.constBits())).save(file)


def _freeze() -> None:
    """Away from the checkout, whose `multiplane` would hide the wheel's."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    command = [sys.executable, "-m", "PyInstaller", "--log-level", "WARN", "--distpath", "."]
    command += ["--workpath", "parts", str(HERE / "multiplane.spec")]
    subprocess.run(command, cwd=WORK, env=environment, check=True)


def _pack_linux(name: str) -> Path:
    folder = WORK / "multiplane"
    # Linux has no consoles to open, so the two programs differ only by name.
    (folder / "multiplane-gui").unlink()
    (folder / "multiplane-gui").hardlink_to(folder / "multiplane")
    shutil.copy(ICON, folder)
    for file in (HERE / "linux").iterdir():
        shutil.copy(file, folder)
    shutil.copytree(WORK / "licences", folder / "licences")

    def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        return member

    with tarfile.open(archive := DIST / f"{name}.tar.gz", "w:gz", compresslevel=6) as packed:
        packed.add(folder, folder.name, filter=without_owner)
    return archive


def _pack_windows(name: str) -> Path:
    shutil.copytree(WORK / "licences", WORK / "multiplane" / "licences")
    return Path(shutil.make_archive(str(DIST / name), "zip", WORK, "multiplane"))


def _pack_macos(name: str) -> Path:
    """Python's zipfile would lose the links on which the signature rests."""
    (folder := WORK / name).mkdir()
    for part in ("Multiplane.app", "licences"):
        (WORK / part).rename(folder / part)
    archive = DIST / f"{name}.zip"
    subprocess.run(["ditto", "-c", "-k", "--keepParent", folder, archive], check=True)
    return archive


if __name__ == "__main__":
    main()
