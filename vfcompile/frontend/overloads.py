"""Choosing the overload and the template arguments that a call means."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import IntEnum
from itertools import product
from typing import Any, NamedTuple

from vfcompile.frontend.frame import Argument
from vfcompile.frontend.values import describe, is_integer, kind_of, plain, type_of
from vfcompile.guards import constant_key
from vfcompile.operation import Operation, Overload, Passing, Slot
from vfruntime.diagnostics import NO_SPAN, Span
from vfruntime.dtypes import DType
from vfruntime.isa.spec import Access, Attrs, Illegal, Param, Role, Template, Variant
from vfruntime.types import Kind

_DEDUCTION_ORDER = {Kind.REG: 0, Kind.POINTER: 1, Kind.SCALAR: 2}


class Call(NamedTuple):
    """`wanted` is how many results the call's use takes: 0 for a statement."""

    operation: Operation
    positional: Sequence[Argument]
    keywords: Mapping[str, Argument]
    wanted: int


class Choice(NamedTuple):
    overload: Overload
    variant: Variant
    arguments: list[tuple[Slot, Argument]]


class Stage(IntEnum):
    """How far an overload got before it failed. The one that got furthest explains the mistake."""

    COUNT = 0
    KINDS = 1
    MISSING = 2
    TEMPLATES = 3
    DEDUCTION = 4
    LEGALITY = 5
    TYPES = 6
    FORM = 7


class Misfit(Exception):
    def __init__(self, stage: Stage, message: str = "", hint: str = "", span: Span = NO_SPAN, depth: int = 0) -> None:
        self.rank = stage, depth
        self.message, self.hint, self.span = message, hint, span


class NoOverload(Exception):
    """No overload fits a call. `misfits` says why not, for each."""

    def __init__(self, misfits: dict[Overload, Misfit]) -> None:
        self.misfits = misfits


def choose(call: Call, chosen_before: dict[Any, Choice]) -> Choice:
    """Raises NoOverload. A call with the types of an earlier one has the same answer."""
    shapes = (type_of(argument.value) or type(argument.value) for argument in call.positional)
    templates = call.operation.templates
    key = call.operation.overloads, templates and constant_key(templates), call.wanted, *call.keywords, *shapes
    if earlier := chosen_before.get(key):
        slots = (slot for slot, _ in earlier.arguments)
        return Choice(earlier.overload, earlier.variant, list(zip(slots, call.positional, strict=True)))
    choice = _search(call)
    if not call.keywords and all(
        slot.passing is Passing.PLAIN and slot.default is None for slot in choice.overload.slots
    ):
        chosen_before[key] = choice
    return choice


def _search(call: Call) -> Choice:
    choices, misfits = [], {}
    for overload in call.operation.overloads:
        try:
            choices.append(fit(call, overload))
        except Misfit as misfit:
            misfits[overload] = misfit
    if not choices:
        raise NoOverload(misfits)
    return min(choices, key=lambda choice: _distance(call, choice))


def _distance(call: Call, choice: Choice) -> tuple[bool, int, bool]:
    """Prefer the number of results that is wanted, then the fewest masks left out, then a register to a mask."""
    overload = choice.overload
    outputs = [overload.params[name] for name in overload.outputs]
    left_out = len(slots_of(call, overload)) - len(choice.arguments)
    return len(outputs) != call.wanted > 0, left_out, any(param.kind is Kind.MASK for param in outputs)


def slots_of(call: Call, overload: Overload) -> tuple[Slot, ...]:
    return overload.value_slots if call.wanted else overload.slots


def fit(call: Call, overload: Overload) -> Choice:
    arguments = _match_arguments(call, overload)
    attrs = _match_templates(call.operation, overload, arguments)
    _deduce(overload, arguments, attrs)
    variant = _variant(call.operation, overload, attrs)
    for slot, argument in arguments:
        if slot.passing in (Passing.PLAIN, Passing.COPY):
            _check_type(call.operation, slot, argument, overload.params[slot.target], variant)
    _check_form(call, overload, variant)
    return Choice(overload, variant, arguments)


def _match_arguments(call: Call, overload: Overload) -> list[tuple[Slot, Argument]]:
    slots, name = slots_of(call, overload), call.operation.name
    if len(call.positional) > len(slots):
        raise Misfit(Stage.COUNT)
    arguments = list(zip(slots, call.positional, strict=False))
    rest = slots[len(arguments) :]
    arguments += [(slot, call.keywords[slot.name]) for slot in rest if slot.name in call.keywords]
    if len(arguments) < len(call.positional) + len(call.keywords):
        raise Misfit(Stage.COUNT)
    missing = [slot for slot in rest if slot.name not in call.keywords and not _optional(call, overload, slot)]
    for position, (slot, argument) in enumerate(arguments):
        if not _has_kind(overload, slot, argument.value):
            message = f"`{slot.name}` of {name} must be {_kind_name(overload, slot)}, not {describe(argument.value)}"
            raise Misfit(Stage.COUNT if missing else Stage.KINDS, message, span=argument.span, depth=position)
    if missing:
        message = f"{name} is missing {' and '.join(f'`{slot.name}`' for slot in missing)}"
        raise Misfit(Stage.MISSING, message, depth=-len(missing))
    defaulted = (slot for slot in rest if slot.default is not None and slot.name not in call.keywords)
    return arguments + [(slot, Argument(slot.default, NO_SPAN)) for slot in defaulted]


def _optional(call: Call, overload: Overload, slot: Slot) -> bool:
    param = overload.params.get(slot.target)
    return slot.default is not None or bool(call.wanted and param and param.role is not Role.DATA)


def _has_kind(overload: Overload, slot: Slot, value: object) -> bool:
    if slot.passing is Passing.TEMPLATE:
        return kind_of(value) in (None, Kind.SCALAR)
    if slot.passing in (Passing.ELEMENTS, Passing.BYTES):
        return is_integer(value)
    return kind_of(value) is overload.params[slot.target].kind


def _kind_name(overload: Overload, slot: Slot) -> str:
    if slot.passing not in (Passing.PLAIN, Passing.COPY):
        return "a compile-time value" if slot.passing is Passing.TEMPLATE else "an integer"
    name = overload.params[slot.target].kind.value
    return f"an {name}" if name.startswith(("Addr", "Un")) else f"a {name}"


def _match_templates(
    operation: Operation, overload: Overload, arguments: list[tuple[Slot, Argument]]
) -> dict[str, Any]:
    """Each explicit argument goes to the next template that takes its kind."""
    attrs = {name: value for name, value in overload.attrs.items() if not isinstance(value, Mapping)}
    remaining = (t for t in overload.instruction.templates if t.name not in overload.attrs)
    for position, given in enumerate(operation.templates):
        template = next((template for template in remaining if isinstance(given, template.accepts)), None)
        if template is None:
            message = f"this form of {operation.name} has no place for {describe(given)} in its square brackets"
            raise Misfit(Stage.TEMPLATES, message, f"it takes {_template_list(operation, overload)}", depth=position)
        attrs[template.name] = given
    for slot, argument in arguments:
        if slot.passing is Passing.TEMPLATE:
            given = plain(argument.value, f"`{slot.name}`")
            if slot.choices and given not in slot.choices:
                message = f"{operation.name} does not take {describe(given)} as `{slot.name}`"
                raise Misfit(Stage.LEGALITY, message, f"it may be {', '.join(map(repr, slot.choices))}", argument.span)
            attrs.update(slot.choices[given] if slot.choices else {slot.target: given})
    return attrs


def _shown(template: Template) -> str:
    accepted = template.accepts if isinstance(template.accepts, tuple) else (template.accepts,)
    if len(template.legal) == 1:
        return repr(template.legal[0])
    return template.name if accepted == (DType,) else " or ".join(kind.__name__ for kind in accepted)


def _template_list(operation: Operation, overload: Overload) -> str:
    written = [_shown(t) for t in overload.instruction.templates if t.written and t.name not in overload.attrs]
    return f"{operation.name}[{', '.join(written)}]" if written else "none"


def _deduce(overload: Overload, arguments: list[tuple[Slot, Argument]], attrs: dict[str, Any]) -> None:
    """Registers decide a dtype before pointers do, and pointers before scalars."""
    typed = [
        (overload.params[slot.target], type_)
        for slot, argument in arguments
        if slot.passing in (Passing.PLAIN, Passing.COPY) and (type_ := type_of(argument.value)) and type_.dtype
    ]
    for param, type_ in sorted(typed, key=lambda pair: _DEDUCTION_ORDER[pair[0].kind]):
        if isinstance(param.dtype, str):
            attrs.setdefault(param.dtype, type_.dtype)
        if param.kind is Kind.REG and type_.element.can_pair:
            attrs.setdefault(param.trait, type_.trait)


def _variant(operation: Operation, overload: Overload, attrs: dict[str, Any]) -> Variant:
    entry = overload.instruction
    dtypes = [template for template in entry.attributes if template.accepts is DType]
    first = attrs.get(dtypes[0].name) if dtypes else None
    if first and overload.dtypes and first not in overload.dtypes:
        hint = f"it takes {', '.join(map(repr, overload.dtypes))}"
        raise Misfit(Stage.LEGALITY, f"{operation.name} does not take {first}", hint)
    for name, value in overload.attrs.items():
        if isinstance(value, Mapping) and first:
            if first.size not in value:
                raise Misfit(Stage.LEGALITY, f"{operation.name} does not take {first}")
            attrs[name] = value[first.size]
    unknown = [template for template in entry.attributes if template.default is None and template.name not in attrs]
    if unknown:
        return _only_variant(operation, overload, attrs, unknown)
    try:
        return entry.variant(**attrs)
    except Illegal as illegal:
        message = illegal.message.replace(entry.name, operation.name, 1)
        raise Misfit(Stage.LEGALITY, message, illegal.hint, depth=_legal_prefix(overload, illegal)) from None


def _legal_prefix(overload: Overload, illegal: Illegal) -> int:
    """An overload that refuses a dtype is nearer to the call than one that refuses its options."""
    refused = next((t for t in overload.instruction.attributes if t.name == illegal.template), None)
    return 2 if refused is None else int(refused.accepts is DType)


def _only_variant(operation: Operation, overload: Overload, attrs: dict[str, Any], unknown: list[Template]) -> Variant:
    """A dtype that no argument shows, such as that of a returned register, is deduced if only one is legal."""
    found = _guesses(overload, attrs, unknown) if all(template.accepts is DType for template in unknown) else []
    if len(found) == 1:
        return _variant(operation, overload, dict(found[0].attrs))
    template = next((template for template in unknown if template.accepts is not DType), unknown[0])
    if not found and template.accepts is DType and template.legal:
        return _variant(operation, overload, {**attrs, template.name: template.legal[0]})  # to learn what is wrong
    hint = f"write {form(operation.name, overload, int(bool(overload.outputs) and not accumulator_of(overload)))}"
    if fields := getattr(template.accepts, "_fields", None):
        hint += f"; make one with `{_shown(template)}({', '.join(fields)})`"
    elif template.accepts is not DType and template.legal:
        hint += f"; `{template.name}` may be {', '.join(map(repr, template.legal))}"
    raise Misfit(Stage.DEDUCTION, f"{operation.name} needs `{template.name}` in square brackets", hint)


def _guesses(overload: Overload, attrs: dict[str, Any], unknown: list[Template]) -> list[Variant]:
    """The legal variants. Where there are several, those that the overload and the entry's `choices` list."""
    entry, names = overload.instruction, [template.name for template in unknown]
    found = []
    for guess in product(*(template.legal for template in unknown)):
        with suppress(Illegal):
            found.append(entry.variant(**attrs, **dict(zip(names, guess, strict=True))))
    if len(found) > 1 and overload.dtypes:
        found = [variant for variant in found if _dtypes_of(variant.attrs)[0] in overload.dtypes] or found
    if len(found) > 1 and entry.choices:
        listed = {_dtypes_of({name: choice.get(name) for name in found[0].attrs}) for choice in entry.choices()}
        found = [variant for variant in found if _dtypes_of(variant.attrs) in listed] or found
    return found


def _dtypes_of(attrs: Attrs) -> tuple[DType, ...]:
    return tuple(value for value in attrs.values() if isinstance(value, DType))


def _check_type(operation: Operation, slot: Slot, argument: Argument, param: Param, variant: Variant) -> None:
    if param.kind not in (Kind.REG, Kind.POINTER):
        return
    expected, found = param.type(variant.attrs), argument.value.type
    if expected != found:
        hint = f"`.view({expected.dtype})` reinterprets the bits"
        if expected.dtype is found.dtype:
            hint = "declare all its registers with the same RegTrait"
        elif param.kind is Kind.REG:
            hint = f"Cast converts the values, and {hint}"
        message = f"`{slot.name}` of {operation.name} must be {expected}, not {found}"
        raise Misfit(Stage.TYPES, message, hint, argument.span)


def _check_form(call: Call, overload: Overload, variant: Variant) -> None:
    name = call.operation.name
    if not call.wanted:
        if len(overload.slots) - len(overload.value_slots) < len(overload.outputs):
            raise Misfit(Stage.FORM, f"the value of {name} is discarded", f"write {form(name, overload, 1)}")
        return
    accumulator = accumulator_of(overload)
    if variant.merging and overload.outputs:
        accumulator = overload.outputs[0]
    if accumulator or not overload.outputs:
        reason = f"reads its destination `{accumulator}`, so it has no value form" if accumulator else "gives no value"
        raise Misfit(Stage.FORM, f"{name} {reason}", f"write it as a statement: {form(name, overload, 0)}")


def accumulator_of(overload: Overload) -> str:
    read = (p.name for p in overload.params.values() if p.access is Access.INOUT and p.kind in (Kind.REG, Kind.MASK))
    return next(read, "")


def form(name: str, overload: Overload, wanted: int) -> str:
    """How a call is written, with the templates that nothing deduces."""
    slots = overload.value_slots if wanted else overload.slots
    results = f"{', '.join(overload.outputs)} = " if wanted else ""
    needed = ", ".join(_shown(template) for template in needed_templates(overload, slots))
    return f"`{results}{name}{f'[{needed}]' if needed else ''}({', '.join(slot.name for slot in slots)})`"


def needed_templates(overload: Overload, slots: Sequence[Slot]) -> list[Template]:
    params = (overload.params.get(slot.target) for slot in slots)
    given = {param.dtype for param in params if param and param.kind in (Kind.REG, Kind.POINTER)}
    given |= {*overload.attrs, *(slot.target for slot in slots if slot.passing is Passing.TEMPLATE)}
    given |= {name for slot in slots for attrs in slot.choices.values() for name in attrs}
    return [t for t in overload.instruction.attributes if t.default is None and t.name not in given]
