"""Access to single elements: by a vector of indices, or as a scalar."""

from collections.abc import Iterator
from itertools import product

from vfruntime import lanes as L
from vfruntime.dtypes import ALL_DTYPES, DType, bool_, integer, of_size, uint16, uint32, uint64
from vfruntime.enums import RegTrait, RegTraitNumTwo
from vfruntime.isa.addressing import ANY_DTYPE, require_aligned
from vfruntime.isa.spec import (
    DST,
    FILTERING,
    MAY_PAIR,
    Access,
    Attrs,
    Context,
    Effect,
    Illegal,
    Role,
    dtypes,
    instruction,
    mask,
    pointer,
    reg,
    scalar,
)
from vfruntime.lanes import READ_OUTSIDE, U8, U32, Lanes, Pointer

_INDEX_DTYPES = {1: (uint16,), 2: (uint16,), 4: (uint32,), 8: (uint32, uint64)}
_INDEX_TEMPLATES = [dtypes([uint16, uint32, uint64], "I"), MAY_PAIR, MAY_PAIR._replace(name="index_trait")]
_INDEX = reg("index", "I")._replace(trait="index_trait")


def _check_index(attrs: Attrs) -> None:
    data, index = attrs["T"], attrs["I"]
    legal = _INDEX_DTYPES[data.size]
    if index not in legal:
        raise Illegal(f"{index} cannot index {data}", f"the index may be {' or '.join(map(repr, legal))}", "I")
    if attrs["trait"] is RegTraitNumTwo and data.size != 8:
        raise Illegal(f"a pair of {data} registers has more lanes than its index", "use RegTraitNumOne", "trait")
    if attrs["trait"] is RegTraitNumTwo and index is uint64 and attrs["index_trait"] is not RegTraitNumTwo:
        raise Illegal("a register pair needs 64 indices", "use a uint32 index, or a pair of uint64", "I")


def _check_gather(attrs: Attrs) -> None:
    size = max(attrs["U"].size, 2)
    if attrs["T"].size != size:
        message = f"{attrs['U']} is gathered into {8 * size}-bit lanes, not into {attrs['T']}"
        raise Illegal(message, f"`T` may be {', '.join(map(repr, of_size(size)))}", "T")
    _check_index(attrs)


def _gather_choices() -> Iterator[Attrs]:
    """Only the natural destination of each source, though any of its size is legal."""
    for source, trait, index_trait in product(ALL_DTYPES, RegTrait, RegTrait):
        data = source if source.size > 1 else integer(2, signed=source.kind == "int")
        for index in _INDEX_DTYPES[source.size]:
            yield {"T": data, "U": source, "I": index, "trait": trait, "index_trait": index_trait}


def _indices(index: Lanes, count: int) -> Lanes:
    index = index if index.count == count else index[:count]
    return index.to(U32)


def _gather_bits(op: Context, src: Pointer, source: DType, index: Lanes, active: Lanes) -> Lanes:
    require_aligned(op, src, source.size)
    return op.gather(src, _indices(index, active.count), active, source.elem.unsigned)


@instruction(
    "Gather",
    [dtypes(of_size(2, 4, 8)), dtypes(ALL_DTYPES, "U"), *_INDEX_TEMPLATES],
    [DST, pointer("src", "U"), _INDEX, FILTERING],
    effects=Effect.LOAD,
    check=_check_gather,
    choices=_gather_choices,
    example="Gather(x, src, index, mask)",
)
def _gather(op: Context, src: Pointer, index: Lanes, bits: Lanes) -> Lanes:
    """An active lane i of `dst` is `src[index[i]]`. An inactive lane is 0, and its index is not used.

    `T` is the type `U` of memory, except that 8-bit elements are zero-extended into 16-bit lanes, int8 too. The index
    type `I` is uint16 for 8- and 16-bit elements, uint32 for 32-bit ones, and uint32 or uint64 (of which the low 32
    bits count) for 64-bit ones.
    """
    elem = op["T"].elem
    return _gather_bits(op, src, op["U"], index, op.active(bits)).to(elem.unsigned).view(elem)


def _index_dtype(attrs: Attrs) -> DType:
    return uint16 if attrs["T"].size == 1 else uint32


@instruction(
    "asc_gather",
    [dtypes(of_size(1, 2))],
    [DST, pointer("src"), reg("index", _index_dtype), mask(dtype=_index_dtype, role=Role.FILTERS)],
    effects=Effect.LOAD,
    example="asc_gather(x, src, index, mask)",
)
def _gather_to_even_lanes(op: Context, src: Pointer, index: Lanes, bits: Lanes) -> Lanes:
    """Gather with indices twice as wide as the data: lane `2i` of `dst` is `src[index[i]]`, and odd lanes are 0.

    The mask is read at the width of the index; an inactive lane is 0.
    """
    return L.dilate(_gather_bits(op, src, op["T"], index, op.active(bits)), 2).view(op["T"].elem)


@instruction(
    "Scatter",
    [ANY_DTYPE, *_INDEX_TEMPLATES],
    [
        pointer("dst"),
        reg("src"),
        _INDEX,
        mask(dtype=lambda attrs: uint16 if attrs["T"].size == 1 else attrs["T"], role=Role.FILTERS),
    ],
    effects=Effect.STORE,
    check=_check_index,
    example="Scatter(dst, x, index, mask)",
)
def _scatter(op: Context, dst: Pointer, src: Lanes, index: Lanes, bits: Lanes) -> None:
    """An active lane i of `src` is written to `dst[index[i]]`. The index types are those of Gather.

    An 8-bit register has only 128 indices: lane `2i` goes to `dst[index[i]]`, under a 16-bit mask.
    Among equal indices the device lets any lane win; here it is the highest.
    """
    active = op.active(bits)
    require_aligned(op, dst, op["T"].size)
    op.scatter(dst, _indices(index, active.count), src[::2] if op["T"].size == 1 else src, active)


@instruction("load", [ANY_DTYPE], [scalar("result", access=Access.RETURN), pointer("src")], effects=Effect.SCALAR_LOAD)
def _load_scalar(op: Context, src: Pointer) -> Lanes:
    """The scalar `src[0]`, which must lie in its array."""
    dtype = op["T"]
    require_aligned(op, src, dtype.size)
    op.require((src.offset >= 0) & (src.offset <= src.array_size - dtype.size), READ_OUTSIDE, src)
    value = op.load(src, dtype.elem, 1)[0]
    return value.ne(0).to(U8) if dtype is bool_ else value


@instruction("store", [ANY_DTYPE], [pointer("dst"), scalar("value")], effects=Effect.SCALAR_STORE)
def _store_scalar(op: Context, dst: Pointer, value: Lanes) -> None:
    """`dst[0] = value`."""
    require_aligned(op, dst, op["T"].size)
    op.store(dst, L.splat(value, 1))
