"""The parts that messages share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

_MAX_KNOWN = 40


def listed(names: Sequence[str], most: int = 3) -> str:
    """The first few, and how many more there are."""
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more:,} more" if more > 0 else "")


def nearest(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word."""
    by_folded = {name.casefold(): name for name in known}
    if close := get_close_matches(word[:100].casefold(), by_folded, 1, 0.5):
        return f'; did you mean "{by_folded[close[0]]}"?'
    names = listed(list(by_folded.values()), _MAX_KNOWN)
    return f"; the known ones are {names}" if names else ""
