"""Moving lanes within and between registers."""

from collections.abc import Callable

from vfruntime.dtypes import ALL_DTYPES, BYTE_FLOATS, FLOATS, INTEGERS, DType, integer, of_size, uint8, uint16, uint32
from vfruntime.enums import GatherMaskMode, HighLowPart, RegTrait
from vfruntime.isa.family import over, padded, requires
from vfruntime.isa.spec import (
    DST,
    MAY_PAIR,
    Access,
    Attrs,
    Context,
    Effect,
    Illegal,
    Semantics,
    dtypes,
    instruction,
    mask,
    option,
    reg,
)
from vfruntime.lanes import Core, Fault, Lanes, compress, concat, const_bits, interleave, permute, population
from vfruntime.numerics.folds import delayed, running_sum

UNPAIRED_SQUEEZE = Fault(
    "unpaired-squeeze",
    "the byte count of an earlier STORE_REG Squeeze has not been stored, which can hang the core",
    "follow each such Squeeze with one StoreUnAlign(pointer, register, stream)",
)


def _check_interleavable(attrs: Attrs) -> None:
    paired = attrs["trait"] is RegTrait.RegTraitNumTwo
    if paired != (attrs["T"].size == 8):
        wanted = RegTrait.RegTraitNumOne if paired else RegTrait.RegTraitNumTwo
        raise Illegal(f"{attrs['T']} is interleaved only as {wanted.name}", f"use RegTensor[T, {wanted.name}]", "T")


def _two_by_two(key: str) -> Callable[[Semantics], Semantics]:
    return instruction(
        key,
        over(ALL_DTYPES),
        [reg("dst0", access=Access.OUT), reg("dst1", access=Access.OUT), reg("a"), reg("b")],
        check=_check_interleavable,
        moves_lanes=True,
        example=f"{key}(dst0, dst1, a, b)",
    )


@_two_by_two("Interleave")
def zip_lanes(op: Context, a: Lanes, b: Lanes) -> tuple[Lanes, Lanes]:
    """Alternate the lanes of two registers: `dst0` and then `dst1` hold `a[0], b[0], a[1], b[1], ...`.

    The destinations must differ. A 64-bit type needs RegTraitNumTwo.
    """
    middle = a.count // 2
    return interleave(a[:middle], b[:middle]), interleave(a[middle:], b[middle:])


@_two_by_two("DeInterleave")
def unzip_lanes(op: Context, a: Lanes, b: Lanes) -> tuple[Lanes, Lanes]:
    """Undo Interleave: of `a` followed by `b`, `dst0` gets the even lanes and `dst1` the odd ones.

    The destinations must differ. A 64-bit type needs RegTraitNumTwo.
    """
    return concat(a[0::2], b[0::2]), concat(a[1::2], b[1::2])


def _resizing(key: str, results: dict[DType, DType], example: str) -> Callable[[Semantics], Semantics]:
    check_types = requires(key, results)

    def check(attrs: Attrs) -> None:
        check_types(attrs)
        if attrs["trait"] is RegTrait.RegTraitNumTwo and attrs["part"] is HighLowPart.HIGHEST:
            raise Illegal(f"{key} has no HIGHEST part with RegTraitNumTwo", "LOWEST covers all 64 lanes", "part")

    part = option("part", HighLowPart, HighLowPart.LOWEST)
    templates = [dtypes(dict.fromkeys(results.values())), dtypes(results, "U"), part, MAY_PAIR]
    return instruction(key, templates, [DST, reg("a", "U")], check=check, moves_lanes=True, example=example)


@_resizing(
    "Pack",
    {dtype: integer(dtype.size // 2, signed=False) for dtype in INTEGERS[2:]},
    "Pack[uint16, uint32, HighLowPart.LOWEST](dst, a)",
)
def pack(op: Context, a: Lanes) -> Lanes:
    """Keep the low half of each lane, unclamped: `dst[i] = a[i]` in the lower half of `dst`, or with HIGHEST the upper.

    The other half becomes 0. The 64 lanes of a RegTraitNumTwo source fill all of `dst`.
    """
    packed = a.to(op["T"].elem)
    if op["part"] is HighLowPart.HIGHEST:
        return concat(const_bits(0, packed.elem, packed.count), packed)
    return padded(packed, op.lanes_type("dst").lanes)


@_resizing(
    "UnPack",
    {dtype: integer(dtype.size * 2, signed=dtype.kind == "int") for dtype in INTEGERS[:6]},
    "UnPack[int32, int16, HighLowPart.LOWEST](dst, a)",
)
def unpack(op: Context, a: Lanes) -> Lanes:
    """Widen half of a register: `dst[i] = a[i]` from the lower half of `a`, or with HIGHEST the upper.

    Signed lanes extend their sign. A RegTraitNumTwo destination takes all 64 lanes of `a`.
    """
    count = op.lanes_type("dst").lanes
    return (a[:count] if op["part"] is HighLowPart.LOWEST else a[count:]).to(op["T"].elem)


@instruction(
    "Gather.reg",
    [dtypes(of_size(1, 2, 4)), dtypes([uint8, uint16, uint32], "U")],
    [DST, reg("a"), reg("index", "U")],
    check=requires("Gather", {dtype: integer(dtype.size, signed=False) for dtype in of_size(1, 2, 4)}, "T", "U"),
    moves_lanes=True,
    example="Gather(dst, a, index)",
)
def gather(op: Context, a: Lanes, index: Lanes) -> Lanes:
    """Look lanes up in a register: `dst[i] = a[index[i] % lanes]`. The index is unsigned and as wide as the data."""
    return permute(a, index)


@instruction(
    "Squeeze",
    over((*INTEGERS[:6], *FLOATS, *BYTE_FLOATS), option("store", GatherMaskMode, GatherMaskMode.NO_STORE_REG)),
    [DST, reg("a"), mask()],
    effects=lambda attrs: Effect.CORE | Effect.FAULT if attrs["store"] is GatherMaskMode.STORE_REG else Effect.NONE,
    moves_lanes=True,
    example="Squeeze(dst, a, mask)",
)
def squeeze(op: Context, a: Lanes, keep: Lanes) -> Lanes:
    """Compact: the active lanes of `a`, in order and with their bits unchanged, fill `dst` from lane 0. The rest is 0.

    STORE_REG also leaves their size in bytes for the next `StoreUnAlign(pointer, dst, stream)`, which stores that
    much and adds it to AR. That store must come before the next STORE_REG Squeeze.
    """
    active = op.active(keep)
    op.consume(a, active)
    if op["store"] is GatherMaskMode.STORE_REG:
        op.require(op.read(Core.SQUEEZED).eq(0), UNPAIRED_SQUEEZE)
        op.write(Core.SQUEEZED, population(active) * op["T"].size + 1)
    return compress(a, active)


@instruction("Unsqueeze", over(INTEGERS[:6]), [DST, mask()], moves_lanes=True, example="Unsqueeze(dst, mask)")
def count_below(op: Context, bits: Lanes) -> Lanes:
    """Count active lanes: `dst[i]` is the number of them below lane i, for every i.

    That is where Squeeze puts lane i, so `Gather` by it spreads squeezed data out again. int8 wraps past 127.
    """
    return running_sum(delayed(op.active(bits).to(op["T"].elem), 1))
