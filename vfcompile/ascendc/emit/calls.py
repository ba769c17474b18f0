"""A call of an op, as the instruction table spells it."""

from collections.abc import Iterator, Mapping
from enum import Enum
from typing import Any

from vfcompile.operation import Operation, Passing
from vfruntime.dtypes import DType
from vfruntime.enums import CMPMODE, CastTrait, PairReduce, ReduceType, RegTrait, RoundMode, SpecialPurposeReg
from vfruntime.isa.spec import Instruction, Param, Template, Variant
from vfruntime.types import Kind
lazy from vfcompile import capi

from .expressions import REG
from .text import Names

_OUTSIDE_REG = (CMPMODE, RoundMode, SpecialPurposeReg)
_NEVER_IMPLIED = (CMPMODE, ReduceType, PairReduce)  # they have defaults, but say what the op does


class Calls:
    """`options` declares the structs that templates are given."""

    def __init__(self, names: Names) -> None:
        self.options: list[str] = []
        self._names = names
        self._declared: dict[str, str] = {}
        self._callees: dict[Variant, str] = {}

    def call(self, variant: Variant, arguments: Mapping[str, str]) -> str:
        """`arguments` has the text for each parameter, by name."""
        entry = variant.instruction
        if is_c_only(entry):
            return f"{entry.name}({', '.join(_c_arguments(variant, arguments))})"
        return f"{self._callee(variant)}({', '.join(arguments[p.name] for p in entry.params if p.name in arguments)})"

    def _callee(self, variant: Variant) -> str:
        """With template arguments up to the last that C++ could not work out."""
        entry = variant.instruction
        if variant not in self._callees:
            templates = [template for template in entry.templates if template.written]
            while templates and _is_implied(templates[-1], variant):
                templates.pop()
            scalars = {param.name: param for param in entry.params}
            values = (
                scalars[t.scalar].type(variant.attrs).dtype if t.scalar else variant.attrs[t.name] for t in templates
            )
            arguments = ", ".join(map(self._argument, values))
            self._callees[variant] = REG + entry.name + (f"<{arguments}>" if arguments else "")
        return self._callees[variant]

    def _argument(self, value: Any) -> str:
        if not isinstance(value, tuple):
            return _constant(value)
        struct = type(value).__name__
        if repr(value) not in self._declared:
            name = (
                "cast_trait" if isinstance(value, CastTrait) else f"{struct.removesuffix('SpecificMode').lower()}_mode"
            )
            name = self._declared[repr(value)] = self._names.claim(name)
            self.options.append(f"static constexpr {REG}{struct} {name} = {{{', '.join(map(_constant, value))}}};")
        return ("" if isinstance(value, CastTrait) else "&") + self._declared[repr(value)]


def is_c_only(entry: Instruction) -> bool:
    return entry.name.startswith("asc_")


def _c_arguments(variant: Variant, arguments: Mapping[str, str]) -> Iterator[str]:
    operation: Operation = getattr(capi, variant.instruction.name)
    for slot in next(one for one in operation.overloads if one.instruction is variant.instruction).slots:
        if slot.passing in (Passing.PLAIN, Passing.COPY):
            yield arguments[slot.target]
        yield from (choice.name for choice, attrs in slot.choices.items() if attrs.items() <= variant.attrs.items())


def deduces_type(param: Param, variant: Variant) -> bool:
    """Whether C++ takes a template argument from this scalar, which must then have just the right type."""
    return isinstance(param.dtype, str) or any(one.scalar == param.name for one in variant.instruction.templates)


def _is_implied(template: Template, variant: Variant) -> bool:
    if template.scalar:
        return True
    value = variant.attrs[template.name]
    if isinstance(value, DType):
        params = variant.instruction.params
        return any(param.dtype == template.name and param.kind in (Kind.REG, Kind.POINTER) for param in params)
    return value is template.default and not isinstance(value, _NEVER_IMPLIED)


def _constant(value: Any) -> str:
    if isinstance(value, DType):
        return value.cpp
    if isinstance(value, RegTrait):
        return REG + value.name
    if isinstance(value, Enum):
        enum = type(value).__name__
        return f"{'AscendC::' if isinstance(value, _OUTSIDE_REG) or enum.endswith('Algo') else REG}{enum}::{value.name}"
    return str(value).lower()
