"""Variables in SSA form. Assignment makes no op: a variable is whichever value it was last given."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

from vfcompile.frontend import scalars
from vfcompile.frontend.builder import Binding, Builder
from vfcompile.frontend.values import Echo, Mistake, describe, is_integer, kind_of, type_of
from vfruntime.diagnostics import Diagnostic, Span
from vfruntime.ir.graph import MAX_OPS, Value
from vfruntime.types import Kind, Type

_UNDEFINED = {
    Kind.REG: "undefined.reg",
    Kind.MASK: "undefined.mask",
    Kind.ADDRESS: "undefined.address",
    Kind.LOAD_STREAM: "undefined.load_stream",
    Kind.STORE_STREAM: "undefined.store_stream",
}


class Variable:
    """`origin` is the same each time that its source is lowered again. `declared` is a type that it must keep."""

    __slots__ = ("name", "own", "origin", "declared", "labels", "blank", "written", "first_read")

    def __init__(self, name: str, path: Hashable, *, own: bool) -> None:
        self.name = name
        self.own = own  # it is the kernel's, not a callee's
        self.origin = name, own, path
        self.declared: Type | None = None
        self.labels: dict[Type, str] = {}
        self.blank: Span | None = None  # where it is declared as a register with no value
        self.written = False
        self.first_read: Span | None = None


class Unset:
    """Why a variable has no value here. With no reason, that follows from a mistake which is already reported."""

    def __init__(self, reason: str = "", hint: str = "", *related: tuple[Span, str]) -> None:
        self.reason, self.hint, self.related = reason, hint, related

    def error(self, name: str) -> Exception:
        return Mistake(f"`{name}` {self.reason}", self.hint, related=self.related) if self.reason else Echo()


BROKEN = Unset()


class Step(NamedTuple):
    """A `.view` or, with a plane, a `.reg[plane]`, that leads from one type to another."""

    source: Type
    target: Type
    plane: int | None = None


class Place(NamedTuple):
    """What can be written: a variable, or a view of one."""

    variable: Variable
    steps: tuple[Step, ...] = ()


def follow(builder: Builder, value: Value, step: Step) -> Value:
    source, target, plane = step
    if plane is not None:
        return builder.apply("plane", value, T=source.dtype, index=plane)
    if source == target:
        return value
    if source.kind is Kind.POINTER:
        return builder.apply("view.pointer", value, T=target.dtype, U=source.dtype)
    return builder.apply(
        "view.reg", value, T=target.dtype, U=source.dtype, trait=target.trait, source_trait=source.trait
    )


def _check_size(items: tuple[Any, ...]) -> None:
    """`a = (a, a)`, unrolled, would make a tuple that nothing can walk."""
    found = list(items)
    for item in found:
        found += item if isinstance(item, tuple) else ()
        if len(found) > MAX_OPS:
            raise Mistake(f"a tuple may hold at most {MAX_OPS:,} items, at all depths")


class Variables:
    """Every variable of one kernel and of the callees inlined in it. `path` tells inlined and unrolled copies apart."""

    def __init__(self, builder: Builder, reserved: Iterable[str]) -> None:
        self.builder = builder
        self.path: tuple[Hashable, ...] = ()
        self.by_origin: dict[Hashable, Variable] = {}
        self._reserved = set(reserved)  # the kernel's own variables keep their names
        self._blanks: set[Value] = set()
        self._taken: set[str] = set()
        self._suffixes: dict[str, int] = {}

    def new(self, name: str, *, own: bool) -> Variable:
        variable = Variable(name, self.path, own=own)
        self.by_origin[variable.origin] = variable
        return variable

    def label(self, variable: Variable, type_: Type) -> str:
        """The name for a variable's values. One that changes its type becomes another variable."""
        if type_ not in variable.labels:
            variable.labels[type_] = variable.name and self.unique(variable.name, own=variable.own)
        return variable.labels[type_]

    def unique(self, stem: str, *, own: bool = False) -> str:
        name = stem
        while name in self._taken or (name in self._reserved and not (own and name == stem)):
            self._suffixes[stem] = self._suffixes.get(stem, 1) + 1
            name = f"{stem}_{self._suffixes[stem]}"
        self._taken.add(name)
        return name

    def declare(self, type_: Type) -> Value:
        """A register that nothing has written."""
        if type_.kind not in _UNDEFINED:
            raise Mistake(f"a kernel cannot make a {type_}", "pass scratch memory as another array")
        register = self.builder.apply(_UNDEFINED[type_.kind], T=type_.dtype, trait=type_.trait)
        if type_.kind in (Kind.REG, Kind.MASK):
            self._blanks.add(register)
        return register

    def binding(self, variable: Variable) -> Binding | None:
        """What a variable holds here. A run-time value from before a loop is carried into it, as it may change."""
        blocks = self.builder.blocks
        depth = len(blocks) - 1
        while variable not in blocks[depth].bindings:
            if not depth:
                return None
            depth -= 1
        found = blocks[depth].bindings[variable]
        if isinstance(found.value, Value):
            for block in blocks[depth + 1 :]:
                if block.is_loop:
                    incoming = Value(found.value.type, self.label(variable, found.value.type))
                    block.carried[variable] = found.value, incoming
                    found = block.bindings[variable] = Binding(incoming, found.span)
        return found

    def bind(self, variable: Variable, value: Any, span: Span) -> None:
        if isinstance(value, tuple):
            _check_size(value)
        elif isinstance(value, Value) and not value.name:
            value.name = self.label(variable, value.type)
        self.builder.blocks[-1].bindings[variable] = Binding(value, span)

    def peek(self, place: Place) -> Any:
        """The value of a place, without counting it as a use."""
        found = self.binding(place.variable)
        if found is None:
            hint = "assign it first; declare a register with `RegTensor[T]()`"
            raise Mistake(f"`{place.variable.name}` is used before it is assigned", hint)
        value = found.value
        if isinstance(value, Unset):
            raise value.error(place.variable.name)
        for step in place.steps:
            value = follow(self.builder, value, step)
        return value

    def read(self, place: Place, span: Span) -> Any:
        self.note_read(place, span)
        return self.peek(place)

    def note_read(self, place: Place, span: Span) -> None:
        place.variable.first_read = place.variable.first_read or span

    def write(self, place: Place, value: Any, span: Span) -> None:
        variable, steps = place
        if isinstance(value, Value) and value in self._blanks:
            variable.blank = span
        else:
            variable.written = True
        if steps or variable.declared:
            value = self.conform(value, steps[-1].target if steps else variable.declared, variable.name)
        for depth, (source, target, plane) in reversed(list(enumerate(steps))):
            if plane is None:
                value = follow(self.builder, value, Step(target, source))
            else:
                pair = self.peek(Place(variable, steps[:depth]))
                value = self.builder.apply("plane.set", pair, value, T=source.dtype, index=plane)
        self.bind(variable, value, span)

    def conform(self, value: Any, type_: Any, name: str) -> Any:
        """A value for something of a fixed type. Only scalars convert."""
        if type_.kind is Kind.SCALAR:
            if type_.element.is_integer and type_of(value) and kind_of(value) is Kind.SCALAR and not is_integer(value):
                hint = f"use another variable, or write `{type_}(...)` to drop the fraction"
                raise Mistake(f"`{name}` is {type_}, so it cannot take {describe(value)}", hint)
            return scalars.convert(self.builder, value, type_.element)
        if type_of(value) != type_:
            raise Mistake(f"`{name}` is {type_}, so it cannot take {describe(value)}", "use another variable")
        return value

    def never_written(self) -> list[Diagnostic]:
        return [
            Diagnostic(
                f"`{variable.name}` is read, but nothing ever writes it",
                variable.first_read,
                "load it or compute it first; `Duplicate(x, 0)` clears a register",
                related=((variable.blank, "declared here"),),
            )
            for variable in self.by_origin.values()
            if variable.blank and variable.first_read and not variable.written
        ]
