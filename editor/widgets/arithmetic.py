"""Arithmetic in number fields: `1280/3`, `2*pi`, and `+=10`, `*2` or `x/2` on the old value."""

import ast
import math
import re
from collections.abc import Callable
from typing import Any

import numpy as np

MAX_LENGTH = 200
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {"sqrt": np.sqrt, "abs": np.abs, "round": np.round}
_SPELLINGS = str.maketrans({",": ".", "^": "**", "×": "*", "÷": "/", "−": "-"})


class Formula:
    """An arithmetic expression, called with the old value `x`, which may be an array.

    Raises `ValueError` for text that is not arithmetic, and for a result that is not finite.
    """

    def __init__(self, text: str) -> None:
        self.text = text.strip()
        source = re.sub(r"(?<![\d.])0+(?=\d)", "", self.text.translate(_SPELLINGS))
        source = re.sub(r"^(?:([-+*/])=|([*/]))(.*)", r"x\1\2(\3)", source)
        if len(source) > MAX_LENGTH:
            raise ValueError(f"a sum has at most {MAX_LENGTH} characters")
        try:
            self._tree = ast.parse(source, mode="eval").body
        except SyntaxError:
            raise self._refusal() from None
        names = (node.id for node in ast.walk(self._tree) if isinstance(node, ast.Name))
        self.relative = "x" in names

    def __call__(self, old: Any = 0.0) -> Any:
        with np.errstate(all="ignore"):
            result = self._value(self._tree, old)
        if not np.isfinite(result).all():
            raise ValueError(f'"{self.text}" has no finite value')
        return result

    def _value(self, node: ast.expr, old: Any) -> Any:
        match node:
            case ast.Constant(value=int() | float() as number):
                return float(number)
            case ast.Name(id="x" | "pi" as name):
                return old if name == "x" else math.pi
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                return _OPERATORS[type(operator)](self._value(left, old), self._value(right, old))
            case ast.UnaryOp(operator, operand) if type(operator) in _OPERATORS:
                return _OPERATORS[type(operator)](self._value(operand, old))
            case ast.Call(ast.Name(id=name), [argument], []) if name in _FUNCTIONS:
                return _FUNCTIONS[name](self._value(argument, old))
        raise self._refusal()

    def _refusal(self) -> ValueError:
        return ValueError(f'"{self.text}" is not a number or a sum')
