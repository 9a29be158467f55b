"""Reading and rewriting GLSL as text."""

import re
from functools import lru_cache
from typing import NamedTuple

from render.canvas import source
from render.gpu.source_text import without_comments

_INNERMOST = re.compile(r"\([^()]*\)|\{[^{}]*\}")
_TYPE = r"(?:void|bool|u?int|float|[biu]?vec\d|mat\d(?:x\d)?|sampler\w+)"
_DECLARED = re.compile(rf"(?:\b{_TYPE}\s*(?:\[\w*\])?\s+|,\s*)([A-Za-z_]\w*)")
_UNIFORMS = re.compile(rf"\buniform\s+(?:\w+p\s+)?({_TYPE})\s+([^;]*);")
_DECLARATOR = re.compile(r"(\w+)\s*(\[[^\]]*\])?\s*(?:=((?:[^,()]|\((?:[^()]|\([^()]*\))*\))*))?")
_LITERAL = re.compile(r"(?<![\w.])-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|\btrue\b|\bfalse\b")


class Declaration(NamedTuple):
    """A uniform as the GLSL source declares it."""

    type: str
    initial: tuple[float, ...]
    """The numbers in its initialiser."""


@lru_cache(maxsize=256)
def step_code(name: str, **constants: object) -> str:
    """A file of resources/shaders/filters, with values in place of the given words."""
    text = source(f"filters/{name}.glsl")
    for word, value in constants.items():
        text = re.sub(rf"\b{word}\b", str(value), text)
    return text


def literals(text: str) -> tuple[float, ...]:
    words = {"true": 1.0, "false": 0.0}
    return tuple(words[word] if word in words else float(word) for word in _LITERAL.findall(text))


@lru_cache(maxsize=256)
def declared_uniforms(text: str) -> dict[str, Declaration]:
    """In the order of the source."""
    return {
        name: Declaration(kind, literals(initial))
        for kind, names in _UNIFORMS.findall(without_comments(text))
        for name, _, initial in _DECLARATOR.findall(names)
    }


@lru_cache(maxsize=256)
def global_names(text: str) -> frozenset[str]:
    text, nested = without_comments(text), 1
    while nested:
        text, nested = _INNERMOST.subn(" ", text)
    return frozenset(_DECLARED.findall(text))


def suffixed(text: str, names: frozenset[str], suffix: str) -> str:
    """With these names changed, so that several steps can stand in one shader."""
    return re.sub(
        r'(?<![\w."/])[A-Za-z_]\w*', lambda word: word[0] + suffix * (word[0] in names), text
    )
