"""Primitives that a target has no good instruction for, written in ones that it has."""

from vfruntime import lanes as L
from vfruntime.lanes import F16, F32, F64, I32, I64, U16, U32, Lanes
from vfruntime.native.targets import Target


def rewrite(node: Lanes, target: Target) -> Lanes | None:
    if node.prim == "div" and node.elem.kind != "f" and node.count and node.elem.bits <= 32:
        return None if node.args[1].prim == "const" else _quotient(*node.args)
    if node.prim == "histogram" and node.elem == U16:  # some cores add to 16 bits in memory at half the speed
        return Lanes("histogram", node.args, U32, node.count).to(U16)
    if node.prim == "convert" and not target.converts_half:
        if node.elem == F16:
            return _to_half(node.args[0])
        if node.args[0].elem == F16:
            return _from_half(node.args[0])
    return None


def _quotient(a: Lanes, b: Lanes) -> Lanes:
    """A float with twice the bits cannot round a quotient up to the next whole number."""
    safe = L.select(b.eq(0) | b.eq(-1) if a.elem.kind == "i" else b.eq(0), 1, b)
    if a.elem.bits < 32:
        quotient = (a.to(I32).to(F32) / safe.to(I32).to(F32)).to(I32).to(a.elem)
    else:
        whole = L.integral(a.to(F64) / safe.to(F64), "trunc")
        quotient = (whole + 1.5 * 2.0**52).view(I64).to(a.elem)
    return L.select(b.eq(0), -1, L.select(b.eq(-1), -a, quotient) if a.elem.kind == "i" else quotient)


def _from_half(x: Lanes) -> Lanes:
    bits = x.view(U16).to(U32)
    magnitude = (bits & 0x7FFF) << 13
    finite = (magnitude.view(F32) * 2.0**112).view(U32)
    return (L.select(magnitude >= 0x7C00 << 13, magnitude | 0x7F800000, finite) | (bits & 0x8000) << 16).view(F32)


def _to_half(x: Lanes) -> Lanes:
    magnitude = abs(x).view(U32)
    normal = (magnitude - (112 << 23) + 0xFFF + (magnitude >> 13 & 1)) >> 13
    subnormal = (abs(x) + 0.5).view(U32) - F32.encode(0.5)
    finite = L.select(abs(x) < 2.0**-14, subnormal, L.minimum(normal, 0x7C00))
    return (L.select(x.ne(x), 0x7E00, finite) | x.view(U32) >> 16 & 0x8000).to(U16).view(F16)
