"""Reads a shader's statements and definitions.

Every name but those of uniforms, inputs and entries is changed to one that is unique where it is
seen, because Godot has no overloading and lets no name hide another.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import count
from textwrap import indent

from assets.exporters.live.glsl.expressions import Definition, ExpressionReader, local_name
from assets.exporters.live.glsl.preprocessor import whole_number
from assets.exporters.live.glsl.values import Value

_IGNORED = ("highp", "mediump", "lowp", "smooth", "invariant", "centroid", "noperspective")
_QUALIFIERS = ("const", "uniform", "flat", "in", "out", "inout")


class ShaderReader(ExpressionReader):
    """Reads all of a shader into `definitions`. The functions named in `entries` keep their names.

    It takes the shader to be valid, since the renderer has compiled it.
    """

    def __init__(self, tokens: list[str], entries: Collection[str]) -> None:
        super().__init__(tokens)
        self._entries, self._returns = entries, "void"
        while self.peek():
            self.uses = {}
            self._definition()

    def _definition(self) -> None:
        if self.peek() in ("precision", ";"):
            while self.take() != ";":
                pass
            return
        storage = self._qualifiers() or "global"
        type = self._struct() if self.skip("struct") else self.type()
        if self.peek(1) == "(":
            self._function(type, self.take())
            return
        for name, own, first in self._declarators(type):
            if not (storage == "const" and self._inlined(name, own, first)):
                made = self._define(name, own, storage, kept=storage not in ("const", "global"))
                made.text, made.uses = "" if storage == "uniform" else first, dict(self.uses)
                self.variables[name] = Value(made.name, own)

    def _define(self, name: str, type: str, storage: str, kept: bool = False) -> Definition:
        names = (f"mp_{local_name(name).strip('_')}{number or ''}" for number in count())
        name = name if kept else next(each for each in names if each not in self.definitions)
        return self.definitions.setdefault(name, Definition(name, type, storage))

    def _qualifiers(self) -> str:
        found = []
        while word := self.skip("layout", *_IGNORED, *_QUALIFIERS):
            while word == "layout" and self.take() != ")":
                pass
            found += [word] * (word in _QUALIFIERS)
        return " ".join(found)

    def _struct(self) -> str:
        name, _ = self.take(), self.take("{")
        struct = self.structs[name] = self._define(name, "", "struct")
        while not self.skip("}"):
            self._qualifiers()
            fields = self._declarators(self.type())
            struct.members += [("", type, local_name(field)) for field, type, _ in fields]
        struct.uses, self.uses = self.uses, {struct: None}
        return struct.name

    def _declarators(self, type: str) -> Iterator[tuple[str, str, str]]:
        """The name, type and first value of each, up to the semicolon."""
        while not self.skip(";"):
            name, own, first = self.take(), self.array_of(type), ""
            if self.skip("="):
                first, given = self.assignment().as_type(own)
                own = given if own.endswith("[]") else own
            yield name, own, first
            self.skip(",")

    def _inlined(self, name: str, type: str, first: str) -> bool:
        """A whole constant gives way to its number, since it may be a length or a case."""
        if type != "int" or (number := whole_number(first)) is None or number < 0:
            return False
        self.variables[name] = Value(str(number), type)
        return True

    def _function(self, type: str, name: str) -> None:
        self.take("(")
        self.skip("void")
        with self._scope():
            parameters = self.listed(self._parameter, ")")
            types = [own for _, own, _ in parameters]
            known = self.functions.setdefault(name, [])
            made = next((f for f in known if [own for _, own, _ in f.members] == types), None)
            if made is None:
                made = self._define(name, type, "function", name in self._entries and not known)
                known.append(made)
            made.members, self._returns = parameters, type
            if not self.skip(";"):
                made.text, made.uses = self._body(), self.uses

    def _parameter(self) -> tuple[str, str, str]:
        qualifier, type = self._qualifiers(), self.type()
        name = "unnamed" if self.peek() in (",", ")") else self.take()
        type = self.array_of(type)
        return qualifier if "out" in qualifier else "", type, self._local(name, type)

    def _local(self, name: str, type: str) -> str:
        seen = {value.text for scope in self.variables.maps for value in scope.values()}
        names = (local_name(f"{name}{number or ''}") for number in count())
        self.variables[name] = Value(next(each for each in names if each not in seen), type)
        return self.variables[name].text

    @contextmanager
    def _scope(self) -> Iterator[None]:
        self.variables = self.variables.new_child()
        yield
        self.variables = self.variables.parents

    def _body(self) -> str:
        """A block, or one statement as a block."""
        with self._scope():
            lines = [] if (braced := self.skip("{")) else [self._statement()]
            while braced and not self.skip("}"):
                lines.append(self._statement())
        return "{\n" + indent("".join(f"{line}\n" for line in lines if line), "\t") + "}"

    def _statement(self) -> str:
        if self.peek() == "{":
            return self._body()
        if word := self.skip("if", "while", "switch"):
            text = f"{word} {self._condition()} {self._body()}"
            return f"{text} else {self._body()}" if word == "if" and self.skip("else") else text
        if self.skip("do"):
            return f"do {self._body()} {self.take('while')} {self._condition()}{self.take(';')}"
        if self.skip("for"):
            return self._loop()
        if word := self.skip("case", "default"):
            return (
                " ".join([word, *(each.text for each in self.listed(self.assignment, ":"))]) + ":"
            )
        if word := self.skip("return", "break", "continue", "discard"):
            given = [each.as_type(self._returns).text for each in self.listed(self.expression, ";")]
            return " ".join([word, *given]) + ";"
        return "\n".join(f"{each};" for each in self._simple())

    def _simple(self) -> list[str]:
        """An expression, or each variable of a declaration."""
        constant = "const" in self._qualifiers()
        if not self.at_type():
            found = self.listed(self.expression, ";")
            return [each.text for each in found if not each.text.startswith("gl_ClipDistance")]
        return [
            declared(type, self._local(name, type), first)
            for name, type, first in self._declarators(self.type())
            if not (constant and self._inlined(name, type, first))
        ]

    def _condition(self) -> str:
        return f"{self.take('(')}{self.expression().text}{self.take(')')}"

    def _loop(self) -> str:
        self.take("(")
        with self._scope():
            first, *others = self._simple() or [""]
            start = ", ".join([first, *(each.partition(" ")[2] for each in others)])
            test = "".join(each.text for each in self.listed(self.expression, ";")) or "0 < 1"
            step = "".join(each.text for each in self.listed(self.expression, ")"))
            return f"for ({start}; {test}; {step}) {self._body()}"


def declared(type: str, name: str, first: str = "") -> str:
    item, bracket, length = type.partition("[")
    return f"{item} {name}{bracket}{length}" + f" = {first}" * bool(first)
