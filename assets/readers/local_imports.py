"""Finds the Python files that a script imports from its own folder. Nothing here runs them."""

import ast
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path

from assets import limits
from assets.files import read_bytes
from render.scene import AssetError


def module_in(folder: Path, name: str) -> Path | None:
    """The file of a module or package, or the folder of a package that has no `__init__.py`."""
    package, module = folder / name, folder / f"{name}.py"
    is_package = package.is_dir() and _is_spelled_so(package)
    if is_package and (package / "__init__.py").is_file():
        return package / "__init__.py"
    if module.is_file() and _is_spelled_so(module):
        return module
    return package if is_package else None


def _is_spelled_so(path: Path) -> bool:
    """On Windows and macOS too, `import random` does not mean Random.py."""
    return any(each.name == path.name for each in path.parent.iterdir())


def package_folder(module: Path) -> Path | None:
    """Where the submodules of what `module_in` found lie, if it is a package."""
    return module.parent if module.name == "__init__.py" else module if module.is_dir() else None


def import_chain(root: Path, importer: Path, name: str, level: int) -> list[Path]:
    """The local modules that an import names, outermost first; none if it is for Python to find.

    `root` is the script's folder, and `level` counts the dots of a relative import. A relative
    import's chain starts with its package. The chain ends early where a module is missing.
    """
    parts = name.split(".") if name else []
    if level:
        folder = importer.parents[min(level, len(importer.parents)) - 1]
        start = folder / "__init__.py"
        chain = [start if start.is_file() else folder]
    else:
        first = module_in(root, top := parts.pop(0))
        if first is None or first == importer or _belongs_to_python(top, first):
            return []
        chain = [first]
    for part in parts:
        inside = package_folder(chain[-1])
        if (found := inside and module_in(inside, part)) is None:
            break
        chain.append(found)
    return chain


def imported_files(script: Path) -> list[Path]:
    """Every local file that the script's import statements can reach, however indirectly."""
    files = [script]
    for importer in files:  # it grows
        for name, level in _import_statements(importer):
            chain = import_chain(script.parent, importer, name, level)
            files += [file for file in chain if file not in files and file.is_file()]
    return files[1:]


def _belongs_to_python(name: str, local: Path) -> bool:
    """The running program shares its own modules, and a folder of art hides no library."""
    file = getattr(sys.modules.get(name), "__file__", None)
    if not local.is_dir():
        return file is not None and Path(file) == local
    spec = PathFinder.find_spec(name)
    return bool(file or name in sys.stdlib_module_names or (spec and spec.origin))


def _import_statements(file: Path) -> Iterator[tuple[str, int]]:
    try:
        tree = ast.parse(read_bytes(file, limits.TEXT_BYTES))
    except (AssetError, SyntaxError, ValueError, RecursionError, MemoryError):
        return  # running it says what is wrong
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.name, 0) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):  # each name may be a submodule
            for alias in node.names:
                yield ".".join(filter(None, (node.module, alias.name))), node.level
