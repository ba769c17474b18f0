"""The ops that are syntax: scalar arithmetic as in C, views, planes and declarations."""

import math
import operator

from tests.oracle import casts
from tests.oracle.arithmetic import RELATIONS, extreme
from tests.oracle.base import Stop, from_bytes, oracle, to_bytes
from tests.oracle.floats import F32, FORMATS, divide, is_nan

OPERATIONS = {
    **{name: getattr(operator, f"__{name}__") for name in ("add", "sub", "mul", "and", "or", "xor", "invert", "not")},
    **{name: getattr(operator, name) for name in ("floordiv", "mod", "neg", "abs")},
    **{name.lower(): relation for name, relation in RELATIONS.items()},
    "div": divide,
    "shl": operator.lshift,
    "shr": operator.rshift,
    "min": lambda *pair: extreme(min, pair),
    "max": lambda *pair: extreme(max, pair),
}


def value_of(dtype, code):
    return code if dtype.name == "bool" else casts.decode(dtype.name, code)


def code_of(dtype, value):
    if dtype.name in FORMATS:
        return FORMATS[dtype.name].encode(value)
    return int(value != 0) if dtype.name == "bool" else value % 256**dtype.size


@oracle(*OPERATIONS)
def arithmetic(call, *codes):
    dtype = call.sources[0].dtype
    values = [value_of(dtype, code) for code in codes]
    if call.name in ("floordiv", "mod") and values[1] == 0:
        raise Stop("division by zero")
    if call.name in ("shl", "shr") and not 0 <= values[1] < 8 * dtype.size:
        raise Stop("a shift by the width or more")
    if call.name in ("neg", "abs") and dtype.name in FORMATS:
        sign = FORMATS[dtype.name].sign
        return codes[0] ^ sign if call.name == "neg" else codes[0] & ~sign
    return code_of(call.targets[0].dtype, OPERATIONS[call.name](*values))


@oracle("convert")
def convert(call, code):
    source, target = call.sources[0].dtype, call.targets[0].dtype
    value = value_of(source, code)
    if source is target:
        return code
    if target.name in FORMATS:
        value = F32.round(value)
    elif target.name != "bool" and source.name in FORMATS:
        value = 0 if is_nan(value) else math.trunc(casts.clamp(target.name, value))
    return code_of(target, value)


@oracle("const")
def constant(call):
    return call.attrs["bits"]


@oracle("bitcast", "view.pointer")
def unchanged(call, value):
    return value


def planes(lanes, size):
    """The bytes of `.reg[0]` and `.reg[1]`."""
    return [to_bytes([code >> 4 * size * k & 16**size - 1 for code in lanes], size // 2) for k in (0, 1)]


def joined(low, high, size):
    return [x | y << 4 * size for x, y in zip(from_bytes(low, size // 2), from_bytes(high, size // 2), strict=True)]


@oracle("view.reg")
def view(call, lanes):
    before, after = call.sources[0].dtype.size, call.targets[0].dtype.size
    if len(lanes) * before == 512:
        return joined(*planes(lanes, before), after)
    return from_bytes(to_bytes(lanes, before), after)


@oracle("plane")
def plane(call, lanes):
    size = call.attrs["T"].size
    return from_bytes(planes(lanes, size)[call.attrs["index"]], size // 2)


@oracle("plane.set")
def with_plane(call, lanes, new):
    size = call.attrs["T"].size
    both = planes(lanes, size)
    both[call.attrs["index"]] = to_bytes(new, size // 2)
    return joined(*both, size)


@oracle("undefined.reg")
def undefined_register(call):
    return [256 ** call.attrs["T"].size - 1] * call.targets[0].lanes


@oracle("undefined.mask", "undefined.address", "undefined.load_stream", "undefined.store_stream")
def undefined(call):
    """Every bit is set, but a store stream starts empty."""
    values = {"MASK": [1] * 256, "ADDRESS": 2**32 - 1, "LOAD_STREAM": b"\xff" * 32, "STORE_STREAM": None}
    return (values[call.targets[0].kind.name],)
