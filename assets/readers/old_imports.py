"""Tells a script that imports Multiplane by a name of version 0.1 what to write instead."""

import ast
import sys
from pathlib import Path

import resources

_NEW_MODULES = {
    "assets": "multiplane",
    "assets.exporters": "multiplane.exporters",
    "assets.importers": "multiplane.importers",
    "editor.actions": "multiplane.editor",
    "editor.panel": "multiplane.editor",
    "editor.viewport.tool": "multiplane.editor",
    "editor.widgets": "multiplane.editor",
    "history": "multiplane",
    "render": "multiplane",
    "render.animation": "multiplane.animation",
    "render.draw.drawable": "multiplane.drawables",
    "render.geometry": "multiplane.geometry",
    "render.gpu": "multiplane.gpu",
    "render.scene": "multiplane.scene",
    "render.segments.suggest": "multiplane.segments",
}
_OLD_PACKAGES = {name.partition(".")[0] for name in _NEW_MODULES}


def refuse_old_imports(source: bytes, file: Path, script_folder: Path) -> None:
    """Raises a `SyntaxError` at the first such import, whose message gives the new line.

    It reads the source and runs nothing, since in a checkout the old names would still import.
    A package of the user's own with such a name, in the folder or on `sys.path`, is left alone.
    """
    for node in ast.walk(ast.parse(source, file)):
        if isinstance(node, ast.ImportFrom) and node.module and not node.level:
            modules = [node.module]
        elif isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        else:
            continue
        for module in modules:
            package = module.partition(".")[0]
            if package in _OLD_PACKAGES and not _user_has(package, script_folder):
                raise SyntaxError(_advice(node, module), (str(file), node.lineno, None, None))


def _user_has(package: str, script_folder: Path) -> bool:
    """A folder named `assets` that holds only art is no package."""
    ours = resources.ROOT.parent.resolve()
    return any(
        (folder / f"{package}.py").is_file() or any((folder / package).rglob("*.py"))
        for folder in (script_folder, *map(Path, sys.path))
        if folder.resolve() != ours
    )


def _advice(node: ast.Import | ast.ImportFrom, module: str) -> str:
    if (new := _NEW_MODULES.get(module)) is None:
        return f"`{module}` is private to Multiplane: import what you need from `multiplane`"
    if isinstance(node, ast.ImportFrom):
        line = ast.unparse(ast.ImportFrom(new, node.names, 0))
    else:
        name = next(alias.asname or module for alias in node.names if alias.name == module)
        line = f"import {new}" if "." in name else f"import {new} as {name}"
    return f"`{module}` is now `{new}`: write `{line}`"
