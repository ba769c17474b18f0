"""The C functions that reach memory, and the barriers and address registers that go with them."""

from collections.abc import Sequence
from typing import Any

from vfcompile.capi.constants import MEM_TYPE
from vfcompile.capi.spelling import B8, B16, B32, INT8, WIDTHS, Spellings, spelt, without
from vfcompile.operation import LoopIndex, Passing, Slot
from vfruntime.dtypes import (
    BYTE_FLOATS,
    PACKED,
    DType,
    float32,
    int8,
    int16,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
)
from vfruntime.enums import DataCopyMode, LoadDist, MaskDist, PostLiteral, SpecialPurposeReg, StoreDist

_NARROW = (*B8, *B16, *B32)
_UNALIGNED = (*_NARROW, int64)
_B64 = (int64, uint64)
_NORMAL, _UPDATE = PostLiteral.POST_MODE_NORMAL, PostLiteral.POST_MODE_UPDATE
_MASK_WORDS = tuple(WIDTHS.values())


def _by_width(dists: type[LoadDist | StoreDist], name: str) -> dict[int, Any]:
    """For each size of element, the distribution with that `_B` suffix."""
    names = {size: f"DIST_{name}_B{8 * size}" for size in (1, 2, 4, 8)}
    return {size: dists[full] for size, full in names.items() if full in dists.__members__}


# What follows `asc_loadalign` or `asc_storealign`, its distribution, and its types.
_LOADS = [
    ("", LoadDist.DIST_NORM, (*_NARROW, *_B64)),
    ("_brc", _by_width(LoadDist, "BRC"), _NARROW),
    ("_brc_elem", _by_width(LoadDist, "BRC"), _NARROW),
    ("_brc_datablock", LoadDist.DIST_BLK, _NARROW),
    ("_brc_elem2datablock", _by_width(LoadDist, "E2B"), (*B16, *B32)),
    ("_upsample", _by_width(LoadDist, "US"), (*B8, *B16)),
    ("_downsample", _by_width(LoadDist, "DS"), (*B8, *B16)),
    ("_unpack", _by_width(LoadDist, "UNPACK"), _NARROW),
    ("_unpack4", LoadDist.DIST_UNPACK4_B8, B8),
]
_MASK_LOADS = {"": MaskDist.DIST_NORM, "_upsample": MaskDist.DIST_US, "_downsample": MaskDist.DIST_DS}
_STORES = [
    ("", StoreDist.DIST_NORM, _NARROW),
    ("_1st", _by_width(StoreDist, "FIRST_ELEMENT"), _NARROW),
    ("_pack", _by_width(StoreDist, "PACK"), (*B16, *B32, *_B64)),
    ("_pack_quarter", StoreDist.DIST_PACK4_B32, B32),
]
_MASK_STORES = {"": MaskDist.DIST_NORM, "_pack": MaskDist.DIST_PACK}


def spellings() -> Spellings:
    for family in (_loads, _stores, _blocks, _indexed, _load_streams, _store_streams, _control):
        yield from family()


def _addressed(name: str, key: str, arguments: Sequence[str], dtypes: Sequence[DType], dist: Any) -> Spellings:
    """An access at a pointer, plus an integer, and plus an address register. An offset comes before any mask."""
    pointer = "src" if key.startswith("Load") else "dst"
    offset = Slot("offset", pointer, Passing.BYTES if key.endswith(".mask") else Passing.ELEMENTS)
    yield name, spelt(key, arguments, dtypes, dist=dist)
    yield name, spelt(key, _with_offset(arguments, offset), dtypes, dist=dist)
    yield name, spelt(f"{key}.addr", _with_offset(arguments, "offset"), dtypes, dist=dist)


def _updating(name: str, key: str, arguments: Sequence[str], dtypes: Sequence[DType], dist: Any) -> Spellings:
    overload = spelt(f"{key}.post", _with_offset(arguments, "offset"), dtypes, dist=dist, postMode=_UPDATE)
    yield f"{name}_postupdate", overload


def _with_offset(arguments: Sequence[str], offset: str | Slot) -> list[str | Slot]:
    return [*arguments[:-1], offset, "mask"] if arguments[-1] == "mask" else [*arguments, offset]


def _loads() -> Spellings:
    deinterleaving = _by_width(LoadDist, "DINTLV")
    for forms in (_addressed, _updating):
        for suffix, dist, dtypes in _LOADS:
            yield from forms(f"loadalign{suffix}", "LoadAlign", ("dst", "src"), dtypes, dist)
        for suffix, mask_dist in _MASK_LOADS.items():
            yield from forms(f"loadalign{suffix}", "LoadAlign.mask", ("dst", "src"), [uint32], mask_dist)
        yield from forms("loadalign_deintlv", "LoadAlign.dual", ("dst0", "dst1", "src"), _NARROW, deinterleaving)
    for suffix, mask_dist in _MASK_LOADS.items():
        yield f"loadalign_mask{suffix}", spelt("LoadAlign.mask", ("dst", "src"), [uint32], dist=mask_dist)


def _stores() -> Spellings:
    for suffix, dist, dtypes in _STORES:
        name, arguments = f"storealign{suffix}", ("dst", "src") if suffix == "_1st" else ("dst", "src", "mask")
        yield from _addressed(name, "StoreAlign", arguments, dtypes, dist)
        yield from _updating(name, "StoreAlign", arguments, without(dtypes, *BYTE_FLOATS, *PACKED), dist)
    for suffix, mask_dist in _MASK_STORES.items():
        for forms in (_addressed, _updating):
            yield from forms(f"storealign{suffix}", "StoreAlign.mask", ("dst", "src"), _MASK_WORDS, mask_dist)
    dtypes, dist = without(_NARROW, float32), _by_width(StoreDist, "INTLV")
    yield from _addressed("storealign_intlv", "StoreAlign.dual", ("dst", "src0", "src1"), dtypes, dist)


def _blocks() -> Spellings:
    strides, blocks = ("block_stride", "repeat_stride", "mask"), DataCopyMode.DATA_BLOCK_COPY
    for suffix, passing, mode in (("", Passing.COPY, _NORMAL), ("_postupdate", Passing.PLAIN, _UPDATE)):
        arguments = ("dst", Slot("src", "src", passing), *strides)
        load = spelt("LoadAlign.block.post", arguments, _NARROW, dataMode=blocks, postMode=mode)
        yield f"loadalign{suffix}", load
        yield f"loadalign{suffix}", spelt(f"asc_loadalign{suffix}.block", arguments, [int64])
        if mode is _NORMAL:
            yield "loadalign_datablock_strided", load
        stored = (Slot("dst", "dst", passing), "src", *strides)
        store = spelt("StoreAlign.block.post", stored, without(_NARROW, *PACKED), dataMode=blocks, postMode=mode)
        yield f"storealign{suffix}", store


def _indexed() -> Spellings:
    arguments = ("dst", "src", "index", "mask")
    for source, target in ((int8, int16), (uint8, uint16), *((dtype, dtype) for dtype in (*B16, *B32))):
        yield "gather", spelt("Gather", arguments, T=target, U=source)
    yield "gather", spelt("asc_gather", arguments, (*BYTE_FLOATS, *B16))
    yield "gather_datablock", spelt("GatherB", arguments, (*_NARROW, *_B64))
    yield "gather_datablock", spelt("GatherB", arguments[:-1], (*_NARROW, *_B64))
    yield "scatter", spelt("Scatter", arguments, (*INT8, *B16, *B32))


def _load_streams() -> Spellings:
    yield "load", spelt("Load", ("dst", "src"), _UNALIGNED)
    yield "loadunalign_pre", spelt("LoadUnAlignPre", ("ureg", "src"), _UNALIGNED)
    yield "loadunalign_pre", spelt("LoadUnAlignPre.addr", ("ureg", "src", "offset"), _UNALIGNED)
    arguments = ("dst", "ureg", "src")
    yield "loadunalign", spelt("LoadUnAlign", arguments, _UNALIGNED)
    yield "loadunalign_postupdate", spelt("LoadUnAlign.post", (*arguments, "count"), _UNALIGNED, postMode=_UPDATE)
    yield "loadunalign_postupdate", spelt("LoadUnAlign.addr", (*arguments, "offset", "inc"), _UNALIGNED)


def _store_streams() -> Spellings:
    yield "store", spelt("Store", ("dst", "src"), _UNALIGNED)
    yield "store", spelt("Store.count", ("dst", "src", "count"), _UNALIGNED)
    unmoved, ureg = Slot("dst", "dst", Passing.COPY), Slot("ureg", "ureg")  # C puts `ureg` before the data
    yield "storeunalign", spelt("StoreUnAlign.post", (unmoved, ureg, "src", "count"), _UNALIGNED, postMode=_UPDATE)
    name, arguments = "storeunalign_postupdate", ("dst", ureg, "src")
    yield name, spelt("StoreUnAlign.post", (*arguments, "count"), _UNALIGNED, postMode=_UPDATE)
    yield name, spelt("StoreUnAlign.addr", (*arguments, "offset"), _UNALIGNED, postMode=_UPDATE)
    yield name, spelt("StoreUnAlign.ar", arguments, _UNALIGNED, postMode=_UPDATE)
    yield name, spelt("StoreUnAlign.mask", arguments, (uint16, uint32))
    name, key = "storeunalign_post", "StoreUnAlignPost"
    yield name, spelt(f"{key}.post", (unmoved, ureg, "offset"), _UNALIGNED, postMode=_NORMAL)
    yield name, spelt(f"{key}.addr", ("dst", ureg, "offset"), _UNALIGNED)
    yield name, spelt(f"{key}.ar", ("dst", ureg), _UNALIGNED)
    yield f"{name}_postupdate", spelt(f"{key}.post", ("dst", ureg, "offset"), _UNALIGNED, postMode=_UPDATE)
    yield "squeeze_and_storeunalign_finalize", spelt(f"{key}.ar", ("dst", ureg), _UNALIGNED)


def _control() -> Spellings:
    barriers = {kind: dict(zip(("src", "dst"), kind.value, strict=True)) for kind in MEM_TYPE}
    for key in ("LocalMemBar", "asc_mem_bar"):  # each refuses the other's kinds
        yield "mem_bar", spelt(key, [Slot("kind", "", Passing.TEMPLATE, choices=barriers)])
    for name in ("clear_ar_spr", "squeeze_and_storeunalign_init"):
        yield name, spelt("ClearSpr", [], spr=SpecialPurposeReg.AR)
    offset = Slot("offset", "dst", Passing.BYTES, default=0)
    yield "storealign_squeeze_status", spelt("asc_storealign_squeeze_status", ("dst", offset), [uint32])
    for depth in range(1, 5):
        key = "CreateAddrReg" if depth == 1 else f"CreateAddrReg.{depth}"
        counters = {f"index{k}": LoopIndex(depth - 1 - k) for k in range(depth)}
        for width, dtype in WIDTHS.items():
            yield f"update_addr_reg_{width}", spelt(key, [f"stride{k}" for k in range(depth)], (), counters, T=dtype)
