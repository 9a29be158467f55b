"""For PyInstaller, which runs it in the folder that `scripts/bundle/__main__.py` prepares."""

import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE

HERE = Path(SPECPATH)
sys.path.insert(0, SPECPATH)
import contents
import licences

found = Analysis(
    [HERE / "start.py"],
    datas=contents.data_files(),
    hiddenimports=contents.modules(),
    excludes=contents.UNUSED_MODULES,
)
if sys.platform == "linux":
    found.exclude_system_libraries(contents.OWN_SYSTEM_LIBRARIES)
files = contents.trimmed([*found.binaries, *found.datas], Path("stripped").resolve())
licences.write(Path("licences"), [Path(source) for _, source, kind in files if kind != "SYMLINK"])

icon = None if sys.platform == "linux" else str(Path("icon.png").resolve())
code = PYZ(found.pure)
programs = [
    EXE(code, found.scripts, name=name, console=console, icon=icon, exclude_binaries=True, upx=False)
    for name, console in (("multiplane-gui", False), ("multiplane", True))
]
folder = COLLECT(*programs, files, name="multiplane", upx=False)

if sys.platform == "darwin":
    scenes = {"LSItemContentTypes": ["public.json"], "LSHandlerRank": "Alternate"}
    BUNDLE(
        folder,
        name="Multiplane.app",
        icon=icon,
        version=version("multiplane"),
        info_plist={
            "CFBundleExecutable": "multiplane-gui",
            "LSBackgroundOnly": False,  # PyInstaller sets it when a console program is inside
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": "Scene", "CFBundleTypeRole": "Editor", **scenes}
            ],
        },
    )
