"""The machine instructions that each op of the table stands for."""

from functools import lru_cache

from vfruntime.dtypes import DType, bfloat16, float32, fp8_e8m0, half, int32
from vfruntime.enums import DataCopyMode, LoadDist, ReduceType
from vfruntime.isa.spec import Effect, Variant
from vfruntime.timing import device
from vfruntime.timing.device import ADD, LOGIC, MOVE, MULTIPLY, PERMUTE, ByWidth, Cost
from vfruntime.types import Kind

_LOADS = Effect.LOAD | Effect.SCALAR_LOAD
_STORES = Effect.STORE | Effect.SCALAR_STORE


def _named(*groups: tuple[str, Cost | ByWidth]) -> dict[str, Cost | ByWidth]:
    return {name: cost for names, cost in groups for name in names.split()}


# On integers these take two cycles to issue.
_ARITHMETIC = _named(
    ("Abs", device.ABS),
    ("Neg", device.ABS.assumed()),
    ("Add Sub Adds", ADD),
    ("AddC SubC AbsSub Arange", ADD.assumed()),
    ("Mul Muls", MULTIPLY),
    ("Mull Prelu LeakyRelu Axpy MulDstAdd MulAddDst MulsCast", MULTIPLY.assumed()),
)
_OTHERS = _named(
    ("Max Min Maxs Mins And ShiftLefts ShiftRights Duplicate", LOGIC),
    ("Or Xor Not Relu ShiftLeft ShiftRight Move MoveMask ClearSpr", LOGIC.assumed()),
    ("Compare", device.COMPARE),
    ("Compares", device.COMPARE.assumed()),
    ("Select", device.CHOOSE),
    ("Truncate", MULTIPLY.assumed().every(2)),
    ("Exp", device.EXP),
    ("ExpSub", device.EXP.b32.assumed()),
    ("Div", device.DIVIDE),
    ("Ln Log Log2 Log10 Sqrt", ByWidth(*map(Cost.assumed, device.DIVIDE))),
    ("Reduce", device.REDUCE_EXTREME),
    ("ReduceDataBlock", device.REDUCE_BLOCK),
    ("PairReduceElem Interleave DeInterleave Pack UnPack", PERMUTE),
    ("Gather Unsqueeze MaskGenWithRegTensor", PERMUTE.every(4)),
    ("Squeeze", PERMUTE.every(5)),
    ("Histograms", PERMUTE.every(8)),
)
# Making a mask from a count costs nothing that measured kernels show. Addresses are the scalar unit's work.
_FREE = ("CreateMask", "UpdateMask", "CreateAddrReg")
_MERGED_BY_A_MOVE = ("Add", "Max", "Min")
_PRODUCTS = ("Mul", "Muls", "Axpy", "MulAddDst")
_INDEXED = ("Gather", "GatherB", "Scatter", "asc_gather")


@lru_cache(maxsize=4096)
def costs(variant: Variant, unmasked: bool = False) -> tuple[Cost, ...]:
    """A chain of instructions, each of which reads the one before. It is empty if the op is free.

    `unmasked` says that its mask is known to have all lanes.
    """
    name = variant.instruction.name
    if variant.effects & (_LOADS | _STORES):
        return (_access(variant),)
    if name in _FREE or name.islower() or Effect.BARRIER in variant.effects:
        return ()
    main = _compute(variant, unmasked)
    extra = _emulation(variant)
    chain = (main.assumed(), *extra) if extra else (main,)
    return (*chain, MOVE) if variant.merging and name in _MERGED_BY_A_MOVE else chain


def _register_dtypes(variant: Variant) -> list[DType]:
    types = variant.operand_types + variant.result_types
    return [type_.element for type_ in types if type_.kind is Kind.REG]


def _access(variant: Variant) -> Cost:
    name, options = variant.instruction.name, list(variant.attrs.values())
    is_load = bool(variant.effects & _LOADS)
    cost = device.LOAD if is_load else device.VECTOR_STORE
    data = variant.result_types if is_load else variant.operand_types
    registers = sum(type_.trait.value for type_ in data if type_.kind is Kind.REG)
    if name in _INDEXED or DataCopyMode.DATA_BLOCK_COPY in options or registers > 1:
        return cost.assumed().every(2).single_issue()
    if LoadDist.DIST_DS_B8 in options or LoadDist.DIST_DS_B16 in options:
        return cost.assumed().single_issue()
    return cost if registers and name in ("LoadAlign", "StoreAlign") else cost.assumed()


def _compute(variant: Variant, unmasked: bool) -> Cost:
    name, key, dtypes = variant.instruction.name, variant.instruction.key, _register_dtypes(variant)
    if name == "Cast":
        return _cast(set(dtypes))
    found = _ARITHMETIC.get(name) or _OTHERS[name]
    summing = ReduceType.SUM in variant.attrs.values()
    if name == "Reduce" and summing:
        found = device.REDUCE_SUM
    elif key == "Duplicate.lane" or (key == "Duplicate.masked" and not unmasked):
        found = device.BROADCAST
    cost = found if isinstance(found, Cost) else found.b16 if dtypes[0].size == 2 else found.b32
    if dtypes and dtypes[0].is_integer and (name in _ARITHMETIC or (summing and dtypes[0].size == 2)):
        cost = cost.every(2)
    measured = dtypes and set(dtypes) <= {float32, half} and not (name == "ReduceDataBlock" and summing)
    return cost if measured else cost.assumed()


def _cast(pair: set[DType]) -> Cost:
    if pair == {float32, half}:
        return ADD
    if pair == {float32, bfloat16}:
        return ADD.assumed()
    return MULTIPLY.every(2) if pair == {float32, int32} else MULTIPLY.assumed().every(2)


def _emulation(variant: Variant) -> tuple[Cost, ...]:
    """What follows the main instruction of an op that the device has no single instruction for."""
    name, dtypes = variant.instruction.name, _register_dtypes(variant)
    length = _algorithm_length(variant)
    if name == "Cast":
        length = device.SEQUENCE_E8M0_CAST if fp8_e8m0 in dtypes else 0
    elif any(dtype.can_pair for dtype in dtypes):
        length = _wide_length(name)
    elif name == "Div" and dtypes[0].is_integer:
        length = device.SEQUENCE_INTEGER_DIVIDE
    scaling = (MULTIPLY.assumed(),) if name in ("Log2", "Log10") else ()
    return (ADD.assumed(),) * length + scaling


def _wide_length(name: str) -> int:
    if name == "Div":
        return device.SEQUENCE_64_BIT_DIVIDE
    if name == "Reduce":
        return device.SEQUENCE_64_BIT_REDUCE
    return device.SEQUENCE_64_BIT_PRODUCT if name in _PRODUCTS else device.SEQUENCE_64_BIT


def _algorithm_length(variant: Variant) -> int:
    """The extra instructions of the precise modes of Exp, Ln, Sqrt and Div."""
    for mode in variant.attrs.values():
        if hasattr(mode, "algo"):
            algorithm = mode.algo.name
            if algorithm.endswith("FTZ_FALSE") and variant.instruction.name == "Div":
                return device.SEQUENCE_SUBNORMAL_DIVIDE
            if algorithm == "PRECISION_1ULP_FTZ_FALSE":
                return device.SEQUENCE_SUBNORMAL
            if algorithm not in ("INTRINSIC", "PRECISION_1ULP_FTZ_TRUE") or getattr(mode, "precisionMode", False):
                return device.SEQUENCE_EXACT_ROUNDING
    return 0
