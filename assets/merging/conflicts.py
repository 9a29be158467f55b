"""What a merge reports where it could not take both sides' changes."""

from enum import Enum
from typing import NamedTuple


class Cause(Enum):
    """The kinds of conflict, each with its wording. Our side always wins."""

    BOTH_CHANGED = "{ours} and {theirs} both changed it; kept as in {ours}"
    REMOVED_BY_THEM = "{theirs} removed it, but {ours} changed or uses it; kept"
    REMOVED_BY_US = "{ours} removed it, but {theirs} changed or uses it; left out"
    NO_PLACE = "{theirs} put it where {ours} has no place for it; kept as in {ours}"


class Conflict(NamedTuple):
    """One change of their side that is not in the result."""

    owner: str
    """Such as `entity "lamp"`."""
    cause: Cause
    path: tuple[str, ...] = ()
    """To the field, in the names of the file."""
    detail: str = ""

    @property
    def place(self) -> str:
        place = f"{self.owner}: {'.'.join(self.path)}" if self.path else self.owner
        return f"{place} ({self.detail})" if self.detail else place

    def line(self, ours: str, theirs: str) -> str:
        """For the user, given what to call the two sides."""
        return f"{self.place}: {self.cause.value.format(ours=ours, theirs=theirs)}"
