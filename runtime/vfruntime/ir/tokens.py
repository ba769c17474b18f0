"""IR text as lines of tokens, and the small things that are made of them: names, types and attributes."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NoReturn, TypeVar

from vfruntime import enums
from vfruntime.diagnostics import CompileError, Diagnostic, Span
from vfruntime.dtypes import DTYPES, DType
from vfruntime.ir.printer import WORD
from vfruntime.types import Kind, Type, pointer_type, register_type, scalar_type

_T = TypeVar("_T")
_STRING = r'"(?:[^"\\]|\\.)*+"?'  # one left open is still one token, or each quote in it would start a new scan
_TOKEN = re.compile(rf"""%(?:[0-9]+|(?:{WORD}|{_STRING})(?:'[0-9]+)?)|{WORD}|[0-9]+|{_STRING}|#.*|\S""")
_LINE = re.compile(r"^[^\S\n]*+[^\s#].*", re.MULTILINE)
_LONGEST_QUOTED_LINE = 1000
_CLASSES = {name: value for name, value in vars(enums).items() if isinstance(value, type)}
_RECORDS: dict[str, Any] = {name: class_ for name, class_ in _CLASSES.items() if issubclass(class_, tuple)}
_WORDS: dict[str, Any] = {"True": True, "False": False, **DTYPES} | {
    repr(member): member for class_ in _CLASSES.values() if issubclass(class_, enums.Choice) for member in class_
}
_KINDS = {kind.value: kind for kind in Kind if kind is not Kind.SCALAR}


class Line:
    """A cursor over the tokens of one line. Past the last, the token is empty."""

    __slots__ = ("file", "number", "text", "tokens", "position")

    def __init__(self, file: str, number: int, text: str) -> None:
        self.file, self.number, self.text = file, number, text
        self.tokens = [*(token for token in _TOKEN.findall(text) if token[0] != "#"), ""]
        self.position = 0

    def span(self, position: int = 0) -> Span:
        token = next(islice(_TOKEN.finditer(self.text), position, None), None)
        start, end = token.span() if token else (len(self.text), len(self.text) + 1)
        return Span(self.file, self.number, start + 1, end + 1, self.text * (len(self.text) < _LONGEST_QUOTED_LINE))

    def fail(self, message: str, position: int | None = None, hint: str = "") -> NoReturn:
        raise CompileError(Diagnostic(message, self.span(self.position if position is None else position), hint))

    def expected(self, what: str) -> NoReturn:
        self.fail(f"expected {what}, found {f'`{self.token[:40]}`' if self.token else 'the end of the line'}")

    @property
    def token(self) -> str:
        return self.tokens[self.position]

    def take(self) -> str:
        """Only for a token that is known not to be empty."""
        self.position += 1
        return self.tokens[self.position - 1]

    def accept(self, token: str) -> bool:
        found = self.tokens[self.position] == token
        self.position += found
        return found

    def expect(self, *tokens: str) -> None:
        for token in tokens:
            if not self.accept(token):
                self.expected(f"`{token}`")

    def end(self) -> None:
        if self.token:
            self.expected("the end of the line")

    def look_up(self, table: dict[str, _T], what: str) -> _T:
        if self.token not in table:
            self.expected(what)
        return table[self.take()]

    def listed(self, item: Callable[[], _T]) -> list[_T]:
        """One item or more, with commas between."""
        items = [item()]
        while self.accept(","):
            items.append(item())
        return items

    def enclosed(self, opening: str, item: Callable[[], _T], closing: str) -> list[_T]:
        self.expect(opening)
        items = [] if self.token == closing else self.listed(item)
        self.expect(closing)
        return items

    def integer(self, digits: int = 9) -> int:
        if not (self.token.isascii() and self.token.isdigit() and len(self.token) <= digits):
            self.expected(f"a number of at most {digits} digits")
        return int(self.take())

    def string(self) -> str:
        if not self.token.startswith('"'):
            self.expected("a string")
        return self.unquoted(self.token)

    def unquoted(self, text: str) -> str:
        """Takes the token, of which `text` is the quoted part."""
        try:
            value: str = json.loads(text)
            value.encode()
        except ValueError:
            self.expected("a valid JSON string")
        self.take()
        return value

    def name(self) -> str:
        if self.token.startswith('"'):
            return self.string()
        if not re.fullmatch(WORD, self.token):
            self.expected("a name")
        return self.take()

    def dtype(self) -> DType:
        return self.look_up(DTYPES, "a dtype")

    def type(self) -> Type:
        if self.token in DTYPES:
            return scalar_type(self.dtype())
        kind = self.look_up(_KINDS, "a type")
        if kind not in (Kind.REG, Kind.POINTER):
            return Type(kind)
        self.expect("[")
        dtype, trait = self.dtype(), enums.RegTraitNumOne
        if kind is Kind.REG and dtype.can_pair and self.accept(","):
            trait = self.look_up({"RegTraitNumTwo": enums.RegTraitNumTwo}, "`RegTraitNumTwo`")
        self.expect("]")
        return register_type(dtype, trait) if kind is Kind.REG else pointer_type(dtype)

    def assignments(self, opening: str, defaults: dict[str, Any], closing: str, *, typed: bool) -> dict[str, Any]:
        """`name=attribute` for some of `defaults`. If `typed`, each has the type of its default, or is a string."""
        remaining = dict(defaults)

        def assignment() -> tuple[str, Any]:
            name = self.token
            self.look_up(remaining, " or ".join(f"`{known}`" for known in remaining) or f"`{closing}`")
            self.expect("=")
            default, position = remaining.pop(name), self.position
            wanted = str if default is None else type(default)
            value = None if typed and _RECORDS.get(self.token, wanted) is not wanted else self.attribute()
            if typed and type(value) is not wanted:
                self.fail(f"`{name}` must be a {wanted.__name__}", position)
            return name, value

        return dict(self.enclosed(opening, assignment, closing))

    def attribute(self) -> Any:
        if self.token.startswith('"'):
            return self.string()
        if self.token.isdigit():
            return self.integer(20)
        if self.token in _RECORDS:
            record = _RECORDS[self.take()]
            return record(**self.assignments("(", record._field_defaults, ")", typed=True))
        return self.look_up(_WORDS, "a dtype, a member of an enum, a number or a string")


def lines(text: str, file: str) -> Iterator[Line]:
    """The lines that are not blank or a comment, and then for ever an empty one after the last."""
    number, counted = 1, 0
    for match in _LINE.finditer(text):
        number += text.count("\n", counted, match.start())
        counted = match.start()
        yield Line(file, number, match.group().rstrip())
    while True:
        yield Line(file, number + text.count("\n", counted), "")
