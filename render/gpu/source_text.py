"""What GLSL source says where drivers' answers differ."""

import re

_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)


def without_comments(text: str) -> str:
    """Lines keep their numbers."""
    return _COMMENT.sub(lambda match: " " + "\n" * match[0].count("\n"), text)


def array_lengths(text: str, name: str, reported: int) -> tuple[int, int]:
    """How many elements a uniform array has, and how many of them the shader may read.

    Some drivers report the first and some the second, so `reported` only fills in for the source.
    """
    text, word = without_comments(text), re.escape(name)
    declaration = re.compile(
        rf"\buniform\b[^;]*?(?:\b{word}\s*\[([^\]]*)\]|\[([^\]]*)\]\s*{word}\b)"
    )
    size = next(("".join(found).strip() for found in declaration.findall(text)), "")
    if size.isidentifier():
        constant = re.search(rf"(?m)\b{size}(?:\s*=\s*|[ \t]+)(\d+)[ \t]*(?:[;,]|\r?$)", text)
        size = constant[1] if constant else ""
    length = max(int(size), reported) if size.isdecimal() else reported
    indices = re.findall(rf"\b{word}\b(?:\s*\[\s*(\d+)\s*\])?", declaration.sub("", text))
    read = max(map(int, indices)) + 1 if indices and all(indices) else reported
    return length, min(read, reported)
