"""The calls that an overload of the C API accepts, each written as the C header would declare it."""

from vfcompile.operation import Passing
from vfruntime.dtypes import DType
from vfruntime.enums import RegTraitNumTwo
from vfruntime.isa.spec import Access
from vfruntime.types import Kind

C_TYPES = {
    Kind.REG: "vector_{}",
    Kind.POINTER: "{}*",
    Kind.SCALAR: "{}",
    Kind.MASK: "vector_bool",
    Kind.ADDRESS: "addr_reg",
    Kind.LOAD_STREAM: "vector_load_unalign",
    Kind.STORE_STREAM: "vector_store_unalign",
}


def variants(overload):
    """One variant for each choice of types. An argument that gives a template takes its first choice."""
    entry, found = overload.instruction, {}
    fixed = dict(overload.attrs)
    for slot in overload.slots:
        fixed |= next(iter(slot.choices.values()), {})
    if entry.name == "Cast":
        return [entry.variant(**fixed)]
    for variant in entry.variants():
        dtypes = tuple(value for value in variant.attrs.values() if isinstance(value, DType))
        wanted = {key: value.get(dtypes[0].size) if isinstance(value, dict) else value for key, value in fixed.items()}
        is_chosen = all(variant.attrs.get(key, value) == value for key, value in wanted.items())
        if is_chosen and RegTraitNumTwo not in variant.attrs.values():
            found.setdefault(dtypes, variant)
    return [variant for dtypes, variant in found.items() if not overload.dtypes or dtypes[0] in overload.dtypes]


def c_type(overload, variant, slot):
    if slot.passing not in (Passing.PLAIN, Passing.COPY):
        return "int16_t" if slot.passing is Passing.TEMPLATE else "int32_t"
    param = overload.params[slot.target]
    dtype = param.type(variant.attrs).dtype
    is_reference = param.access is not Access.IN and slot.passing is Passing.PLAIN
    return C_TYPES[param.kind].format(dtype and dtype.cpp) + "&" * is_reference
