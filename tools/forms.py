"""The ways to call an overload, which the stubs and the reference both list."""

from typing import NamedTuple

from vfcompile.frontend.overloads import accumulator_of
from vfcompile.operation import Overload, Slot
from vfruntime.enums import MaskMergeMode
from vfruntime.isa.spec import Role


class Form(NamedTuple):
    """A statement has no `results`. `optional` is the argument that may be left out, if one may."""

    slots: tuple[Slot, ...]
    results: tuple[str, ...]
    optional: Slot | None


def forms(overload: Overload) -> list[Form]:
    """The statement and then the value form, where each exists."""
    found = []
    if len(overload.slots) - len(overload.value_slots) == len(overload.outputs):
        found.append(_form(overload, overload.slots, ()))
    if overload.outputs and not accumulator_of(overload) and not _always_merges(overload):
        found.append(_form(overload, overload.value_slots, overload.outputs))
    return found


def _always_merges(overload: Overload) -> bool:
    defaults = {template.name: template.default for template in overload.instruction.attributes}
    return {**defaults, **overload.attrs}.get("mode") is MaskMergeMode.MERGING


def _form(overload: Overload, slots: tuple[Slot, ...], results: tuple[str, ...]) -> Form:
    for last in slots[-1:]:
        param = overload.params.get(last.target)
        if last.default is not None or (results and param and param.role is not Role.DATA):
            return Form(slots, results, last)
    return Form(slots, results, None)


def paragraphs(overload: Overload) -> list[str]:
    return overload.instruction.doc.split("\n\n")
