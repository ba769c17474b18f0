"""Every name of the C API, with what it stands for."""

from itertools import chain

from vfcompile.capi import casts, compute, memory
from vfcompile.capi.composites import COMPOSITES
from vfcompile.capi.constants import MEM_TYPE, Position
from vfcompile.capi.spelling import B8, B16, B32
from vfcompile.language import AddrReg, MaskReg, RegTensor, UnalignRegForLoad, UnalignRegForStore
from vfcompile.operation import Operation, Overload
from vfruntime import host
from vfruntime.dtypes import int64, uint64
from vfruntime.enums import MaskPattern

_ON_HOST = {
    "asc_clear_ar_spr": host.ClearSpr,
    "asc_get_squeeze_status": host.GetSpr,
    "asc_set_vector_mask": host.SetVectorMask,
}


def _functions() -> dict[str, Operation]:
    overloads: dict[str, list[Overload]] = {name: [] for name in _ON_HOST}
    for name, overload in chain(memory.spellings(), compute.spellings(), casts.spellings()):
        overloads.setdefault(f"asc_{name}", []).append(overload)
    return {name: Operation(name, found, _ON_HOST.get(name), "vfcompile.capi") for name, found in overloads.items()}


FUNCTIONS = _functions()
CALLEES = {callee.__name__: callee for callee in COMPOSITES}
TYPES = {
    **{f"vector_{dtype.cpp}": RegTensor.__class_getitem__(dtype) for dtype in (*B8, *B16, *B32, int64, uint64)},
    "vector_bool": MaskReg,
    "vector_load_unalign": UnalignRegForLoad,
    "vector_store_unalign": UnalignRegForStore,
    "addr_reg": AddrReg,
    "MEM_TYPE": MEM_TYPE,
}
CONSTANTS = {
    **{f"PAT_{pattern.name}": pattern for pattern in MaskPattern},
    **MEM_TYPE.__members__,
    **Position.__members__,
}
NAMES = {**FUNCTIONS, **CALLEES, **TYPES, **CONSTANTS}
