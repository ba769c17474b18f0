"""Making and combining masks."""

import operator

from tests.oracle.base import from_bytes, oracle, repeated, to_bits, to_bytes, to_mask, zipped
from tests.oracle.rearranging import highest


def lane_count(call):
    dtype = call.attrs["T"]
    paired = call.choice("RegTrait") == "RegTraitNumTwo" and (dtype.size == 8 or dtype.name == "complex32")
    return (512 if paired else 256) // dtype.size


@oracle("CreateMask")
def create(call):
    count, pattern = lane_count(call), call.choice("MaskPattern")
    if pattern in ("M3", "M4"):
        return to_mask([i % int(pattern[1]) == 0 for i in range(count)])
    lengths = {"ALL": count, "ALLF": 0, "H": count // 2, "Q": count // 4}
    length = lengths[pattern] if pattern in lengths else int(pattern.removeprefix("VL"))
    return to_mask([i < length for i in range(count)])


@oracle("UpdateMask")
def update(call, left):
    count = lane_count(call)
    return to_mask([i < left for i in range(count)]), max(left - count, 0)


@oracle("And.mask", "Or.mask", "Xor.mask")
def logic(call, a, b, mask):
    operation = getattr(operator, f"__{call.name.lower()}__")
    return [operation(x, y) & on for x, y, on in zip(a, b, mask, strict=True)]


@oracle("Not.mask")
def complement(call, a, mask):
    return [(1 - x) & on for x, on in zip(a, mask, strict=True)]


@oracle("Move.mask", "Move.mask_all")
def move(call, a, mask=(1,) * 256):
    return [x & on for x, on in zip(a, mask, strict=True)]


@oracle("Select.mask")
def select(call, a, b, mask):
    return [x if on else y for x, y, on in zip(a, b, mask, strict=True)]


@oracle("Pack.mask")
def pack(call, a):
    return [0] * 128 + a[::2] if highest(call) else a[::2] + [0] * 128


@oracle("UnPack.mask")
def unpack(call, a):
    return to_mask(a[128:] if highest(call) else a[:128])


def groups(call, bits):
    """Each lane's bits as one number, a byte to a bit."""
    return from_bytes(bytes(bits), call.attrs["T"].size)


def ungrouped(call, lanes):
    return list(to_bytes(lanes, call.attrs["T"].size))


@oracle("Interleave.mask")
def interleave(call, a, b):
    both = ungrouped(call, zipped(groups(call, a), groups(call, b)))
    return both[:256], both[256:]


@oracle("DeInterleave.mask")
def deinterleave(call, a, b):
    both = groups(call, a + b)
    return ungrouped(call, both[0::2]), ungrouped(call, both[1::2])


@oracle("MaskGenWithRegTensor")
def from_register(call, a):
    size, first = call.attrs["T"].size, call.attrs["offset"] * len(a)
    return repeated(to_bits(to_bytes(a, size))[first : first + len(a)], size)


@oracle("MoveMask")
def from_vector_mask(call):
    return [call.core.vector_mask >> k // call.attrs["T"].size & 1 for k in range(256)]
