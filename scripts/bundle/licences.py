"""Writes the app's `licences` folder: a list of all that is inside, and each one's own texts."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

_TEXTS = Path(__file__).with_name("notices")
_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice)[^/]*(?<!\.py)(?<!\.pyc)$", re.IGNORECASE)
_WITHOUT_TEXT = {"pyside6-essentials", "shiboken6"}
"""Their wheels have none, and `notices` has it."""


def write(folder: Path, sources: Iterable[Path]) -> None:
    """`sources` are the files that the app was made of."""
    shutil.copytree(_TEXTS, folder)
    packages = [*_with_dependencies("multiplane"), distribution("pyinstaller")]
    lines = [_python(folder), *(_package(each, folder) for each in packages)]
    lines += _system_libraries(sources, folder)
    with (folder / "README.txt").open("a", encoding="utf-8") as readme:
        readme.write("\n" + "\n".join(lines) + "\n")


def _with_dependencies(name: str) -> list[Distribution]:
    found = {name: distribution(name)}
    for package in (waiting := list(found.values())):  # it grows
        for needed in map(Requirement, package.requires or ()):
            if not needed.marker or needed.marker.evaluate({"extra": ""}):
                dependency = distribution(needed.name)
                if found.setdefault(_name(dependency), dependency) is dependency:
                    waiting.append(dependency)
    return [found[key] for key in sorted(found)]


def _name(package: Distribution) -> str:
    return package.name.lower().replace("_", "-")


def _package(package: Distribution, folder: Path) -> str:
    texts = [file for file in package.files or () if _LICENCE_FILE.match(file.name)]
    if not texts and _name(package) not in _WITHOUT_TEXT:
        raise SystemExit(f"{package.name} has no licence text: add one to {_TEXTS}")
    for file in texts:
        inside = [part for part in file.parts[1:] if part != "licenses"]
        _copy(Path(file.locate()), folder.joinpath(_name(package), *inside or file.parts))
    return f"{_name(package)} {package.version}: {_licence_name(package)}"


def _licence_name(package: Distribution) -> str:
    """`License` is free text, and some put the whole licence there."""
    about = package.metadata
    classes = [each for each in about.get_all("Classifier", []) if each.startswith("License ::")]
    names = [*about.get_all("License-Expression", []), *about.get_all("License", [])]
    names += [each.rpartition(":: ")[2] for each in classes]
    return next((name for name in names if name and "\n" not in name), "see its folder")


def _python(folder: Path) -> str:
    places = Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt")
    _copy(next(filter(Path.exists, places)), folder / "python" / "LICENSE.txt")
    return f"python {sys.version.split()[0]}: PSF-2.0"


def _system_libraries(sources: Iterable[Path], folder: Path) -> Iterator[str]:
    """Those taken from Debian or Ubuntu, which keep a copyright file for each package."""
    names = [source.name for source in sources if source.is_relative_to("/usr/lib")]
    names += [source.name for source in sources if source.is_relative_to("/lib")]
    libraries = [f"*/{name}" for name in names if name.startswith("lib")]
    if not libraries:
        return
    owners = subprocess.check_output(["dpkg-query", "--search", *libraries], text=True)
    for name in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        _copy(Path("/usr/share/doc", name, "copyright"), folder / name / "copyright")
        yield f"{name}: see its folder"


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
