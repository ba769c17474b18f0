"""The lane-wise primitives in LLVM IR, on scalars or on vectors of any length. There are no fast-math flags."""

from collections.abc import Callable

from vfruntime.lanes import F16, F32, I32, Lanes
from vfruntime.native.assembly import Code, Val, constant, lane_type, like
from vfruntime.native.shuffles import in_pieces

# For floats, signed integers and unsigned integers.
_OPCODES = {
    "add": ("fadd", "add", "add"),
    "sub": ("fsub", "sub", "sub"),
    "mul": ("fmul", "mul", "mul"),
    "and": ("", "and", "and"),
    "or": ("", "or", "or"),
    "xor": ("", "xor", "xor"),
    "eq": ("fcmp oeq", "icmp eq", "icmp eq"),
    "ne": ("fcmp une", "icmp ne", "icmp ne"),
    "lt": ("fcmp olt", "icmp slt", "icmp ult"),
    "le": ("fcmp ole", "icmp sle", "icmp ule"),
}
_ROUNDINGS = {"rint": "nearbyint", "floor": "floor", "ceil": "ceil", "trunc": "trunc"}


def apply(code: Code, node: Lanes, *operands: Val) -> Val:
    """`node`'s primitive on some of its lanes."""
    if node.prim in _OPCODES:
        return code.binary(_OPCODES[node.prim]["fiu".find(node.args[0].elem.kind)], *operands)
    return _WRITERS[node.prim](code, node, *operands)


def _div(code: Code, node: Lanes, a: Val, b: Val) -> Val:
    if node.elem.kind == "f":
        return code.binary("fdiv", a, b)
    if node.args[1].prim == "const" and node.elem.decode(node.args[1].attr) > 0:
        return code.binary("udiv" if node.elem.kind == "u" else "sdiv", a, b)
    zero = code.binary("icmp eq", b, 0)
    if node.elem.kind == "u":
        return code.select(zero, like(a, -1), code.binary("udiv", a, code.select(zero, like(b, 1), b)))
    negates = code.binary("icmp eq", b, -1)
    quotient = code.binary("sdiv", a, code.select(code.binary("or", zero, negates), like(b, 1), b))
    return code.select(zero, like(a, -1), code.select(negates, code.binary("sub", like(a, 0), a), quotient))


def _shift(code: Code, node: Lanes, x: Val, count: Val) -> Val:
    opcode = "shl" if node.prim == "shl" else "ashr" if node.elem.kind == "i" else "lshr"
    return code.binary(
        opcode,
        x,
        like(x, node.args[1].attr % node.elem.bits)
        if node.args[1].prim == "const"
        else code.binary("and", count, node.elem.bits - 1),
    )


def _extreme(code: Code, node: Lanes, a: Val, b: Val) -> Val:
    if node.elem.kind != "f":
        return code.call(f"llvm.{'s' if node.elem.kind == 'i' else 'u'}{node.prim}", a, b)
    if not code.target.is_x86:
        return code.call(f"llvm.{node.prim}imum", a, b)

    def either(x: Val, y: Val) -> Val:
        """What x86 has: it gives y for a NaN or for two zeros."""
        return code.select(code.binary("fcmp olt" if node.prim == "min" else "fcmp ogt", x, y), x, y)

    for source, bound, x in ((node.args[0], a, b), (node.args[1], b, a)):
        if source.prim == "const" and abs(node.elem.decode(source.attr)) > 0:
            return either(bound, x)
        if source.prim == "const" and source.attr == 0 and node.prim == "max":
            return code.binary("fadd", either(bound, x), bound)
    one, other = (code.cast("bitcast", each, f"i{node.elem.bits}") for each in (either(a, b), either(b, a)))
    merged = code.cast("bitcast", code.binary("or", one, other), a.lane)
    if node.prim == "min":
        return merged
    # For unequal zeros the two differ in the sign alone, and -0 less -0 is +0. A NaN stays one.
    return code.binary("fsub", merged, code.cast("bitcast", code.binary("xor", one, other), a.lane))


def _neg(code: Code, node: Lanes, x: Val) -> Val:
    if node.elem == F16:
        return code.binary("xor", x, -0x8000)
    return code.let(f"fneg {x}", x.lane, x.count) if node.elem.kind == "f" else code.binary("sub", like(x, 0), x)


def _abs(code: Code, node: Lanes, x: Val) -> Val:
    if node.elem == F16:
        return code.binary("and", x, 0x7FFF)
    if node.elem.kind == "f":
        return code.call("llvm.fabs", x)
    return code.call("llvm.abs", x, Val("false", "i1")) if node.elem.kind == "i" else x


def _fills_avx512(code: Code, x: Val) -> bool:
    return code.target.has_avx512 and (x.lane, x.count) == ("float", 16)


def _flush(code: Code, node: Lanes, x: Val) -> Val:
    bits = code.cast("bitcast", x, "i32")
    if not x.count:  # by a branch, since a scalar such as a row's scale has much waiting for it
        usual = code.label
        with code.unless(code.binary("icmp ne", code.binary("and", bits, 0x7F800000), 0)):
            zero, rare = code.cast("bitcast", code.binary("and", bits, -(1 << 31)), "float"), code.label
        return code.phi((x, usual), (zero, rare))
    if _fills_avx512(code, x):
        subnormal = code.call("llvm.x86.avx512.fpclass.ps.512", x, Val("32", "i32"), returns=Val("", "i1", x.count))
        return code.cast("bitcast", code.select(subnormal, code.binary("and", bits, -(1 << 31)), bits), "float")
    magnitude = code.binary("and", bits, 0x7FFFFFFF)
    lost = code.select(code.binary("icmp slt", magnitude, 0x800000), magnitude, like(bits, 0))
    return code.cast("bitcast", code.binary("xor", bits, lost), "float")


def _canonical(code: Code, node: Lanes, x: Val) -> Val:
    if _fills_avx512(code, x):  # each digit answers a class of input: 0 takes the first operand, and 1 the second
        nan, answers = constant(I32.highest, F32, x.count), constant(0x11111100, I32, x.count)
        options = Val("0", "i32"), Val("-1", "i16"), Val("8", "i32")
        return code.call("llvm.x86.avx512.mask.fixupimm.ps.512", nan, x, answers, *options)
    is_nan = code.binary("icmp sgt", _abs(code, node, x), 0x7C00) if node.elem == F16 else code.binary("fcmp uno", x, x)
    # As integers, because LLVM takes one NaN to be as good as another.
    bits = code.cast("bitcast", x, f"i{node.elem.bits}")
    return code.cast("bitcast", code.select(is_nan, like(bits, node.elem.signed.highest), bits), x.lane)


def _convert(code: Code, node: Lanes, x: Val) -> Val:
    source, lane = node.args[0].elem, lane_type(node.elem)
    if source == F16:
        return code.cast("fpext", code.cast("bitcast", x, "half"), lane)
    if node.elem == F16:
        return code.cast("bitcast", code.cast("fptrunc", x, "half"), lane)
    sign = "s" if "i" in (source.kind if source.kind != "f" else node.elem.kind) else "u"
    if source.kind == "f" and node.elem.kind == "f":
        return code.cast("fptrunc" if node.elem == F32 else "fpext", x, lane)
    if source.kind == "f":
        whole = code.cast(f"fpto{sign}i", x, lane)
        return code.let(f"freeze {whole}", lane, x.count)
    if node.elem.kind == "f":
        return code.cast(f"{sign}itofp", x, lane)
    return code.cast("trunc" if node.elem.bits < source.bits else "sext" if sign == "s" else "zext", x, lane)


def _nearest_integer(code: Code, node: Lanes, x: Val) -> Val:
    within, shape = node.attr, Val("", "i32", x.count)
    if not code.target.is_x86:
        whole = code.call("llvm.fptosi.sat", code.call("llvm.roundeven", x), returns=shape)
    else:
        limit, is_number = constant(F32.encode(within.highest), F32, x.count), code.binary("fcmp ord", x, x)
        capped = x if within == I32 else code.select(code.binary("fcmp olt", x, limit), x, limit)
        whole = _x86_round(code, code.select(is_number, capped, constant(0, F32, x.count)))
        if within == I32:
            whole = code.select(code.binary("fcmp oge", x, limit), like(whole, I32.highest), whole)
    raised = code.call("llvm.smax", whole, like(whole, within.lowest))
    return code.resize(code.call("llvm.smin", raised, like(whole, within.highest)), lane_type(node.elem))


def _x86_round(code: Code, x: Val) -> Val:
    """What does not fit gives the lowest integer."""
    if not x.count:
        return code.let(f"extractelement {_x86_round(code, code.splat(x, 4))}, i64 0", "i32")
    width = code.target.vector_bytes // 4
    name = {4: "sse2.cvtps2dq", 8: "avx.cvt.ps2dq.256", 16: "avx512.mask.cvtps2dq.512"}[width]
    shape = Val("poison", "i32", width)
    options = (shape, Val("-1", "i16"), Val("4", "i32")) if width == 16 else ()
    return in_pieces(code, x, width, lambda piece: code.call(f"llvm.x86.{name}", piece, *options, returns=shape))


def _select(code: Code, node: Lanes, condition: Val, a: Val, b: Val) -> Val:
    return code.select(condition, a, b)


_WRITERS: dict[str, Callable[..., Val]] = {
    "div": _div,
    "shl": _shift,
    "shr": _shift,
    "min": _extreme,
    "max": _extreme,
    "neg": _neg,
    "abs": _abs,
    "flush": _flush,
    "canonical": _canonical,
    "convert": _convert,
    "nearest_integer": _nearest_integer,
    "select": _select,
    "view": lambda code, node, x: code.cast("bitcast", x, lane_type(node.elem)),
    "sqrt": lambda code, node, x: code.call("llvm.sqrt", x),
    "fma": lambda code, node, *operands: code.call("llvm.fma", *operands),
    "round": lambda code, node, x: code.call(f"llvm.{_ROUNDINGS[node.attr]}", x),
}
