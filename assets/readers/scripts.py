"""The user's Python files. Reading one runs it."""

import builtins
import hashlib
import sys
import traceback
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

from assets import limits
from assets.files import read_bytes
from assets.readers.local_imports import import_chain, module_in, package_folder
from assets.readers.old_imports import refuse_old_imports
from render.scene import AssetError, nearest

Modules = dict[Path, ModuleType]


def read_script(file: Path, modules: Modules | None = None) -> ModuleType:
    """Runs the source as a module, which can import the modules that lie beside it.

    Scripts that are given the same `modules` share what they import. `sys.path` is left alone,
    and no module is registered by its own name, so it hides nothing from other code.
    """
    importer = _Importer(file.parent, {} if modules is None else modules)
    try:
        return importer.load(file, read_bytes(file, limits.TEXT_BYTES))
    except AssetError:
        raise
    except (Exception, SystemExit) as error:
        places = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
        own = [place for place in places if place[0] in importer.files]
        where, line = own[-1] if own else (file, 1)
        cause = error.msg if isinstance(error, SyntaxError) else error
        raise AssetError(f"{where}: line {line}: {type(error).__name__}: {cause}") from None


class _Importer:
    """Runs the modules of one folder, each with an `__import__` that looks there first."""

    def __init__(self, root: Path, modules: Modules) -> None:
        self._root, self._modules = root, modules
        self.files: set[str] = set()

    def load(self, path: Path, source: bytes | None = None) -> ModuleType:
        """From the source: cached bytecode would miss an edit within the second."""
        if path in self._modules:
            return self._modules[path]
        module = ModuleType(f"multiplane_script_{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
        self._modules[path] = module
        if path.is_dir():
            return module
        self.files.add(str(path))
        module.__file__ = str(path)
        find = cache(partial(import_chain, self._root, path))
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": partial(self._import, find)}
        sys.modules[module.__name__] = module  # dataclasses look their module up
        try:
            source = read_bytes(path, limits.TEXT_BYTES) if source is None else source
            refuse_old_imports(source, path, self._root)
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
        except BaseException:
            del sys.modules[module.__name__], self._modules[path]
            raise
        return module

    def _import(
        self,
        find: Callable[[str, int], list[Path]],
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        chain = find(name, level)
        if not chain:
            return builtins.__import__(name, globals, locals, fromlist or (), level)
        parts = name.split(".")[not level :] if name else []
        if len(chain) <= len(parts):
            raise ModuleNotFoundError(f"No module named {'.' * level + name!r}")
        first = module = self.load(chain[0])
        for part, path in zip(parts, chain[1:], strict=True):
            module = self._load_member(module, part, path)
        folder = package_folder(chain[-1])
        for member in fromlist or ():
            if folder and not hasattr(module, member) and (found := module_in(folder, member)):
                self._load_member(module, member, found)
        return module if fromlist else first

    def _load_member(self, package: ModuleType, name: str, path: Path) -> ModuleType:
        if path not in self._modules or not hasattr(package, name):
            setattr(package, name, self.load(path))
        return self._modules[path]


def script_class(module: ModuleType, name: str) -> type:
    """Without a name, the only class that the file defines."""
    classes = {key: value for key, value in vars(module).items() if isinstance(value, type)}
    own = [key for key, value in classes.items() if value.__module__ == module.__name__]
    if not name and len(own) == 1:
        name = own[0]
    if name not in classes:
        cause = f'there is no class "{name}"' if name else "name the class to use"
        raise AssetError(f"{module.__file__}: {cause}{nearest(name, own)}")
    return classes[name]
