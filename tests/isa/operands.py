"""Seeded operands that mix boundary and random values, and keep an op from faulting."""

from functools import cache

from tests.oracle.base import PARTS, from_bits, repeated, to_bytes, to_mask
from tests.oracle.evaluate import call_of
from tests.oracle.floats import FORMATS
from tests.oracle.memory import alignment
from vfruntime.dtypes import DTYPES, FLOATS, uint32
from vfruntime.enums import PostLiteral
from vfruntime.types import Kind

MEMORY_BYTES = 2048  # what a pointer operand points into


def size_of(type_):
    return 32 if type_.kind is Kind.MASK else type_.dtype.size * (type_.lanes if type_.kind is Kind.REG else 1)


@cache
def boundaries(dtype):
    top = 1 << 8 * dtype.size - 1
    if dtype not in FLOATS:
        small = [0, 1, 2, 3, 7, 8, 127, 128, 255, 256, 2049, 32767, 32768, 65535, 65536, 2**24 + 1, 2**31, 2**32]
        return [n % (2 * top) for n in (*small, *(-n for n in small), top - 1, top, top + 1)]
    form = FORMATS[dtype.name]
    numbers = (0.5, 1, 1.5, 2, 2.5, 7.5, 127.5, 255.5, 448, 464, 32767.5, 57344, 65504, 65520, 2.0**31, 2.0**63)
    normal = 1 << form.fraction
    codes = [0, 0, 1, normal - 1, normal, form.largest, form.largest + 1, form.largest + 2, form.nan - normal // 2 + 1]
    return [code | sign for code in (*codes, form.nan, *map(form.encode, numbers)) for sign in (0, top)]


def element(rng, dtype, tame=False):
    """With `tame`, a float is of moderate size, so that a whole register can be summed."""
    if dtype.name in PARTS:
        part = DTYPES[PARTS[dtype.name]]
        return element(rng, part, tame) | element(rng, part, tame) << 8 * part.size
    if dtype.kind == "bool":
        return rng.getrandbits(1)
    style, bits = rng.random(), 8 * dtype.size
    if dtype in FLOATS and (tame or style < 0.35):
        form = FORMATS[dtype.name]
        magnitude = ((form.bias - 4) << form.fraction) + int(rng.random() * (11 << form.fraction))
        return magnitude | rng.getrandbits(1) << bits - 1
    if style > 0.65:
        return rng.choice(boundaries(dtype))
    code = rng.getrandbits(bits)
    return (code - (1 << bits - 1) >> rng.randrange(bits)) % (1 << bits) if style < 0.35 else code


def elements(rng, dtype, count):
    style = rng.random()
    if style < 0.15:
        return rng.choices([element(rng, dtype) for _ in range(4)], k=count)
    return [element(rng, dtype, tame=style < 0.35) for _ in range(count)]


def mask_bits(rng):
    style, lanes = rng.random(), 256 >> rng.randrange(4)
    if style < 0.15:
        return [1] * 256
    if style < 0.35:
        length = rng.choice([0, 1, lanes - 1, rng.randrange(lanes), rng.randrange(lanes)])
        return to_mask([i < length for i in range(lanes)])
    density = rng.choice([0.03, 0.5, 0.5, 0.9])
    return [int(rng.random() < density) for _ in range(256)]


def address_step(variant):
    """The least step between the addresses that a variant's script accepts."""
    call, key = call_of(variant, None), variant.instruction.key
    if call.choice("Dist"):
        return alignment(call)
    if ".block" in key or key == "GatherB":
        return 32
    size = variant.attrs.get("T", uint32).size
    if key == "StoreUnAlign.mask":
        return 32 // size
    if key in ("StoreUnAlign.ar", "asc_storealign_squeeze_status"):
        return max(size, 4)
    return variant.attrs["U"].size if key == "Gather" else size


def legal_numbers(variant, step, param):
    """The values to draw from, for an operand that is an address, a stride or a count."""
    key, name = step.instruction.key, param.name
    dtype = step.attrs.get("T", uint32)
    size, width = dtype.size, 8 * dtype.size
    lanes = 256 * getattr(step.attrs.get("trait"), "value", 1) // size
    if param.kind is Kind.POINTER:
        return range(256, 384, address_step(variant))
    if param.kind is Kind.ADDRESS:
        return range(0, 128, address_step(variant))
    if key.startswith("CreateAddrReg"):
        return range(8)
    if name == "index" and key != "Gather.reg":
        return range(0, 1024, 32) if key == "GatherB" else [*range(128), *range(2**32, 2**32 + 16)]
    if name in ("block_stride", "repeat_stride"):
        normal = name == "repeat_stride" and step.attrs["postMode"] is PostLiteral.POST_MODE_NORMAL
        return range(5) if normal else [*range(5), 65537]
    if name == "stride" and key == "StoreUnAlignPost.post":
        return [0] if step.attrs["postMode"] is PostLiteral.POST_MODE_NORMAL else range(-8, 8)
    if name == "stride" and "UnAlign" not in key:
        return range(-64, 544, 32) if ".mask" in key else range(-64 // size, 544 // size, 32 // size)
    if name == "stride" and key == "LoadUnAlign.addr" and size == 8:
        return range(0, 65, 2)
    if name in ("stride", "count"):
        beyond = [lanes + 1, 2**31, 2**32 - 1] if key == "UpdateMask" else []
        return [*range(lanes), *[0, 1, lanes, lanes, *beyond] * (lanes // 8)]
    if key.startswith("Shift") and name in ("scalar", "b"):
        return [*range(0 if name == "scalar" else -width - 1, width + 2), 127, 256, 32767]
    if name == "b" and key in ("shl", "shr", "floordiv", "mod"):
        return range(width) if key.startswith("sh") else [code for code in boundaries(dtype) if code]
    return None


def source(variant, step, param, type_):
    """A function from a Random to the bytes of one operand of `step`, which is in the script of `variant`."""
    if type_.kind is Kind.MASK:
        # A stream of 8-byte elements is fed by a squeeze of 4-byte ones, which must then come in twos.
        grain = 8 if step.instruction.key == "Squeeze" and variant.attrs.get("T", uint32).size == 8 else 1
        return lambda rng: from_bits(repeated(mask_bits(rng)[::grain], grain))
    dtype, count = type_.dtype, size_of(type_) // type_.dtype.size
    numbers = legal_numbers(variant, step, param)
    if numbers is None:
        return lambda rng: to_bytes(elements(rng, dtype, count), dtype.size)
    return lambda rng: to_bytes([n % 256**dtype.size for n in rng.choices(numbers, k=count)], dtype.size)
