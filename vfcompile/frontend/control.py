"""Run-time loops and branches: which variables they carry, and which have no value afterwards."""

from collections.abc import Callable, Container, Hashable
from typing import Any

from vfcompile.frontend import scalars
from vfcompile.frontend.builder import Binding, Block, Builder, Operand
from vfcompile.frontend.frame import Flow, Frame
from vfcompile.frontend.values import Constant, Mistake, describe, is_literal, kind_of, rebuilt, type_of
from vfcompile.frontend.variables import BROKEN, Unset, Variable
from vfcompile.guards import constant_key
from vfruntime.diagnostics import Span
from vfruntime.dtypes import DType, int32, int64, uint16, uint32
from vfruntime.ir.graph import For, If, Value
from vfruntime.types import Kind, Type, scalar_type


def _same(one: Any, other: Any) -> bool:
    return one is other or constant_key(one) == constant_key(other)


class _Join:
    """The two sides of a branch, and the results that they yield."""

    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.blocks = Block(), Block()
        self.results: list[Value] = []

    def merge(self, one: Any, other: Any) -> Any:
        """The value after the branch."""
        if _same(one, other):
            return one
        if isinstance(one, tuple) and type(one) is type(other) and len(one) == len(other):
            return rebuilt(one, map(self.merge, one, other, strict=True))
        if kind_of(one) is Kind.SCALAR and kind_of(other) is Kind.SCALAR:
            dtype = scalars.common_type(one, other)
            one, other = (self._converted(*side, dtype) for side in zip(self.blocks, (one, other), strict=True))
        elif not isinstance(one, Value) or type_of(one) != type_of(other):
            hint = "a run-time condition can choose only between run-time values of one type"
            raise Mistake(f"one branch gives {describe(one)} and the other {describe(other)}", hint)
        for block, value in zip(self.blocks, (one, other), strict=True):
            block.region.yields.append(self.builder.value(value))
        self.results.append(Value(one.type))
        return self.results[-1]

    def _converted(self, block: Block, value: Any, dtype: DType) -> Operand:
        with self.builder.inside(block):
            return scalars.convert(self.builder, value, dtype)


def branch(frame: Frame, condition: Value, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
    """Lower both sides of a run-time condition, and merge their values and the variables that they set."""
    builder, span = frame.builder, frame.builder.span
    join = _Join(builder)
    values, flows = [], set()
    for block, side in zip(join.blocks, (then, otherwise), strict=True):
        frame.flow, builder.span = Flow.RUNNING, span
        with builder.inside(block):
            values.append(side())
        flows.add(frame.flow)
    frame.flow, builder.span = flows.pop() if len(flows) == 1 else Flow.MAY_HAVE_RETURNED, span
    value = join.merge(*values)
    for variable in join.blocks[0].bindings | join.blocks[1].bindings:
        frame.variables.bind(variable, *_merged_binding(frame, join, variable))
    builder.add(If(condition, join.blocks[0].region, join.blocks[1].region, join.results, span))
    return value


def _merged_binding(frame: Frame, join: _Join, variable: Variable) -> Binding:
    one, other = (block.bindings.get(variable) or frame.variables.binding(variable) for block in join.blocks)
    present = [side for side in (one, other) if side is not None]
    unset = [side for side in present if isinstance(side.value, Unset)]
    if one is None or other is None or unset:
        setters = [side for side in present if side not in unset]
        if not setters or any(side.value is BROKEN for side in unset):
            return min(unset, key=lambda side: side.value is not BROKEN)
        hint = "give it a value before the `if`, or in both branches"
        return Binding(Unset("is set in only one branch", hint, (setters[0].span, "set here")), setters[0].span)
    try:
        return Binding(join.merge(one.value, other.value), one.span)
    except Mistake:
        related = ((side.span, f"{describe(side.value)} here") for side in present)
        return Binding(Unset("has a different type in each branch", "give it one type", *related), one.span)


def index_type(start: Any, stop: Any, step: Any) -> DType:
    """The first of uint16, int32, uint32 and int64 that holds every index that bounds of these types can give."""

    def extent(bound: Any) -> tuple[int, int]:
        return (bound, bound) if is_literal(bound) else scalars.limits(scalars.dtype_of(bound))

    (lowest, highest), (stop_lowest, stop_highest) = extent(start), extent(stop)
    step_lowest, step_highest = extent(step.number if isinstance(step, Constant) else step)
    if step_highest > 0:
        highest = max(highest, stop_highest - 1)
    if step_lowest < 0:
        lowest = min(lowest, stop_lowest + 1)
    fitting = (t for t in (uint16, int32, uint32) if t.elem.lowest <= lowest and highest <= t.elem.highest)
    return next(fitting, int64)


def loop(frame: Frame, key: Hashable, counter: Variable, bounds: list[Any], body: Callable[[], None]) -> None:
    """Lower a loop over `range(*bounds)`.

    The body first sees each constant as it was before the loop. If it turns out to change one, it is lowered again
    with that variable as a run-time value.
    """
    builder, variables, compilation = frame.builder, frame.variables, frame.compilation
    span, size, reported = builder.span, builder.size, len(compilation.mistakes)
    dtype = index_type(*bounds)
    operands = [builder.value(_typed_bound(bound, dtype)) for bound in bounds]
    entries = compilation.loop_entries.setdefault((key, variables.path), {})
    while True:
        builder.span = span
        _enter(frame, entries)
        with builder.inside(Block(Value(scalar_type(dtype)))) as block:
            variables.bind(counter, block.region.args[0], span)
            body()
            hint = "copy it to a variable that is set before the loop"
            variables.bind(counter, Unset("is the index of a loop that has ended", hint, (span, "the loop")), span)
        learnt = _changed_constants(frame, block, entries)
        if not learnt:
            break
        entries.update(learnt)
        builder.size = size
        del compilation.mistakes[reported:]
    builder.span = span
    _close(frame, block, operands, span)


def _typed_bound(bound: Operand | int, dtype: DType) -> Operand:
    if not isinstance(bound, int):
        return bound
    return scalars.literal(bound, dtype if dtype.elem.lowest <= bound <= dtype.elem.highest else int64)


def _enter(frame: Frame, entries: dict[Hashable, Any]) -> None:
    builder, variables = frame.builder, frame.variables
    for origin, entry in entries.items():
        variable = variables.by_origin[origin]
        before = variables.binding(variable)
        if before is None or isinstance(before.value, Unset):
            continue
        if isinstance(entry, Unset):
            builder.blocks[-1].bindings[variable] = Binding(entry, before.span)
        elif kind_of(before.value) is Kind.SCALAR and not isinstance(before.value, Value):
            builder.blocks[-1].bindings[variable] = Binding(_run_time(frame, before, entry), before.span)


def _run_time(frame: Frame, constant: Binding, type_: Type) -> Any:
    value = constant.value
    try:
        return frame.builder.value(scalars.literal(value, type_.element) if is_literal(value) else value)
    except Mistake as mistake:
        frame.report(mistake.at(constant.span))
        return BROKEN


def _changed_constants(frame: Frame, block: Block, known: Container[Hashable]) -> dict[Hashable, Any]:
    """For each variable that the body must not see as it was before the loop: its type, or why it has no value.

    One that is still a literal waits for the others, as they may yet give it a type.
    """
    certain: dict[Hashable, Any] = {}
    guessed: dict[Hashable, Any] = {}
    for variable, (last, _) in block.bindings.items():
        before = None if variable.origin in known else frame.variables.binding(variable)
        if before is None or isinstance(before.value, Unset) or last is BROKEN or _same(before.value, last):
            continue
        if isinstance(last, Unset):
            certain[variable.origin] = last
        elif kind_of(before.value) is kind_of(last) is Kind.SCALAR and not isinstance(before.value, Value):
            if is_literal(last):
                guessed[variable.origin] = scalar_type(scalars.common_type(before.value, last))
            else:
                certain[variable.origin] = last.type
    return certain or guessed


def _close(frame: Frame, block: Block, bounds: list[Value], span: Span) -> None:
    builder, variables, region = frame.builder, frame.variables, block.region
    initial, results = [], []
    for variable, last in block.bindings.items():
        before = variables.binding(variable)
        after = _after_loop(frame, variable, before, last)
        if before is not None and isinstance(before.value, Value):
            type_ = before.value.type
            first, incoming = block.carried.get(variable) or (
                before.value,
                Value(type_, variables.label(variable, type_)),
            )
            initial.append(first)
            region.args.append(incoming)
            region.yields.append(incoming if isinstance(after, Unset) else builder.value(after))
            results.append(Value(type_, incoming.name))
            if after is incoming:
                continue
            after = after if isinstance(after, Unset) else results[-1]
        variables.bind(variable, after, last.span)
    builder.add(For(bounds, initial, region, results, span))


def _after_loop(frame: Frame, variable: Variable, before: Binding | None, last: Binding) -> Any:
    """What an iteration leaves in a variable, with the type that it had before."""
    value = last.value
    if isinstance(value, Unset):
        return value
    if before is None or isinstance(before.value, Unset):
        if before is not None and before.value is BROKEN:
            return BROKEN
        hint = "give it a value before the loop; declare a register with `RegTensor[T]()`"
        return Unset("is set only inside a loop, which may not run", hint, (last.span, "set here"))
    type_ = type_of(before.value)
    if is_literal(value) and isinstance(before.value, Value) and kind_of(before.value) is Kind.SCALAR:
        return _run_time(frame, last, before.value.type)
    if _same(before.value, value) or (isinstance(before.value, Value) and type_of(value) == type_):
        return value
    scalar = kind_of(before.value) is kind_of(value) is Kind.SCALAR
    hint = f"convert it back with `{type_}(...)`" if scalar else "use another variable"
    if kind_of(before.value) is Kind.SCALAR and kind_of(value) is Kind.REG:
        hint = f"start it as a register, as in `{variable.name} = Duplicate[{value.type.dtype}](0)`"
    problem = "its type" if kind_of(before.value) else "a compile-time value"
    related = ((before.span, f"{describe(before.value)} before the loop"),)
    message = f"`{variable.name}` changes {problem} inside a loop"
    frame.report(Mistake(message, hint, last.span, f"{describe(value)} here", related))
    return BROKEN
