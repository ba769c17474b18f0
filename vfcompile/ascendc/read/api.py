"""Calls of the register API and the C API, under their current names."""

import re
from collections.abc import Callable

import vfcompile

from . import arithmetic
from .model import (
    ADDRESS,
    AUTO,
    MASK,
    UNALIGN,
    VOID,
    Callables,
    Entity,
    Name,
    Pointer,
    Register,
    Scalar,
    Tensor,
    Value,
)
from .module import C_NAMES, REG_NAMES, subscripted
from .syntax import Untranslatable

_RENAMED = {
    "AddCarryOut": "Add", "AddCarryOuts": "AddC", "SubCarryOut": "Sub", "SubCarryOuts": "SubC",
    "CompareScalar": "Compares", "Copy": "Move", "GatherMask": "Squeeze", "PrefixSum": "Unsqueeze",
    "Mula": "MulAddDst", "MaskMov": "Move", "MaskSel": "Select",
    "DataCopyUnAlignPre": "LoadUnAlignPre", "DataCopyUnAlignPost": "StoreUnAlignPost",
    **{f"DataCopy{name}": name for name in ("Gather", "GatherB", "Scatter")},
    **{f"Fused{name}": name for name in ("AbsSub", "ExpSub", "MulDstAdd", "MulsCast")},
    **{f"Mask{name}": name for name in ("Not", "And", "Or", "Xor", "Pack", "UnPack", "Interleave", "DeInterleave")},
}  # fmt: skip
# Older names that stand for a first template argument as well.
_REDUCTIONS = {
    f"Reduce{kind}{suffix}": (current, f"ReduceType.{kind.upper()}")
    for kind in ("Sum", "Max", "Min")
    for suffix, current in (("", "Reduce"), ("WithDataBlock", "ReduceDataBlock"))
} | {"PairReduceSum": ("PairReduceElem", "PairReduce.SUM")}
# Older names that load or store, by whether a pointer comes first.
_COPIES = {"DataCopy": ("LoadAlign", "StoreAlign"), "DataCopyUnAlign": ("LoadUnAlign", "StoreUnAlign")}
_RENAMED_C = [
    (r"asc_create_iter_reg_(b\d+)", r"asc_update_addr_reg_\1"),
    (r"p(?:set|ge)_(b\d+)", r"asc_create_mask_\1"),
    (r"mem_bar", "asc_mem_bar"),
    (r"asc_pack", "asc_pack_to_low"),
    (r"asc_pack_v2", "asc_pack_to_high"),
    (r"asc_squeeze_v2", "asc_squeeze_with_status"),
    (r"asc_loadalign_brc(_postupdate)?", r"asc_loadalign_brc_elem\1"),
    (r"asc_loadalign_brc(_postupdate)?_v2", r"asc_loadalign_brc_datablock\1"),
    (r"asc_loadalign_brc(_postupdate)?_v3", r"asc_loadalign_brc_elem2datablock\1"),
    (r"asc_loadalign_unpack(_postupdate)?_v2", r"asc_loadalign_unpack4\1"),
    (r"asc_storealign_pack(_postupdate)?_v2", r"asc_storealign_pack_quarter\1"),
]
_RESULTS = {
    r"(Create|Update|Move)Mask|asc_(create_mask|update_mask|get_mask_spr)_b\d+": MASK,
    r"CreateAddrReg|asc_update_addr_reg_b\d+": ADDRESS,
}
_TWO_DESTINATIONS = re.compile("interleave|intlv|mull|load", re.I)


def is_c_name(name: str) -> bool:
    return _current_c_name(name) in C_NAMES


def _current_c_name(name: str) -> str:
    return next((re.sub(old, new, name) for old, new in _RENAMED_C if re.fullmatch(old, name)), name)


def find(name: Name) -> Entity | None:
    text = _current_c_name(_RENAMED.get(name.text, name.text))
    if text == "printf":
        return Callables(_printf, lambda: no_value(text))
    if re.fullmatch(r"plt_b(8|16|32)", text):
        return function(text, 2, lambda count, _: apply(f"asc_update_mask_{text[4:]}", [count]))
    if text == "POST_UPDATE":
        return Value("", VOID, static=True)  # The only mode that `plt` has.
    if text in C_NAMES and text.isupper():
        return Value(text, AUTO, static=True)
    is_op = text in REG_NAMES and text[0].isupper() and not isinstance(getattr(vfcompile, text), type)
    if is_op or text in C_NAMES or text in _REDUCTIONS or text in _COPIES:
        current = Name(text, name.arguments)
        return Callables(lambda values: _call(current, values), lambda: _as_value(current))
    return None


def function(name: str, count: int, compute: Callable[..., Value]) -> Callables:
    def call(values: list[Value]) -> Value:
        if len(values) != count:
            raise Untranslatable(f"`{name}` takes {count} arguments")
        return compute(*values)

    return Callables(call, lambda: no_value(name))


def no_value(name: str) -> Value:
    raise Untranslatable(f"`{name}` can only be called")


class NoOverload(Untranslatable):
    """The arguments fit none of the functions of that name."""


class NeedsRegister(Untranslatable):
    """A template parameter that was taken for a dtype turns out to be a register type."""

    def __init__(self, type_variable: str) -> None:
        super().__init__(f"`{type_variable}` is used as a register type, but is given as a dtype")
        self.type_variable = type_variable


def either(own: Callables, built_in: Callables) -> Callables:
    """A name that the file and the API share."""

    def call(values: list[Value]) -> Value:
        try:
            return own.call(values)
        except NoOverload:
            return built_in.call(values)

    return Callables(call, own.as_value)


def _as_value(name: Name) -> Value:
    if name.text in _COPIES:
        no_value(name.text)
    return Value(_spelling(name), AUTO, static=True)


def _spelling(name: Name) -> str:
    """The op with its template arguments. Register types, which C++ lists last, are always deduced."""
    given = [one.text for one in name.arguments or [] if not isinstance(one, Register | Callables)]
    text, first = _REDUCTIONS.get(name.text, (name.text, ""))
    if text == "Reduce" and name.text != "ReduceSum" and first:
        given = given[:1] + given
    return subscripted(text, list(filter(None, [first, *given])))


def _call(name: Name, values: list[Value]) -> Value:
    if name.text in _COPIES:
        name = name._replace(text=_COPIES[name.text][bool(values) and isinstance(values[0].type, Pointer)])
    return apply(_spelling(name), values)


def apply(op: str, values: list[Value]) -> Value:
    """Call an op, or a template parameter that stands for one."""
    name = op.partition("[")[0]
    result = next((type_ for names, type_ in _RESULTS.items() if re.fullmatch(names, name)), AUTO)
    first = values[0].type if values and name in REG_NAMES and result == AUTO else None
    if isinstance(first, Scalar) and not first.known:
        raise NeedsRegister(first.text)
    _note_effects(name, values)
    return Value(f"{op}({', '.join(_operand(name, value, values) for value in values)})", result)


def _operand(name: str, value: Value, values: list[Value]) -> str:
    if isinstance(value.type, Tensor):
        raise Untranslatable(f"`{name}` on a LocalTensor is no part of the register API")
    if not value.text or value.type == VOID:
        raise Untranslatable(f"`{name}` is given a {value.type.text}")
    if not isinstance(value.type, Scalar):
        return value.text
    registers = [one.type for one in values if isinstance(one.type, Register)]
    is_data = registers and "shift" not in name.lower() and not any(isinstance(one.type, Pointer) for one in values)
    return (arithmetic.assignable(value, registers[-1].element) if is_data else arithmetic.exact(value)).text


def _note_effects(name: str, values: list[Value]) -> None:
    """Record what may be written, erring towards more."""
    stores = bool(values) and isinstance(values[0].type, Pointer)
    for position, value in enumerate(values):
        if value.variable is None:
            continue
        if value.type == UNALIGN:
            value.variable.roles.add("Store" if stores else "Load")
        if isinstance(value.type, Scalar):
            value.variable.writes += "updatemask" in name.lower().replace("_", "")
        elif isinstance(value.type, Pointer) or value.type in (UNALIGN, ADDRESS):
            value.variable.writes += 1
        elif not stores:
            second = _TWO_DESTINATIONS.search(name) or values[0].type == MASK != value.type
            value.variable.writes += position == 0 or position == 1 and bool(second)


def _printf(values: list[Value]) -> Value:
    return Value(f"vf.printf({', '.join(arithmetic.pinned(v).text for v in values)})", VOID)
