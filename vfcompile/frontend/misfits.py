"""Explaining a call that no overload fits."""

from collections import Counter
from contextlib import suppress

from vfcompile.frontend.alternatives import LOAD_FIRST
from vfcompile.frontend.overloads import Call, Misfit, Stage, accumulator_of, fit, form, needed_templates, slots_of
from vfcompile.frontend.values import Mistake, describe, kind_of
from vfcompile.operation import OPERATIONS, Overload, Passing
from vfruntime.isa.spec import Access
from vfruntime.types import Kind

_MOST_FORMS_SHOWN = 3


def explain(call: Call, misfits: dict[Overload, Misfit]) -> Mistake:
    name = call.operation.name
    if not misfits:
        return Mistake(f"{name} works only on the host", "call it before or after the kernel")
    if misplaced := _template_as_argument(call):
        return misplaced
    nearest = sorted(misfits, key=lambda overload: _distance(call, overload))
    best = max((misfits[overload] for overload in nearest), key=lambda misfit: misfit.rank)
    if best.rank[0] > Stage.MISSING:
        return Mistake(best.message, best.hint, best.span)
    if other_form := _other_form(call):
        return other_form
    best, hint = misfits[nearest[0]], _hint(call, nearest)
    if best.rank[0] is Stage.COUNT:
        given = [*(describe(a.value) for a in call.positional), *(f"{keyword}=..." for keyword in call.keywords)]
        return Mistake(f"no form of {name} takes ({', '.join(given)})", hint)
    return Mistake(best.message, hint, best.span)


def _distance(call: Call, overload: Overload) -> tuple[int, bool]:
    """How many arguments and templates would have to be added or removed, and whether the first is wrong."""
    slots = slots_of(call, overload)
    wanted = [param.kind if (param := overload.params.get(slot.target)) else None for slot in slots]
    given = [kind_of(argument.value) for argument in (*call.positional, *call.keywords.values())]
    extra, missing = Counter(given) - Counter(wanted), Counter(wanted) - Counter(given)
    lacking = [
        template
        for template in needed_templates(overload, slots)
        if not any(isinstance(argument, template.accepts) for argument in call.operation.templates)
    ]
    return 2 * extra.total() + missing.total() + 2 * len(lacking), wanted[:1] != given[:1]


def _hint(call: Call, nearest: list[Overload]) -> str:
    name, forms = call.operation.name, []
    for overload in nearest:
        returns = any(param.access is Access.RETURN for param in overload.params.values())
        wanted = returns or bool(call.wanted and overload.outputs and not accumulator_of(overload))
        forms.append(form(name, overload, wanted))
    hint = f"write {' or '.join(list(dict.fromkeys(forms))[:_MOST_FORMS_SHOWN])}"
    kinds = {kind_of(argument.value) for argument in call.positional}
    if f"{name}s" in OPERATIONS and Kind.SCALAR in kinds:
        hint += f"; {name}s takes a scalar"
    elif Kind.SCALAR in kinds and not _takes(call, Kind.SCALAR):
        hint += "; `Duplicate[T](value)` makes a register of a scalar"
    elif Kind.POINTER in kinds and not _takes(call, Kind.POINTER):
        hint += f"; {LOAD_FIRST}"
    return hint


def _takes(call: Call, kind: Kind) -> bool:
    return any(param.kind is kind for overload in call.operation.overloads for param in overload.params.values())


def _template_as_argument(call: Call) -> Mistake | None:
    """`Compare(a, b, CMPMODE.GT)`. Only the C API takes such options in parentheses."""
    name, overloads = call.operation.name, call.operation.overloads
    if any(slot.passing is Passing.TEMPLATE for overload in overloads for slot in overload.slots):
        return None
    templates = [t for overload in overloads for t in overload.instruction.templates if t.name not in overload.attrs]
    for value, span, _ in (*call.positional, *call.keywords.values()):
        if kind_of(value) is None and any(isinstance(value, template.accepts) for template in templates):
            shown = type(value).__name__ if isinstance(value, tuple) else repr(value)
            return Mistake(f"{name} takes {describe(value)} in square brackets", f"write `{name}[{shown}](...)`", span)
    return None


def _other_form(call: Call) -> Mistake | None:
    """The mistake, if the arguments suit the call form that was not used."""
    name = call.operation.name
    for overload in call.operation.overloads:
        if call.wanted and (accumulator := accumulator_of(overload)):
            message = f"{name} reads its destination `{accumulator}`, so it has no value form"
            return Mistake(message, f"write it as a statement: {form(name, overload, 0)}")
        with suppress(Misfit):
            fit(call._replace(wanted=int(not call.wanted)), overload)
            hint = f"write {form(name, overload, 1)}, or as a statement {form(name, overload, 0)}"
            if call.wanted:
                return Mistake(f"when the value of {name} is used, it takes no destination", hint)
            return Mistake(
                f"this value is discarded: as a statement, {name} takes all its arguments, destination first", hint
            )
    return None
