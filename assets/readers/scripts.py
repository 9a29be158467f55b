"""The user's Python files. Reading one runs it."""

import hashlib
import sys
import traceback
from pathlib import Path
from types import ModuleType

from assets import limits
from assets.files import read_bytes
from render.scene import AssetError, nearest


def read_script(file: Path) -> ModuleType:
    """Runs the source as a fresh module. Cached bytecode would miss an edit within the second."""
    source = read_bytes(file, limits.TEXT_BYTES)
    module = ModuleType(f"multiplane_script_{hashlib.sha256(bytes(file)).hexdigest()[:12]}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    try:
        exec(compile(source, file, "exec", dont_inherit=True), module.__dict__)
    except (Exception, SystemExit) as error:
        del sys.modules[module.__name__]
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(file)]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        cause = error.msg if isinstance(error, SyntaxError) else error
        raise AssetError(f"{file}: line {line}: {type(error).__name__}: {cause}") from None
    return module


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
