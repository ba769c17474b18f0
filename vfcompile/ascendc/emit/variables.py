"""The lines of a C++ function, and which variable holds each value. A value stays in the one that it is given."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from vfruntime.ir.graph import If, Op, Value
from vfruntime.types import Kind, Type

from .expressions import Expr, limits, spelled
from .plan import Plan
from .text import Names, wrapped

_SEARCHED = 8  # of the oldest and of the newest variables with one name, so that a search takes constant time


class Variable:
    """`holds` is its value at the line being written. A counter, a constant or a field `is_fixed`."""

    __slots__ = ("name", "type", "holds", "in_scope", "declared", "is_fixed", "locks")

    def __init__(self, name: str, type_: Type) -> None:
        self.name, self.type = name, type_
        self.holds: Value | None = None
        self.in_scope = self.declared = self.is_fixed = False
        self.locks = 0

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps it from being written."""
        self.locks += 1
        yield
        self.locks -= 1

    @property
    def expr(self) -> Expr:
        return Expr(self.name, self.type, bounds=limits(self.type.element) if self.type.kind is Kind.SCALAR else (0, 0))


class Operand(NamedTuple):
    """A value as an expression, with the variables that this reads."""

    expr: Expr
    reads: frozenset[Variable] = frozenset()


class Variables:
    """`registers` declares the RegTensors, which go at the top. Other variables are declared where first needed."""

    def __init__(self, plan: Plan, names: Names) -> None:
        self.plan, self.names = plan, names
        self.lines: list[str] = []
        self.registers: list[str] = []
        self.operands: dict[Value, Operand] = {}
        self.skipped: list[If] = []
        self._named: dict[tuple[str, bool, Type], list[Variable]] = {}
        self._before: list[dict[Variable, tuple[Value | None, bool]]] = [{}]

    def line(self, code: str) -> None:
        self.lines += wrapped(code, len(self._before))

    @contextmanager
    def block(self, head: Callable[[], str]) -> Iterator[None]:
        """Braces, after a head that may declare a counter.

        What a block overwrites is dead after it, so afterwards each variable can count as it did before.
        """
        self._before.append({})
        self.lines += wrapped(f"{head()} {{", len(self._before) - 1)
        yield
        for variable, (held, in_scope) in self._before.pop().items():
            variable.holds, variable.in_scope, variable.declared = held, in_scope, in_scope
            variable.is_fixed &= in_scope
        self.line("}")

    def is_free(self, variable: Variable, place: int) -> bool:
        held = variable.holds
        is_live = held is not None and self.plan.is_live(held, place, self.skipped)
        return not (is_live or variable.is_fixed or variable.locks)

    def find(self, name: str, type_: Type, suits: Callable[[Variable], bool], *, own: bool = False) -> Variable:
        """A variable of this name that suits, or else a new one."""
        named = self._named.setdefault((name, own, type_), [])
        variable = next((one for one in named[:_SEARCHED] + named[-_SEARCHED:] if not one.in_scope or suits(one)), None)
        if variable is None:
            named.append(variable := Variable(self.names.claim(name, own=own), type_))
        if not variable.in_scope:
            self._before[-1].setdefault(variable, (None, False))
            variable.in_scope = True
        return variable

    def fixed(self, name: str, type_: Type, *, own: bool = False) -> Variable:
        """A variable that the caller declares, and that takes no other value until its block ends."""
        variable = self.find(name, type_, lambda _: False, own=own)
        variable.declared = variable.is_fixed = True
        return variable

    def choose(
        self, value: Value, suits: Callable[[Variable], bool], old: Value | None = None, stem: str = ""
    ) -> Variable:
        """A variable for the value, under its own name if it has one: best the one that has the `old` value."""
        if old is not None and old.name == value.name:
            for variable in self.operands[old].reads:
                if variable.holds is old and variable.type == value.type and suits(variable):
                    return variable
        kind = value.type.kind
        stem = stem or {Kind.SCALAR: "value", Kind.REG: "tmp", Kind.POINTER: "ptr"}.get(kind) or kind.name.lower()
        variable = self.find(value.name or stem, value.type, suits, own=bool(value.name))
        if kind is Kind.REG and not variable.declared and not self.is_blank(value):
            self.registers.append(f"{spelled(value.type)} {variable.name};")
            self._before[-1].pop(variable, None)
            variable.declared = True
        return variable

    def is_blank(self, value: Value) -> bool:
        """Whether it is a RegTensor or a mask that nothing has written, and so is not worth copying."""
        source = self.plan.source.get(value)
        return isinstance(source, Op) and source.instruction.key in ("undefined.reg", "undefined.mask")

    def bind(self, value: Value, variable: Variable, bounds: tuple[int, int] | None = None) -> None:
        self._before[-1].setdefault(variable, (variable.holds, variable.in_scope))
        variable.holds = value
        expr = variable.expr
        self.operands[value] = Operand(expr._replace(bounds=bounds or expr.bounds), frozenset([variable]))

    def declare(self, variable: Variable) -> None:
        if not variable.declared:
            variable.declared = True
            self.line(f"{spelled(variable.type)} {variable.name};")

    def assign(self, variable: Variable, text: str) -> None:
        name = variable.name
        if not variable.declared:
            variable.declared = True
            self.line(f"{spelled(variable.type)} {name} = {text};")
        elif (update := re.fullmatch(r"(\w+) ([-+*&|^]) (\w+)", text)) and update[1] == name:
            self.line(f"{name} {update[2]}= {update[3]};")
        elif text != name:
            self.line(f"{name} = {text};")

    def constant(self, name: str, value: Expr, *, own: bool = False) -> Expr:
        variable = self.fixed(name, value.type, own=own)
        self.line(f"const {spelled(value.type)} {variable.name} = {value.text};")
        return variable.expr._replace(bounds=value.bounds)

    def copy(self, targets: Sequence[Variable], values: Iterable[Value]) -> None:
        """Assign all at once, as in `a, b = b, a`."""
        pairs = [(one, self.operands[v]) for one, v in zip(targets, values, strict=True) if not self.is_blank(v)]
        moves = [(target, source) for target, source in pairs if source.expr.text != target.name]
        read = {variable for target, source in moves for variable in source.reads - {target}}
        written: set[Variable] = set()
        texts = {}
        for target, source in sorted(moves, key=lambda move: move[0] in read):
            texts[target] = source.expr.text
            if not written.isdisjoint(source.reads):
                saved = self.find(f"next_{target.name}", target.type, lambda _: True)
                self.assign(saved, source.expr.text)
                texts[target] = saved.name
            written.add(target)
        for target, text in texts.items():
            self.assign(target, text)
        for target in targets:
            self.declare(target)
