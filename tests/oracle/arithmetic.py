"""Lane-wise arithmetic, logic, shifts and comparisons."""

import math
import operator

from tests.oracle import casts
from tests.oracle.base import PARTS, Numbers, active, oracle, to_mask
from tests.oracle.floats import fused, is_nan, is_negative, round_to_integer

RELATIONS = {name: getattr(operator, name.lower()) for name in ("EQ", "NE", "LT", "LE", "GT", "GE")}


def rank(value):
    """Orders numbers with -0 below +0."""
    return value, not is_negative(value)


def extreme(pick, values):
    return math.nan if any(map(is_nan, values)) else pick(values, key=rank)


def spread(operand, like):
    return operand if isinstance(operand, list) else [operand] * len(like)


def on_values(call, mask, compute, first, *others):
    numbers = call.numbers()
    registers = [first, *(spread(operand, first) for operand in others)]
    return call.govern(mask, lambda *codes: numbers.code(compute(*map(numbers.value, codes))), *registers)


def on_complex(call, mask, compute, a, b):
    """`compute` takes the arithmetic of the parts, then p, q, u and v for p + qi and u + vi."""
    part = Numbers(PARTS[call.sources[0].dtype.name], call.ctrl)

    def lane(*codes):
        real, imaginary = compute(part, *(part.value(c) for code in codes for c in divmod(code, 2**part.bits)[::-1]))
        return part.code(real) | part.code(imaginary) << part.bits

    return call.govern(mask, lane, a, spread(b, a))


@oracle("Add", "Adds", "Sub", "Mul", "Muls")
def ring(call, a, b, mask):
    operation = getattr(operator, call.name[:3].lower())
    dtype = call.sources[0].dtype
    if dtype.name in PARTS and operation is operator.mul:
        return on_complex(call, mask, complex_product, a, b)
    if dtype.name in PARTS:
        return on_complex(call, mask, lambda _, p, q, u, v: (operation(p, u), operation(q, v)), a, b)
    # 64-bit arithmetic is built from the carry ops, which never saturate.
    if call.ctrl.bit53 and dtype.name in casts.INTEGER_BITS and dtype.size < 8:
        return on_values(call, mask, lambda x, y: casts.clamp(dtype.name, operation(x, y)), a, b)
    return on_values(call, mask, operation, a, b)


def complex_product(part, p, q, u, v):
    return part.round(p * u) - part.round(q * v), part.round(q * u) + part.round(p * v)


@oracle("Max", "Maxs", "Min", "Mins")
def larger_or_smaller(call, a, b, mask):
    pick = max if call.name.startswith("Max") else min
    return on_values(call, mask, lambda *pair: extreme(pick, pair), a, b)


@oracle("Relu")
def relu(call, a, mask):
    return on_values(call, mask, lambda x: extreme(max, (x, 0)), a)


@oracle("Abs", "Neg")
def change_sign(call, a, mask):
    numbers = call.numbers()
    if not numbers.format or numbers.saturates:
        return on_values(call, mask, abs if call.name == "Abs" else operator.neg, a)
    sign = numbers.format.sign
    return call.govern(mask, lambda code: code & ~sign if call.name == "Abs" else code ^ sign, a)


@oracle("Prelu", "LeakyRelu")
def leaky(call, a, slope, mask):
    return on_values(call, mask, lambda x, y: x * y if is_negative(x) else x, a, slope)


@oracle("AbsSub")
def distance(call, a, b, mask):
    return on_values(call, mask, lambda x, y: abs(call.numbers().round(x - y)), a, b)


@oracle("MulAddDst", "Axpy", "MulDstAdd")
def multiply_add(call, old, a, b, mask):
    compute = fused if call.numbers().format else lambda x, y, z: x * y + z
    return on_values(call, mask, compute, *((old, a, b) if call.name == "MulDstAdd" else (a, b, old)))


@oracle("And", "Or", "Xor")
def bitwise(call, a, b, mask):
    return call.govern(mask, getattr(operator, f"__{call.name.lower()}__"), a, b)


@oracle("Not")
def complement(call, a, mask):
    return call.govern(mask, lambda code: ~code % 256 ** call.sources[0].dtype.size, a)


@oracle("ShiftLeft", "ShiftLefts", "ShiftRight", "ShiftRights")
def shift(call, a, counts, mask):
    numbers = call.numbers()
    count_bits = min(8 * call.sources[1].dtype.size, 32)
    keeps_sign = numbers.name.startswith("int") and call.settings.signed_shift != "wrap"
    sign = 1 << numbers.bits - 1

    def lane(code, count):
        count = casts.decode(f"int{count_bits}", count % 2**count_bits)
        left = count if "Left" in call.name else -count
        if left < 0:
            return numbers.code(numbers.value(code) >> min(-left, numbers.bits))
        if left >= numbers.bits:
            return 0
        return code & sign | (code << left) % sign if keeps_sign else numbers.code(code << left)

    return call.govern(mask, lane, a, spread(counts, a))


@oracle("Mull")
def long_product(call, a, b, mask):
    return tuple(on_values(call, mask, lambda x, y, by=by: x * y >> by, a, b) for by in (0, 32))


@oracle("Add.carry", "AddC", "Sub.carry", "SubC")
def with_carry(call, a, b, *masks):
    subtracts = call.name.startswith("Sub")
    carries = active(masks[0], 64) if len(masks) == 2 else [subtracts] * 64
    totals = call.govern(masks[-1], lambda x, y, carry: x + (2**32 - 1 - y if subtracts else y) + carry, a, b, carries)
    return to_mask([total >> 32 for total in totals]), [total % 2**32 for total in totals]


@oracle("Compare", "Compares")
def compare(call, a, b, mask):
    value, holds = call.numbers().value, RELATIONS[call.choice("CMPMODE")]
    return to_mask(call.govern(mask, lambda x, y: holds(value(x), value(y)), a, spread(b, a)))


@oracle("Select")
def select(call, a, b, mask):
    return [x if on else y for x, y, on in zip(a, b, active(mask, len(a)), strict=True)]


@oracle("Truncate")
def to_integral(call, a, mask):
    numbers, mode = call.numbers(), call.choice("RoundMode").replace("NONE", "RINT")

    def lane(code):
        x = numbers.value(code)
        return numbers.format.encode(math.copysign(round_to_integer(x, mode), x) if math.isfinite(x) else x)

    return call.govern(mask, lane, a)
