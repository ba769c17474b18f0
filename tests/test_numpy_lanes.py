"""Each primitive against plain Python, on scalars and on vectors."""

import math
import operator
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vfruntime import lanes as L
from vfruntime.lanes import BOOL, F16, F32, I8, I16, I32, I64, U8, U16, U32, U64
from vfruntime.numpy_lanes import evaluate
from vfruntime.numpy_math import from_bits, numpy_type, to_bits
from vfruntime.numpy_memory import Memory, RecordingMemory, Trap

INTEGERS = [I8, U8, I16, U16, I32, U32, I64, U64]
ELEMS = {numpy_type(elem): elem for elem in [*INTEGERS, F16, F32, BOOL]}


def compute(formula, *values):
    inputs = [L.argument(ELEMS[value.dtype], value.size if value.ndim else L.SCALAR) for value in values]
    output = formula(*inputs)
    (result,) = evaluate(L.Program(inputs, (), [output]), *values)
    assert result.dtype == numpy_type(output.elem)
    assert result.shape == (output.count,) if output.count else isinstance(result, np.generic)
    return result


def lanewise_bits(formula, *vectors):
    """The result's bits, which must not depend on whether the operands are scalars."""
    bits = to_bits(compute(formula, *vectors)).tolist()
    assert bits == [int(to_bits(compute(formula, *lane))) for lane in zip(*vectors, strict=True)]
    return bits


def edges(elem):
    return [elem.decode(elem.encode(n)) for n in (0, 1, -1, 7, -7, elem.bits, elem.lowest, elem.highest)]


@pytest.mark.parametrize("elem", INTEGERS, ids=repr)
def test_integer_primitives(elem):
    pairs = [(a, b) for a in edges(elem) for b in edges(elem)]
    left, right = np.array(pairs, numpy_type(elem)).T
    plain = [operator.add, operator.sub, operator.mul, operator.and_, operator.or_, operator.xor, operator.lt]
    for formula, oracle in [
        *((function, function) for function in plain),
        (operator.truediv, lambda a, b: int(Fraction(a, b)) if b else -1),
        (operator.lshift, lambda a, b: a << b % elem.bits),
        (operator.rshift, lambda a, b: a >> b % elem.bits),
        (L.minimum, min),
        (L.maximum, max),
        (lambda a, b: -a, lambda a, b: -a),
        (lambda a, b: abs(a), lambda a, b: abs(a)),
    ]:
        assert lanewise_bits(formula, left, right) == [elem.encode(oracle(a, b)) for a, b in pairs], formula


@pytest.mark.parametrize("source", INTEGERS, ids=repr)
def test_integers_convert_by_wrapping(source):
    for target in INTEGERS:
        bits = lanewise_bits(lambda x, target=target: x.to(target), np.array(edges(source), numpy_type(source)))
        assert bits == [target.encode(n) for n in edges(source)]


def test_float_minimum_and_maximum_order_zeros_and_keep_nan():
    a, b = np.float32([0.0, -0.0, 1, math.nan, 2]), np.float32([-0.0, 0.0, math.nan, 1, 3])
    nan = 0x7FFFFFFF
    assert lanewise_bits(lambda a, b: L.canonical(L.minimum(a, b)), a, b) == [1 << 31, 1 << 31, nan, nan, F32.encode(2)]
    assert lanewise_bits(lambda a, b: L.canonical(L.maximum(a, b)), a, b) == [0, 0, nan, nan, F32.encode(3)]


@pytest.mark.parametrize(("elem", "signalling"), [(F16, 0xFC01), (F32, 0xFF800001)])
def test_sign_primitives_and_moves_keep_a_nan_payload(elem, signalling):
    x, positive = from_bits([signalling], elem), signalling & elem.signed.highest
    assert lanewise_bits(abs, x) == lanewise_bits(operator.neg, x) == [positive]
    assert lanewise_bits(lambda x: L.select(L.const(0, BOOL), 1.0, x), x) == [signalling]
    assert to_bits(compute(lambda x: L.splat(x, 2), x[0])).tolist() == [signalling] * 2
    assert lanewise_bits(L.canonical, x) == [elem.signed.highest]


def test_flush_keeps_the_sign_and_normal_numbers():
    assert lanewise_bits(L.flush, from_bits([1, 0x807FFFFF, 0x00800000], F32)) == [0, 1 << 31, 0x00800000]


def test_fma_rounds_once():
    # The product is 2**-24 + 2**-60: float64 would drop the excess over the tie.
    a, b = np.float32([1 + 2**-12]), np.float32([2**-24 * (1 - 2**-12 + 2**-24)])
    assert lanewise_bits(L.fma, a, b, np.float32([1])) == [F32.encode(1 + 2**-23)]
    assert lanewise_bits(L.fma, -a, b, np.float32([-1])) == [F32.encode(-1 - 2**-23)]


@given(*[st.floats(-(2.0**40), 2.0**40, width=32)] * 3)
def test_fma_gives_a_nearest_float(a, b, c):
    result = compute(L.fma, *np.float32([a, b, c]))
    exact = Fraction(a) * Fraction(b) + Fraction(c)
    errors = [abs(Fraction(float(x)) - exact) for x in (result, *np.nextafter(result, np.float32([-np.inf, np.inf])))]
    assert errors[0] == min(errors)


@given(st.data())
def test_chains_of_shuffles_pick_the_same_lanes_as_lists(data):
    values = [np.arange(8, dtype=np.uint8), np.arange(8, 12, dtype=np.uint8)]
    expected, recipe = [value.tolist() for value in values], []
    for _ in range(4):
        sources = data.draw(st.lists(st.integers(0, len(expected) - 1), min_size=1, max_size=3))
        joined = [lane for source in sources for lane in expected[source]]
        strided = st.builds(range, st.integers(0, len(joined) - 1), st.just(len(joined)), st.integers(1, 3))
        picks = data.draw(strided | st.lists(st.integers(0, len(joined) - 1), min_size=1, max_size=9))
        expected.append([joined[pick] for pick in picks])
        recipe.append((sources, picks))

    def formula(*inputs):
        made = list(inputs)
        for sources, picks in recipe:
            made.append(L.shuffle([made[source] for source in sources], picks))
        return L.concat(*made)

    assert compute(formula, *values).tolist() == [lane for vector in expected for lane in vector]


def test_primitives_that_cross_lanes():
    x, active = np.uint8([5, 6, 7, 5, 9, 1, 2, 3]), np.bool_([1, 0, 1, 1, 0, 0, 0, 1])
    assert compute(L.compress, x, active).tolist() == [5, 7, 5, 3, 0, 0, 0, 0]
    assert compute(L.permute, x, np.uint64([9, 2**64 - 1])).tolist() == [6, 3]
    assert compute(lambda n: L.prefix(n, 3), np.uint32(2)).tolist() == [True, True, False]
    assert compute(lambda n: L.prefix(n, 3), np.uint32(2**32 - 1)).all()
    assert (compute(L.population, active), compute(L.largest, x)) == (4, 9)
    assert compute(L.pack_bits, active).tolist() == [0b10001101]
    assert compute(L.unpack_bits, np.uint8([0b10001101])).tolist() == active.tolist()
    assert compute(L.histogram, x, active).tolist() == [0, 0, 0, 1, 0, 2, 0, 1] + [0] * 248
    assert compute(lambda x: x[::2].view(U16), x).tolist() == [0x0705, 0x0209]
    assert compute(lambda x, s: x + s, x, np.uint8(250)).tolist() == [255, 0, 1, 255, 3, 251, 252, 253]


@given(st.integers(-12, 20) | st.sampled_from([-(2**63), 2**63 - 1]), st.integers(0, 12))
def test_a_load_reads_outside_bytes_as_ff(offset, size):
    memory = RecordingMemory([np.arange(size, dtype=np.uint8)], None)
    loaded = memory.load(0, np.int64(offset), np.dtype(np.uint16), 8)
    assert list(loaded.tobytes()) == [k if 0 <= k < size else 255 for k in range(offset, offset + 8)]
    assert memory.transfers[0].offsets.tolist() == [k for k in range(offset, offset + 8, 2) if 0 <= k <= size - 2]


@given(st.integers(-9, 14), st.lists(st.booleans(), min_size=4, max_size=4))
def test_a_store_writes_all_its_active_lanes_or_none(offset, active):
    array, expected = np.zeros(13, np.uint8), [0] * 13
    starts = [offset + 2 * lane for lane in range(4) if active[lane]]
    outside = [start for start in starts if not 0 <= start <= 11]
    arguments = 0, np.int64(offset), np.full(4, 0x0101, np.uint16), np.array(active)
    if outside:
        with pytest.raises(Trap) as trap:
            Memory([array], None).store(*arguments)
        assert trap.value.failure.offset == outside[0]
    else:
        Memory([array], None).store(*arguments)
        expected = [int(k in starts or k - 1 in starts) for k in range(13)]
    assert array.tolist() == expected


def test_the_highest_lane_wins_a_scatter():
    array = np.zeros(2, np.uint8)
    Memory([array], None).scatter(0, 0, np.uint32([1, 1, 1, 9]), np.uint8([4, 5, 6, 7]), np.bool_([1, 1, 1, 0]))
    assert array.tolist() == [0, 6]
