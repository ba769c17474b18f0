"""Lowering a call of an op: its operands, and the variables that it writes."""

from typing import Any

from vfcompile.frontend import scalars
from vfcompile.frontend.alternatives import LOAD_FIRST
from vfcompile.frontend.builder import Builder, Operand
from vfcompile.frontend.frame import Argument, Frame
from vfcompile.frontend.overloads import Call, Choice, NoOverload, choose
from vfcompile.frontend.values import Constant, Mistake, describe, is_integer, is_literal, type_of
from vfcompile.frontend.variables import Place, Step, follow
from vfcompile.operation import LoopIndex, Passing, Slot
from vfruntime.dtypes import int64, uint8
from vfruntime.ir.graph import Value
from vfruntime.isa.spec import Access, Param
from vfruntime.types import Kind, Type, pointer_type
lazy from vfcompile.frontend.misfits import explain

# These work in steps, so a destination of another width must not be one of their sources.
_NOT_IN_PLACE = frozenset({"MulsCast", "ExpSub", "Abs"})


def call_operation(frame: Frame, call: Call) -> Any:
    """Emit the op. Its value is its results, less those that go to reference arguments."""
    try:
        choice = choose(call, frame.compilation.choices)
    except NoOverload as failure:
        raise explain(call, failure.misfits) from None
    variant, span = choice.variant, frame.builder.span
    passed = {slot.target: (slot, a) for slot, a in choice.arguments if slot.passing in (Passing.PLAIN, Passing.COPY)}
    written = {
        param.name: reference(
            passed[param.name][1], type_, f"{call.operation.name} writes `{passed[param.name][0].name}`"
        )
        for param, type_ in zip(variant.results, variant.result_types, strict=True)
        if param.name in passed and passed[param.name][0].passing is Passing.PLAIN
    }
    _check_destinations(call, choice, written)
    needed = zip(variant.operands, variant.operand_types, strict=True)
    operands = [_operand(frame, choice, param, type_, passed.get(param.name)) for param, type_ in needed]
    returned = []
    for param, result in zip(variant.results, frame.builder.emit(variant, *operands), strict=True):
        if param.name in written:
            frame.variables.write(written[param.name], result, span)
        elif param.access is not Access.INOUT:
            returned.append(result)
    return returned[0] if len(returned) == 1 else tuple(returned) or None


def reference(argument: Argument, type_: Type, reason: str) -> Place:
    """The place for a reference parameter."""
    if argument.place is None:
        found = "a constant" if is_literal(argument.value) or isinstance(argument.value, Constant) else "an expression"
        hint = "assign it to a local variable first, and pass that"
        raise Mistake(f"{reason}, so it must be a variable, not {found}", hint, argument.span)
    if type_of(argument.value) not in (None, type_):
        message = f"{reason}, so it must be a {type_} variable, not {describe(argument.value)}"
        raise Mistake(message, f"declare one, as in `left: {type_} = ...`, and pass that", argument.span)
    return argument.place


def _check_destinations(call: Call, choice: Choice, written: dict[str, Place]) -> None:
    name, places = call.operation.name, list(written.values())
    if len(places) > 1 and any(_overlap(a, b) for k, a in enumerate(places) for b in places[:k]):
        raise Mistake(f"the results of {name} must go to different registers", "declare a second register")
    if places and choice.variant.instruction.name in _NOT_IN_PLACE:
        result = choice.variant.result_types[0]
        for slot, (value, span, place) in choice.arguments:
            if slot.target not in written and place and _overlap(place, places[0]) and value.type != result:
                raise Mistake(f"the destination of {name} cannot be its source", "declare a second register", span)


def _overlap(one: Place, other: Place) -> bool:
    planes = [{step.plane for step in place.steps} - {None} for place in (one, other)]
    return one.variable is other.variable and (not all(planes) or planes[0] == planes[1])


def _operand(frame: Frame, choice: Choice, param: Param, type_: Type, passed: tuple[Slot, Argument] | None) -> Operand:
    builder = frame.builder
    if passed is None:
        return _implied(builder, choice, param, type_)
    slot, argument = passed
    try:
        if argument.place and param.access is not Access.IN and slot.passing is Passing.PLAIN:
            value = frame.variables.peek(argument.place)  # a later argument may have changed it
        else:
            value = frame.use(argument)
        if param.kind is Kind.SCALAR:
            return scalars.convert(builder, value, type_.element)
    except Mistake as mistake:
        raise mistake.at(argument.span) from None
    held: Value = value
    return _displaced(builder, held, param, choice) if param.kind is Kind.POINTER else held


def _displaced(builder: Builder, pointer: Value, param: Param, choice: Choice) -> Value:
    """The pointer, plus any offset that the call gives as an argument of its own."""
    for slot, given in choice.arguments:
        if slot.target == param.name and slot.passing is Passing.ELEMENTS:
            pointer = offset(builder, pointer, given.value)
        elif slot.target == param.name and slot.passing is Passing.BYTES:
            as_bytes = Step(pointer.type, pointer_type(uint8))
            moved = offset(builder, follow(builder, pointer, as_bytes), given.value)
            pointer = follow(builder, moved, Step(as_bytes.target, as_bytes.source))
    return pointer


def _implied(builder: Builder, choice: Choice, param: Param, type_: Type) -> Operand:
    if param.kind is Kind.MASK:
        return builder.all_lanes(param.lanes_type(choice.variant.attrs).mask_step if param.dtype else 1)
    value: Any = choice.overload.implied[param.name]
    if isinstance(value, LoopIndex):
        indices = [block.region.args[0] for block in reversed(builder.blocks) if block.is_loop]
        if value.outwards >= len(indices):
            raise Mistake("this call has more strides than there are loops around it", "give one stride for each loop")
        value = indices[value.outwards]
    return scalars.convert(builder, value, type_.element)


def offset(builder: Builder, pointer: Value, elements: Any, *, backwards: bool = False) -> Value:
    """`pointer + elements`, or `pointer - elements`."""
    if not is_integer(elements):
        raise Mistake(f"a pointer moves by an integer, not by {describe(elements)}", LOAD_FIRST)
    count = scalars.convert(builder, elements, int64)
    if backwards:
        count = scalars.unary(builder, "neg", count)
    if isinstance(count, Constant) and not count.bits:
        return pointer
    return builder.apply("offset", pointer, count, T=pointer.type.dtype)
