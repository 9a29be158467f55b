"""Builds the wheel with one top-level name. docs/architecture.md gives the reason."""

import ast
import shutil
from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PUBLIC, PRIVATE = "multiplane", "multiplane._internal"
_NOT_SHIPPED = shutil.ignore_patterns("__pycache__", ".*")


class WheelHook(BuildHookInterface):  # type: ignore[type-arg]
    """Ships a copy of the facade with the private packages inside. The checkout is not changed."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._staging = TemporaryDirectory()
        if version == "editable":
            return
        root, packages = Path(self.root), self.config["private-packages"]
        public, private = (Path(self._staging.name, *name.split(".")) for name in (PUBLIC, PRIVATE))
        shutil.copytree(root / PUBLIC, public, ignore=_NOT_SHIPPED)
        for package in packages:
            shutil.copytree(root / package, private / package, ignore=_NOT_SHIPPED)
        (private / "__init__.py").touch()
        for file in public.rglob("*.py"):
            file.write_bytes(with_moved_imports(file.read_bytes(), packages))
        build_data["force_include"][str(public)] = PUBLIC

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._staging.cleanup()


def with_moved_imports(source: bytes, packages: Collection[str]) -> bytes:
    """Changes import statements only, and keeps line numbers, so tracebacks match the source."""
    lines = source.splitlines(keepends=True)
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and not node.level:
            if (node.module or "").partition(".")[0] not in packages:
                continue
            old, new = f"from {node.module}", f"from {PRIVATE}.{node.module}"
        elif isinstance(node, ast.Import):
            if not any(alias.name.partition(".")[0] in packages for alias in node.names):
                continue
            if len(node.names) > 1 or "." in node.names[0].name:
                raise ValueError(f"`{ast.unparse(node)}` cannot be moved: use `from … import …`")
            old, new = "import", f"from {PRIVATE} import"
        else:
            continue
        lines[node.lineno - 1] = lines[node.lineno - 1].replace(old.encode(), new.encode(), 1)
    return b"".join(lines)
