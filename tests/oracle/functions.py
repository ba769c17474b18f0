"""Division, roots, exponentials and logarithms, with their treatment of subnormals."""

import math

from tests.oracle.arithmetic import on_complex, on_values
from tests.oracle.base import PARTS, Near, Numbers, active, oracle, padded
from tests.oracle.floats import F32, divide, exponent_of, is_nan


def keeps_subnormals(call):
    return (call.choice("Algo") or "").endswith("FTZ_FALSE")


def flushing(numbers, function):
    """The plain instruction, which reads subnormal operands and results as zero."""
    flush = numbers.format.flush
    return lambda *values: flush(numbers.round(function(*map(flush, values))))


def approximately(call, numbers, value, ulps, flushes):
    """The bits of the value, or of any number that many steps from it."""
    form = numbers.format
    best = form.encode(value)
    codes = [best]
    if math.isfinite(value) and value != 0:
        magnitudes = range(max(best % form.sign - ulps, 0), min(best % form.sign + ulps, form.largest + 1) + 1)
        codes += [best & form.sign | magnitude for magnitude in magnitudes]
    codes = [numbers.code(form.flush(x) if flushes else x) for x in map(form.decode, codes)]
    near = Near(codes[0])
    near.allowed = frozenset(codes)
    call.core.exact = False
    return near


def exp(x):
    return math.inf if x > 700 else math.exp(x)


def root(x):
    return math.nan if x < 0 else math.sqrt(x)


@oracle("Exp")
def exponential(call, a, mask):
    numbers, flushes = call.numbers(), not keeps_subnormals(call)

    def lane(code):
        value = exp(numbers.value(code))
        # A subnormal result is the square of a value that is itself 1 ULP off.
        ulps = 1 if flushes or value >= numbers.format.smallest_normal else 2
        return approximately(call, numbers, value, ulps, flushes)

    return call.govern(mask, lane, a)


@oracle("ExpSub")
def exponential_of_difference(call, a, b, mask):
    source, single = call.numbers(), Numbers("float32", call.ctrl)
    step = len(a) // 64
    first = step == 2 and call.choice("RegLayout") == "ONE"
    lanes = list(zip(active(mask, len(a)), a, b, strict=True))[first::step]
    differences = [F32.round(source.value(x) - source.value(y)) if on else None for on, x, y in lanes]
    return [0 if x is None else approximately(call, single, exp(x), 1, True) for x in differences]


@oracle("Ln", "Log", "Log2", "Log10")
def logarithm(call, a, mask):
    numbers = call.numbers()
    function = {"Log2": math.log2, "Log10": math.log10}.get(call.name, math.log)
    scaled = function is not math.log
    flushes = not keeps_subnormals(call) and not (scaled and numbers.name == "half")

    def lane(code):
        x = numbers.value(code)
        x = numbers.format.flush(x) if flushes else x
        value = -math.inf if x == 0 else math.nan if x < 0 or is_nan(x) else function(x)
        if x < 0 and numbers.saturates and keeps_subnormals(call):
            value = -function(2**10)  # the NaN has saturated to 0 before the scaling of small inputs is undone
        roundings = 1 + scaled + (x < numbers.format.smallest_normal)
        return approximately(call, numbers, value, roundings, False)

    return call.govern(mask, lane, a)


@oracle("Sqrt")
def square_root(call, a, mask):
    precise = keeps_subnormals(call) or any(option is True for option in call.options)
    return on_values(call, mask, root if precise else flushing(call.numbers(), root), a)


@oracle("Abs.complex")
def modulus(call, a, mask):
    part = call.numbers(call.targets[0].dtype)

    def lane(code):
        squares = [part.round(part.value(half) ** 2) for half in divmod(code, 2**part.bits)]
        return part.code(flushing(part, root)(part.round(sum(squares))))

    return padded(call.govern(mask, lane, a), call.targets[0].lanes)


@oracle("Div")
def quotient(call, a, b, mask):
    def divider(numbers):
        if keeps_subnormals(call):
            return lambda x, y: numbers.round(scaled_quotient(numbers.format, x, y))
        return flushing(numbers, divide)

    if call.sources[0].dtype.name in PARTS:
        return on_complex(call, mask, lambda part, *parts: complex_quotient(part.round, divider(part), *parts), a, b)
    return on_values(call, mask, divider(call.numbers()) if call.numbers().format else integer_quotient, a, b)


def integer_quotient(x, y):
    return -1 if y == 0 else abs(x) // abs(y) * (-1 if (x < 0) != (y < 0) else 1)


def scaled_quotient(form, x, y):
    """The significands' quotient is rounded before it is scaled, so a subnormal result is rounded twice."""
    value = divide(x, y)
    if value == 0 or not math.isfinite(value):
        return value
    scale = 2.0 ** exponent_of(value)
    return form.round(value / scale) * scale


def complex_quotient(rounded, div, p, q, u, v):
    if u == 0 and v == 0:
        return div(p, 0.0), div(q, 0.0)
    if abs(u) >= abs(v):
        ratio = div(v, u)
        scale = div(1.0, rounded(u + rounded(v * ratio)))
        return rounded(p + rounded(q * ratio)) * scale, rounded(q - rounded(p * ratio)) * scale
    ratio = div(u, v)
    scale = div(1.0, rounded(v + rounded(u * ratio)))
    return rounded(rounded(p * ratio) + q) * scale, rounded(rounded(q * ratio) - p) * scale
