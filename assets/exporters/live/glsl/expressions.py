"""Reads GLSL's expressions, and gives each back as text that the stricter dialects take."""

import re
from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from assets.exporters.live.glsl import values
from assets.exporters.live.glsl.preprocessor import Untranslatable, whole_number
from assets.exporters.live.glsl.values import BUILT_IN_TYPE, Value

T = TypeVar("T")
_LEVELS = "||", "^^", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}
_ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^=")
_GIVEN = {
    "gl_FragCoord": "vec4",
    "gl_Position": "vec4",
    "gl_PointSize": "float",
    "gl_VertexID": "int",
    "gl_InstanceID": "int",
    "gl_ClipDistance": "float[8]",
}


@dataclass(eq=False)
class Definition:
    """Something at the top level of a shader, under its translated name."""

    name: str
    type: str
    storage: str
    """function, struct, const, uniform, global, or the qualifiers of an input or output."""
    text: str = ""
    """A function's or a struct's body, or a variable's first value."""
    members: list[tuple[str, str, str]] = field(default_factory=list)
    """The qualifier, type and name of each parameter or field."""
    uses: dict["Definition", None] = field(default_factory=dict)


def shared_by(function: Definition) -> str:
    """Stands at the end of a call's arguments, for the globals that a dialect may pass along."""
    return f"@{function.name}@"


class ExpressionReader:
    """A cursor on tokens, with the names that are in scope there."""

    def __init__(self, tokens: list[str]) -> None:
        self._tokens, self._at = [*tokens, "", ""], 0
        self.variables: ChainMap[str, Value] = ChainMap({n: Value(n, t) for n, t in _GIVEN.items()})
        self.functions: dict[str, list[Definition]] = {}
        self.structs: dict[str, Definition] = {}
        """These three are by the names in the source."""
        self.definitions: dict[str, Definition] = {}
        self.uses: dict[Definition, None] = {}
        """Of the definition that is being read."""

    def peek(self, ahead: int = 0) -> str:
        return self._tokens[self._at + ahead]

    def take(self, expected: str | None = None) -> str:
        token = self.peek()
        if not token or expected not in (None, token):
            raise Untranslatable(" ".join(self._tokens[max(self._at - 4, 0) : self._at + 3]))
        self._at += 1
        return token

    def skip(self, *tokens: str) -> str:
        """Takes the next token if it is one of these."""
        return self.take() if self.peek() in tokens else ""

    def listed(self, read: Callable[[], T], end: str) -> list[T]:
        """Items between commas, and the token that ends them."""
        items = [] if self.peek() == end else [read()]
        while self.skip(","):
            items.append(read())
        self.take(end)
        return items

    def at_type(self) -> bool:
        return bool(BUILT_IN_TYPE.fullmatch(self.peek())) or self.peek() in self.structs

    def type(self) -> str:
        if not self.at_type():
            raise Untranslatable(f"the type {self.peek()}")
        name = self.take()
        return self.array_of(self._used(self.structs[name].name) if name in self.structs else name)

    def array_of(self, type: str) -> str:
        """With the length in the brackets that follow, if any do."""
        if not self.skip("["):
            return type
        lengths = [whole_number(each.text) for each in self.listed(self.assignment, "]")]
        if None in lengths:
            raise Untranslatable("an array's length")
        return f"{type}[{''.join(map(str, lengths))}]"

    def expression(self) -> Value:
        value = self.assignment()
        while self.skip(","):
            last = self.assignment()
            value = Value(f"{value.text}, {last.text}", last.type)
        return value

    def assignment(self) -> Value:
        value = self._binary(0)
        if self.skip("?"):
            first, _, second = self.expression(), self.take(":"), self.assignment()
            first, second = values.alike([first, second])
            return Value(f"({value.text} ? {first.text} : ({second.text}))", first.type)
        if sign := self.skip(*_ASSIGNMENTS):
            given = self.assignment().with_base(value.base)
            return Value(f"{value.text} {sign} {given.text}", value.type)
        return value

    def _binary(self, level: int) -> Value:
        value = self._unary()
        while (own := _PRECEDENCE.get(self.peek(), -1)) >= level:
            value = values.operated(value, self.take(), self._binary(own + 1))
        return value

    def _unary(self) -> Value:
        if sign := self.skip("-", "+", "!", "~", "++", "--"):
            text, type = self._unary()
            return Value(sign + (f"({text})" if text[0] in "+-" else text), type)
        value = self._primary()
        while sign := self.skip(".", "[", "++", "--"):
            if sign == ".":
                value = self._member(value, self.take())
            elif sign == "[":
                index, _ = self.expression(), self.take("]")
                value = Value(f"{value.text}[{index.text}]", values.element_of(value))
            else:
                value = Value(value.text + sign, value.type)
        return value

    def _member(self, value: Value, name: str) -> Value:
        if self.skip("("):  # only an array's length() is called so
            self.take(")")
            return Value(value.type.partition("[")[2][:-1], "int")
        if struct := self.definitions.get(value.type):
            type = next(type for _, type, own in struct.members if own == local_name(name))
            return Value(f"{value.text}.{local_name(name)}", type)
        return Value(f"{value.text}.{name}", values.vector(value.base, len(name)))

    def _primary(self) -> Value:
        if self.at_type():
            return self._construction(self.type())
        token = self.take()
        if token == "(":
            value, _ = self.expression(), self.take(")")
            return Value(f"({value.text})", value.type)
        if token[0] in "0123456789." or token in ("true", "false"):
            return values.literal(token)
        if self.skip("("):
            return self._call(token, self.listed(self.assignment, ")"))
        if token not in self.variables:
            raise Untranslatable(token)
        self._used(self.variables[token].text)
        return self.variables[token]

    def _construction(self, type: str) -> Value:
        self.take("(")
        arguments = self.listed(self.assignment, ")")
        if type.endswith("]"):
            item = type.partition("[")[0]
            type = f"{item}[{len(arguments)}]"
            return values.called(type, [each.as_type(item) for each in arguments], type)
        if struct := self.definitions.get(type):
            return values.called(type, _passed(arguments, struct), type)
        return values.constructed(type, arguments)

    def _call(self, name: str, arguments: list[Value]) -> Value:
        def fit(function: Definition) -> list[bool]:
            wanted = [type for _, type, _ in function.members]
            if len(wanted) != len(arguments):
                return [False, False]
            tried = _passed(arguments, function), arguments
            return [[each.type for each in given] == wanted for given in tried]

        function = max(self.functions.get(name, ()), key=fit, default=None)
        if function is None or not any(fit(function)):
            return values.built_in(name, arguments)
        given = ", ".join(each.text for each in _passed(arguments, function))
        return Value(f"{self._used(function.name)}({given}{shared_by(function)})", function.type)

    def _used(self, name: str) -> str:
        if name in self.definitions:
            self.uses[self.definitions[name]] = None
        return name


def local_name(name: str) -> str:
    """No dialect reserves a word that ends so, and GLSL ES forbids two underscores in a row."""
    return re.sub(r"_+", "_", f"{name}_")


def _passed(arguments: list[Value], to: Definition) -> list[Value]:
    return [each.as_type(type) for each, (_, type, _) in zip(arguments, to.members, strict=False)]
