"""The C functions on registers and masks."""

from vfcompile.capi.constants import HALVES
from vfcompile.capi.spelling import (
    IEEE,
    INT8,
    INT16,
    INT32,
    INTS,
    NUMBERS,
    WIDTHS,
    Spellings,
    constant,
    spelt,
    without,
)
from vfruntime.dtypes import (
    BYTE_FLOATS,
    FLOATS,
    bfloat16,
    float32,
    fp8_e4m3fn,
    fp8_e5m2,
    fp8_e8m0,
    half,
    hifloat8,
    int8,
    int16,
    int32,
    uint8,
    uint16,
    uint32,
)
from vfruntime.enums import (
    CMPMODE,
    GatherMaskMode,
    HighLowPart,
    HistogramsBinType,
    HistogramsType,
    IndexOrder,
    MaskMergeMode,
    PairReduce,
    ReduceType,
    RegLayout,
    RoundMode,
)

_COPY = ("dst", "src")
_UNARY = (*_COPY, "mask")
_BINARY = ("dst", "src0", "src1", "mask")
_SCALAR = ("dst", "src", "value", "mask")
_TWO_TO_TWO = ("dst0", "dst1", "src0", "src1")
_WITH_CARRY = ("carry", "dst", "src0", "src1", "carry_src", "mask")

_SIGNED = (int8, int16, int32, *IEEE)
_WIDE = (*INT16, *INT32, *IEEE)
_MOVABLE = (*NUMBERS, *BYTE_FLOATS)
_ZEROING = MaskMergeMode.ZEROING

# These take no options: C's name, the table's key, C's arguments and C's types.
_PLAIN = [
    ("add", "Add", _BINARY, NUMBERS),
    ("add", "Add.carry", ("carry", *_BINARY), [uint32]),
    ("addc", "AddC", _WITH_CARRY, [uint32]),
    ("sub", "Sub", _BINARY, NUMBERS),
    ("sub", "Sub.carry", ("carry", *_BINARY), [uint32]),
    ("subc", "SubC", _WITH_CARRY, [uint32]),
    ("mul", "Mul", _BINARY, without(NUMBERS, *INT8)),
    ("mull", "Mull", (*_TWO_TO_TWO, "mask"), INT32),
    ("div", "Div", _BINARY, _WIDE),
    ("max", "Max", _BINARY, NUMBERS),
    ("min", "Min", _BINARY, NUMBERS),
    ("add_scalar", "Adds", _SCALAR, NUMBERS),
    ("mul_scalar", "Muls", _SCALAR, _WIDE),
    ("max_scalar", "Maxs", _SCALAR, NUMBERS),
    ("min_scalar", "Mins", _SCALAR, without(NUMBERS, bfloat16)),
    ("abs", "Abs", _UNARY, _SIGNED),
    ("neg", "Neg", _UNARY, _SIGNED),
    ("relu", "Relu", _UNARY, (int32, *IEEE)),
    ("prelu", "Prelu", _BINARY, IEEE),
    ("leakyrelu", "LeakyRelu", _SCALAR, IEEE),
    ("exp", "Exp", _UNARY, IEEE),
    ("ln", "Ln", _UNARY, IEEE),
    ("log", "Log", _UNARY, IEEE),
    ("sqrt", "Sqrt", _UNARY, IEEE),
    ("abs_sub", "AbsSub", _BINARY, IEEE),
    ("axpy", "Axpy", _SCALAR, IEEE),
    ("madd", "MulDstAdd", _BINARY, IEEE),
    ("mula", "MulAddDst", _BINARY, without(NUMBERS, *INT8)),
    ("and", "And", _BINARY, (*NUMBERS, fp8_e4m3fn, fp8_e5m2)),
    ("and", "And.mask", _BINARY, ()),
    ("or", "Or", _BINARY, (*INTS, *IEEE)),
    ("or", "Or.mask", _BINARY, ()),
    ("xor", "Xor", _BINARY, INTS),
    ("xor", "Xor.mask", _BINARY, ()),
    ("not", "Not", _UNARY, (*INTS, *IEEE)),
    ("not", "Not.mask", _UNARY, ()),
    ("shiftleft", "ShiftLeft", _BINARY, INTS),
    ("shiftright", "ShiftRight", _BINARY, INTS),
    ("shiftleft_scalar", "ShiftLefts", _SCALAR, INTS),
    ("shiftright_scalar", "ShiftRights", _SCALAR, INTS),
    ("select", "Select", _BINARY, without(_MOVABLE, fp8_e8m0)),
    ("select", "Select.mask", _BINARY, ()),
    ("copy", "Move", _UNARY, NUMBERS),
    ("copy", "Move.mask", _UNARY, ()),
    ("copy", "Move.mask_all", _COPY, ()),
    ("intlv", "Interleave", _TWO_TO_TWO, _MOVABLE),
    ("deintlv", "DeInterleave", _TWO_TO_TWO, _MOVABLE),
    ("gather", "Gather.reg", (*_COPY, "index"), without(_MOVABLE, float32)),
    ("unsqueeze", "Unsqueeze", ("dst", "mask"), INTS),
]
_ROUNDINGS = {
    "rint": RoundMode.CAST_RINT,
    "round": RoundMode.CAST_ROUND,
    "floor": RoundMode.CAST_FLOOR,
    "ceil": RoundMode.CAST_CEIL,
    "trunc": RoundMode.CAST_TRUNC,
}


def spellings() -> Spellings:
    for name, key, arguments, dtypes in _PLAIN:
        yield name, spelt(key, arguments, dtypes, mode=MaskMergeMode.MERGING if key == "Move" else _ZEROING)
    for name, rounding in _ROUNDINGS.items():
        yield name, spelt("Truncate", _UNARY, FLOATS, roundMode=rounding, mode=_ZEROING)
    for family in (_comparisons, _changing_width, _reductions, _fills, _rearrangements, _masks):
        yield from family()


def _comparisons() -> Spellings:
    for mode in CMPMODE:
        name = mode.name.lower()
        yield name, spelt("Compare", _BINARY, without(NUMBERS, bfloat16) if mode is CMPMODE.NE else NUMBERS, mode=mode)
        yield f"{name}_scalar", spelt("Compares", _SCALAR, NUMBERS, mode=mode)


def _changing_width() -> Spellings:
    for suffix, layout in (("", RegLayout.ZERO), ("_v2", RegLayout.ONE)):
        yield f"exp_sub{suffix}", spelt("ExpSub", _BINARY, T=float32, U=half, layout=layout, mode=_ZEROING)
        yield f"muls{suffix}", spelt("MulsCast", _SCALAR, T=half, U=float32, layout=layout)
    yield "exp_sub", spelt("ExpSub", _BINARY, T=float32, U=float32, layout=RegLayout.ZERO, mode=_ZEROING)
    position = constant("pos", "layout", HALVES)
    yield "exp_sub_half2float", spelt("ExpSub", (*_BINARY, position), T=float32, U=half, mode=_ZEROING)
    yield "mul_scalar_float2half_rn", spelt("MulsCast", (*_SCALAR, position), T=half, U=float32)


def _reductions() -> Spellings:
    for kind in ReduceType:
        name, adds = f"reduce_{kind.name.lower()}", kind is ReduceType.SUM
        dtypes = without(_WIDE, *INT16) if adds else _WIDE
        yield name, spelt("Reduce", _UNARY, dtypes, type=kind, mode=_ZEROING)
        key = "ReduceDataBlock.widen" if adds else "ReduceDataBlock"
        yield f"{name}_datablock", spelt(key, _UNARY, dtypes, type=kind, mode=_ZEROING)
    yield "pair_reduce_sum", spelt("PairReduceElem", _UNARY, IEEE, type=PairReduce.SUM, mode=_ZEROING)
    for name, counts in (("frequency", HistogramsType.FREQUENCY), ("cumulative", HistogramsType.ACCUMULATE)):
        for bins in HistogramsBinType:
            histogram = spelt("Histograms", _UNARY, T=uint8, U=uint16, mode=bins, type=counts)
            yield f"{name}_histogram_{bins.name.lower()}", histogram


def _fills() -> Spellings:
    dtypes = without(_MOVABLE, hifloat8)
    yield "duplicate_scalar", spelt("Duplicate", ("dst", "value"), dtypes)
    for merge, mode in (("", _ZEROING), ("_merge", MaskMergeMode.MERGING)):
        yield f"duplicate_scalar{merge}", spelt("Duplicate.masked", ("dst", "value", "mask"), dtypes, mode=mode)
        for end, pos in (("", HighLowPart.LOWEST), ("_highest", HighLowPart.HIGHEST)):
            yield f"duplicate{end}{merge}", spelt("Duplicate.lane", _UNARY, dtypes, pos=pos, mode=mode)
    for name, order in (("arange", IndexOrder.INCREASE_ORDER), ("arange_descend", IndexOrder.DECREASE_ORDER)):
        yield name, spelt("Arange", ("dst", "value"), _SIGNED, order=order)


def _rearrangements() -> Spellings:
    yield "squeeze", spelt("Squeeze", _UNARY, _MOVABLE, store=GatherMaskMode.NO_STORE_REG)
    yield "squeeze_with_status", spelt("Squeeze", _UNARY, _MOVABLE, store=GatherMaskMode.STORE_REG)
    for pack, unpack, part in (("low", "lower", HighLowPart.LOWEST), ("high", "upper", HighLowPart.HIGHEST)):
        for narrow, wide in ((uint8, uint16), (uint16, uint32)):
            yield f"pack_to_{pack}", spelt("Pack", _COPY, T=narrow, U=wide, part=part)
        yield f"pack_to_{pack}", spelt("Pack.mask", _COPY, part=part)
        yield f"unpack_{unpack}", spelt("UnPack", _COPY, (*INT16, *INT32), part=part)
        yield f"unpack_{unpack}", spelt("UnPack.mask", _COPY, part=part)


def _masks() -> Spellings:
    for width, dtype in WIDTHS.items():
        yield f"create_mask_{width}", spelt("CreateMask", [constant("pattern", "pattern")], T=dtype)
        yield f"update_mask_{width}", spelt("UpdateMask", ["count"], T=dtype)
        yield f"intlv_{width}", spelt("Interleave.mask", _TWO_TO_TWO, T=dtype)
        yield f"deintlv_{width}", spelt("DeInterleave.mask", _TWO_TO_TWO, T=dtype)
        if dtype is not uint8:
            yield f"get_mask_spr_{width}", spelt("MoveMask", [], T=dtype)
    for name in ("copy", "extract_mask"):
        yield name, spelt("MaskGenWithRegTensor", (*_COPY, constant("part", "offset")), (uint16, uint32))
