"""The one rule for replacing a file that the user has not asked to save over."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from assets.files import identity
from render.scene import MultiplaneError

MAX_LISTED = 20


class OverwriteError(MultiplaneError):
    """Nothing was written, since `files` would have been lost."""

    def __init__(self, files: Sequence[Path]) -> None:
        self.files = list(files)
        super().__init__(
            "nothing was written, since it would replace files that may hold your work; "
            f"--force replaces them:\n{file_list(files)}"
        )


def check_overwrite(
    targets: Iterable[Path],
    sources: Iterable[Path],
    may_replace: Callable[[list[Path]], bool],
    is_expendable: Callable[[Path], bool] = lambda file: False,
) -> None:
    """Raises `MultiplaneError` unless all `targets` may be written.

    `sources` never may. Any other file may if it is empty or expendable. The rest go to
    `may_replace` in one list.
    """
    protected, at_risk = set(map(identity, sources)), []
    for target in filter(os.path.lexists, targets):
        if identity(target) in protected:
            raise MultiplaneError(f"{target}: it would replace a file that it is made from")
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise MultiplaneError(f"{target}: cannot write it: it is read-only, or a folder")
        if target.is_symlink() or (target.stat().st_size and not is_expendable(target)):
            at_risk.append(target)
    if at_risk and not may_replace(at_risk):
        raise OverwriteError(at_risk)


def file_list(files: Sequence[Path]) -> str:
    more = len(files) - MAX_LISTED
    return "\n".join([*map(str, files[:MAX_LISTED]), *[f"and {more:,} more"] * (more > 0)])
