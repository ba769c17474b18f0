"""Where a cast puts its lanes, which mask bits it obeys, and when it saturates."""

from tests.oracle import casts
from tests.oracle.base import active, half_saturates, oracle
from tests.oracle.floats import F16, F32

LAYOUTS = ("ZERO", "ONE", "TWO", "THREE")
NIBBLES = ("int4x2", "fp4x2_e2m1", "fp4x2_e1m2")
FP8 = ("fp8_e4m3fn", "fp8_e5m2")


def has_saturation(source, target):
    if target.name in casts.INTEGER_BITS:
        widens = target.size > source.size
        return source.name != "half" or not widens if source.kind == "float" else target.size < source.size
    return source.name == "float32" or (source.name, target.name) in (("bfloat16", "half"), ("half", "hifloat8"))


def saturates(call, source, target):
    if not has_saturation(source, target):
        return False
    if not call.ctrl.bit60:
        return call.choice("SatMode") == "SAT"
    return not (call.ctrl.bit59 if target.name in casts.INTEGER_BITS else call.ctrl.bit48)


def place(call, convert, a, mask):
    """Each active source element is converted. The narrow side has one lane in use in each group."""
    count = call.targets[0].lanes
    on = active(mask, len(a))
    first = 0 if count == len(a) else LAYOUTS.index(call.choice("RegLayout"))
    result = [0] * count
    for i in range(min(count, len(a))):
        source = i * len(a) // count + first if len(a) > count else i
        target = i * count // len(a) + first if count > len(a) else i
        result[target] = convert(a[source]) if on[source] else 0
    return result


@oracle("Cast")
def cast(call, a, mask):
    source, target = call.sources[0].dtype, call.targets[0].dtype
    mode = call.choice("RoundMode")
    mode = "CAST_RINT" if mode in ("CAST_NONE", "UNKNOWN") else mode
    saturate, keep_nan = saturates(call, source, target), call.ctrl.bit50 and target.name in FP8

    def convert(code):
        return casts.cast(source.name, target.name, code, mode, saturate, keep_nan)

    if source.name in NIBBLES:
        spots = range(LAYOUTS.index(call.choice("RegLayout")), 256, 4)
        return [convert(a[k] >> shift & 15) if mask[k] else 0 for k in spots for shift in (0, 4)]
    if target.name in NIBBLES:
        pairs = list(zip(a[::2], a[1::2], strict=True))
        return place(call, lambda pair: convert(pair[0]) | convert(pair[1]) << 4, pairs, mask)
    result = place(call, convert, a, mask)
    return call.govern(mask, int, result) if call.kept else result


@oracle("MulsCast")
def scale_and_narrow(call, a, factor, mask):
    def convert(code):
        return F16.encode(F32.decode(code) * F32.decode(factor), "CAST_ROUND", saturate=half_saturates(call.ctrl))

    return place(call, convert, a, mask)
