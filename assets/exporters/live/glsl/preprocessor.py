"""GLSL's preprocessor: from text to tokens, with includes, switches and macros worked in."""

import ast
import operator
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from render.canvas import source
from render.gpu.source_text import without_comments
from render.scene import MultiplaneError

_TOKEN = re.compile(
    r"[A-Za-z_]\w*|0[xX]\w+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?[fFuU]?"
    r"|<<=|>>=|\+\+|--|<<|>>|&&|\|\||\^\^|##|[-+*/%&|^<>=!]=|\S"
)
_DEFINITION = re.compile(r"(\w+)(?:\(([^)]*)\))?(.*)")
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Mod: operator.mod,
    ast.Div: operator.floordiv, ast.USub: operator.neg, ast.Invert: operator.not_,
    ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le,
    ast.Gt: operator.gt, ast.GtE: operator.ge, ast.BitAnd: operator.and_, ast.BitOr: operator.or_,
}  # fmt: skip


class Untranslatable(MultiplaneError):
    """GLSL that uses something which the translator does not know."""


class _Macro(NamedTuple):
    parameters: list[str] | None
    body: list[str]


def included(text: str) -> str:
    """With the files of resources/shaders that it includes."""
    return re.sub(r'(?m)^#include "([\w/]+\.glsl)"', lambda m: included(source(m[1])), text)


def preprocessed(text: str, defines: Iterable[str] = ()) -> list[str]:
    """Each of `defines` is a name, or a name and a value."""
    head = "".join(f"#define {each}\n" for each in ("__VERSION__ 330", *defines))
    lines = without_comments(re.sub(r"\\\r?\n", "", head + included(text))).splitlines()
    macros: dict[str, _Macro] = {}
    tokens: list[str] = []
    waiting: list[str] = []
    branches: list[bool | None] = []  # True: in this one; False: in none yet; None: past it
    for line in lines:
        if not (directive := re.match(r"\s*#\s*(\w*)\s*(.*)", line)):
            waiting += _TOKEN.findall(line) if all(branches) else ()
            continue
        tokens, waiting = tokens + _expanded(waiting, macros), []
        word, rest = directive[1], directive[2].strip()
        if word in ("if", "ifdef", "ifndef"):
            condition = {"if": rest, "ifdef": f"defined {rest}", "ifndef": f"!defined {rest}"}
            branches.append(_holds(condition[word], macros) if all(branches) else None)
        elif word in ("elif", "else"):
            undecided = branches[-1] is False
            branches[-1] = (word == "else" or _holds(rest, macros)) if undecided else None
        elif word == "endif":
            branches.pop()
        elif word == "undef" and all(branches):
            macros.pop(rest, None)
        elif word == "define" and all(branches) and (found := _DEFINITION.match(rest)):
            names = None if found[2] is None else re.findall(r"\w+", found[2])
            macros[found[1]] = _Macro(names, _TOKEN.findall(found[3]))
    return tokens + _expanded(waiting, macros)


def whole_number(text: str) -> int | None:
    """The value of an expression of whole numbers, or None if it is anything else."""

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Constant(int() as number):
                return number
            case ast.UnaryOp(sign, operand):
                return _OPERATORS[type(sign)](value(operand))
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
                return _OPERATORS[type(sign)](value(left), value(right))
            case ast.BoolOp(sign, operands):
                return (all if isinstance(sign, ast.And) else any)(map(value, operands))
        raise KeyError(node)

    # Python's ~ binds as tightly as GLSL's !, and so stands in for it.
    python = re.sub(r"!(?!=)", "~", text).replace("&&", " and ").replace("||", " or ")
    try:
        return None if "~" in text else int(value(ast.parse(python.strip(), mode="eval").body))
    except (SyntaxError, KeyError, ZeroDivisionError):
        return None


def _holds(condition: str, macros: dict[str, _Macro]) -> bool:
    asked = r"\bdefined\s*(?:\(\s*(\w+)\s*\)|(\w+))"
    text = re.sub(asked, lambda found: str(int((found[1] or found[2]) in macros)), condition)
    tokens = _expanded(_TOKEN.findall(text), macros)
    found = whole_number(" ".join("0" if token.isidentifier() else token for token in tokens))
    if found is None:
        raise Untranslatable(f"#if {condition}")
    return bool(found)


def _expanded(tokens: list[str], macros: dict[str, _Macro]) -> list[str]:
    result, at = [], 0
    while at < len(tokens):
        name, macro, at = tokens[at], macros.get(tokens[at]), at + 1
        if macro is None or (macro.parameters is not None and tokens[at : at + 1] != ["("]):
            result.append(name)
            continue
        given: dict[str, list[str]] = {}
        if macro.parameters is not None:
            arguments, at = _arguments(tokens, at)
            given = dict(zip(macro.parameters, arguments, strict=False))
        words = (_expanded(given[w], macros) if w in given else [w] for w in macro.body)
        body = " ".join(token for word in words for token in word).replace(" ## ", "").split()
        result += _expanded(body, {key: each for key, each in macros.items() if key != name})
    return result


def _arguments(tokens: list[str], start: int) -> tuple[list[list[str]], int]:
    """Those in the brackets that open at `start`, and the place after them."""
    arguments: list[list[str]] = [[]]
    depth = 0
    for at in range(start + 1, len(tokens)):
        if not depth and tokens[at] == ")":
            return arguments, at + 1
        if not depth and tokens[at] == ",":
            arguments.append([])
        else:
            depth += (tokens[at] == "(") - (tokens[at] == ")")
            arguments[-1].append(tokens[at])
    raise Untranslatable("a macro whose brackets do not close")
