"""The value of one cast element, from bits to bits. Types and rounding modes are given by name."""

from tests.oracle import floats
from tests.oracle.floats import FORMATS

INTEGER_BITS = {"int4x2": 4} | {f"{u}int{bits}": bits for u in ("", "u") for bits in (8, 16, 32, 64)}


def limits(name):
    bits = INTEGER_BITS[name]
    return (0, 2**bits - 1) if name.startswith("u") else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


def clamp(name, number):
    lowest, highest = limits(name)
    return min(max(number, lowest), highest)


def decode(name, code):
    """The number that an element's bits stand for. A 4-bit type's element is one nibble."""
    if name in INTEGER_BITS:
        return code - 2 ** INTEGER_BITS[name] if code > limits(name)[1] else code
    return floats.decode_hifloat8(code) if name == "hifloat8" else FORMATS[name].decode(code)


def cast(source, target, code, mode="CAST_RINT", saturate=False, keep_nan=False):
    """`saturate` is what the SatMode and CTRL come to: false for a pair that has no such choice."""
    if source == "fp8_e8m0":
        return 0x7FC0 if code == 0xFF else code << 7
    if target == "fp8_e8m0":
        return code >> 7 & 0xFF
    value = decode(source, code)
    if target in INTEGER_BITS:
        clamps = saturate or (source, target) == ("int16", "uint32") or floats.is_infinite(value)
        whole = (
            value if floats.is_infinite(value) else 0 if floats.is_nan(value) else floats.round_to_integer(value, mode)
        )
        return (clamp(target, whole) if clamps else whole) % 2 ** INTEGER_BITS[target]
    saturate = saturate and not (keep_nan and floats.is_nan(value))
    if target == "hifloat8":
        return floats.encode_hifloat8(FORMATS[source], code, mode, saturate)
    return FORMATS[target].encode(value, mode, saturate)
