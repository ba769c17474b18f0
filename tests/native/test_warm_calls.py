"""After its first call a kernel is entered through native code, which must do just what the checked call does."""

import gc
import pickle
import sys
import tracemalloc
import weakref
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from types import SimpleNamespace
from typing import NamedTuple

import cloudpickle
import ml_dtypes
import numpy as np
import pytest

import vfcompile as vf
from tests.frontend.harness import kernel_of, run_cell
from vfcompile.kernel import Kernel

COPY = "StoreAlign(dst, LoadAlign(src), UpdateMask[int32](count))"


@pytest.fixture
def checked_calls(monkeypatch):
    """Grows with each call that Python had to check, for kernels made from here on."""
    calls, original = [], Kernel._call_checked

    def counted(self, /, *args, **kwargs):
        calls.append(None)
        original(self, *args, **kwargs)

    monkeypatch.setattr(Kernel, "_call_checked", counted)
    return calls


def outcome(call, out, *args, **kwargs):
    out[...] = 0
    try:
        call(out, *args, **kwargs)
    except vf.ArgumentError as error:
        assert not out.view(np.uint8).any()
        return str(error)
    return out.tobytes()


def stored(kernel, *args, **kwargs):
    kernel(out := np.zeros(1, np.int32), *args, **kwargs)
    return out[0]


class Level(IntEnum):
    LOW = 3
    HIGH = 1 << 40


class Celsius(float):
    def __float__(self):
        return self + 273.0


SCALARS = [
    *(1, 0, -1, 127, 128, 255, 256, 65535, 65536, 2**31, 2**63 - 1, 2**63, 2**64 - 1, 2**64, -(2**63), -(2**63) - 1),
    *(10**400, True, False, np.True_, np.False_, Level.LOW, Level.HIGH),
    *(np.int8(1), np.int8(-1), np.uint64(1), np.uint64(2**64 - 1), np.int64(1), np.int64(-(2**40))),
    *(1.5, -0.0, 0.1, 1e-45, 65519.9, 65520.0, 3.4028235e38, 3.4028236e38, 1e300, np.inf, -np.inf, np.nan),
    *(np.float32(0.1), np.float32(1e-45), np.float32(1e30), np.uint32(0x7FA00001).view(np.float32)),
    *(np.float64(0.1), np.float64(1e300), np.float16(0.1), ml_dtypes.bfloat16(3), Celsius(1), Celsius(2)),
    *(1j, complex(1e300, 0), Fraction(1, 3), Decimal(1), np.array(2), np.array([2]), "1", None, (1,)),
]


@pytest.mark.parametrize("dtype", ["int8", "uint16", "int64", "uint64", "half", "bfloat16", "float32"])
def test_any_scalar_is_taken_or_refused_as_the_interpreter_does(dtype):
    kernel = kernel_of("out[0] = value", f"out: UBuf[{dtype}], value: {dtype}")
    out = np.zeros(1, getattr(vf, dtype))
    for value in SCALARS * 2:
        expected = outcome(kernel.interpret, out, value)
        assert outcome(kernel, out, value) == outcome(kernel, out, value) == expected, repr(value)


def test_new_values_of_the_same_types_need_no_python(checked_calls):
    kernel = kernel_of("out[0] = int32(a) + int32(b) + int32(c)", "out: UBuf[int32], a: uint8, b: float32, c: half")
    assert [stored(kernel, k, k * 10.0, k * 100.0) for k in range(4)] == [0, 111, 222, 333]
    assert len(checked_calls) == 1


def test_a_0_d_array_is_read_at_each_call():
    kernel, value = kernel_of("out[0] = value", "out: UBuf[int32], value: int32"), np.array(1)
    assert stored(kernel, value) == 1
    value[()] = 2
    assert stored(kernel, value) == 2


def ints(size=8):
    return np.zeros(size, np.int32)


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize("as_graph", [False, True])
def test_a_bad_array_is_refused_before_any_write(as_graph):
    kernel, src = kernel_of(COPY, "dst: UBuf[int32], src: UBuf[int32], count: uint32"), ints() + 1
    kernel = kernel.ir if as_graph else kernel
    kernel(ints(), src, 8)
    wrong_types = [np.zeros(8, dtype) for dtype in (">i4", "u4", "f4", "i8", "V4", [("a", "i4")])]
    for bad in (*wrong_types, ints(16)[::2], ints()[::-1], ints().reshape(2, 4).T, np.ma.zeros(8, np.int32)):
        with pytest.raises(vf.ArgumentError, match="`dst`"):
            kernel(bad, src, 8)
        assert not any(bad.tobytes())
        assert "`src`" in outcome(kernel, ints(), bad, 8)
    for bad in (read_only(ints()), [0] * 8, None, 0, bytearray(32), memoryview(ints())):
        with pytest.raises(vf.ArgumentError, match="`dst`"):
            kernel(bad, src, 8)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("change", ["dst.flags.writeable = False", "dst.dtype = 'f4'", "dst.strides = 0"])
def test_an_array_that_changed_since_the_last_call_is_checked_again(change):
    kernel, dst = kernel_of("dst[0] = 1", "dst: UBuf[int32]"), ints()
    kernel(dst)
    exec(change)
    pytest.raises(vf.ArgumentError, kernel, dst)


class Tagged(np.ndarray):
    pass


def test_each_array_brings_its_own_size():
    kernel = kernel_of("dst[last] = 7", "dst: UBuf[int32], last: int32")
    unpickled = pickle.loads(pickle.dumps(ints()))  # its dtype is equal to int32, but another object
    for dst in (ints(), ints(3), ints(24).reshape(2, 3, 4), ints(1).reshape(()), ints().view(Tagged), unpickled) * 2:
        dst[...] = 0
        kernel(dst, dst.size - 1)
        assert dst.flat[-1] == 7
        pytest.raises(vf.ExecutionError, kernel, dst, dst.size)
    pytest.raises(vf.ExecutionError, kernel, ints(0).reshape(5, 0), 0)


def test_many_specialisations_take_turns():
    kernel = kernel_of("out[0] = sizeof(T) * 100 + n", "out: UBuf[int32], like: UBuf[T], n: Const[int]")
    calls = [(np.zeros(1, dtype), n) for dtype in (np.int8, np.float16, np.uint32) for n in range(6)] * 2
    assert [stored(kernel, like, n) for like, n in calls] == [like.itemsize * 100 + n for like, n in calls]


def test_keywords_and_defaults(checked_calls):
    parameters = "out: UBuf[int32], a: int32, b: int32 = 2, *, c: float32 = 3.0, d: Const[int] = 4"
    kernel = kernel_of("out[0] = a * 1000 + b * 100 + int32(c) * 10 + d", parameters)
    for _ in range(2):
        assert stored(kernel, 1) == 1234
        assert stored(kernel, 1, 5) == 1534
        assert stored(kernel, a=6, b=7) == stored(kernel, b=7, a=6) == 6734
        assert stored(kernel, 1, c=8.0) == 1284
        assert stored(kernel, 1, **{"".join(["d", ""]): 9}) == 1239
    assert len(checked_calls) == 6
    for args, kwargs in [((), {}), ((1, 2, 3.0), {}), ((1,), {"a": 1}), ((1,), {"e": 8.0}), ((), {"b": 1})]:
        assert "kernel(" in outcome(kernel, ints(), *args, **kwargs)


class Tile(NamedTuple):
    rows: vf.uint16
    scale: vf.float32


class Swapped(NamedTuple):
    scale: vf.float32
    rows: vf.uint16


def test_structs():
    kernel = kernel_of("out[0] = tile.rows * int32(tile.scale)", "out: UBuf[int32], tile: Tile", Tile=Tile)
    tiles = Tile(2, 3.0), Tile(4, 5.0), (6, 7.0), (8, 9), Tile(np.uint8(1), np.float32(2))
    assert [stored(kernel, tile) for tile in tiles * 2] == [6, 20, 42, 72, 2] * 2
    for bad in (Tile(-1, 1.0), Tile(1.0, 1.0), Tile(1, 1e39), Swapped(2, 3.0), (), (1,), (1, 2.0, 3), [1, 2.0], 1):
        assert "`tile" in outcome(kernel, ints(), bad)


def test_constants_are_told_apart_by_type_and_bits():
    kernel = kernel_of("out[0] = values[0]", "out: UBuf[float32], values: Const[object]")
    out = np.zeros(1, np.float32)
    for values in [(0.0,), (-0.0,), (1,), (True,), (2.5,), (np.float32(3),), (np.float32(4),)] * 2:
        assert outcome(kernel, out, values) == np.float32(values[0]).tobytes()
    assert "could change" in outcome(kernel, out, [1])


OUTSIDE = """
SIZE = 1000
class Config:
    step = 10
def make(offset):
    @simd_vf
    def kernel(out: UBuf[int32]):
        out[0] = SIZE + Config.step + offset
    return kernel
kernel = make(1)
cell = kernel.__wrapped__.__closure__[0]
"""


@pytest.mark.parametrize(
    ("change", "undo", "expected"),
    [
        ("SIZE = 2000", "SIZE = 1000", 2011),
        ("del SIZE; other = 1; SIZE = 3000", "SIZE = 1000", 3011),
        ("globals().update({f'name{k}': k for k in range(500)}, SIZE=0)", "SIZE = 1000", 11),
        ("Config.step = 20", "Config.step = 10", 1021),
        ("cell.cell_contents = 2", "cell.cell_contents = 1", 1012),
        ("del SIZE", "SIZE = 1000", None),
        ("SIZE = [1000]", "SIZE = 1000", None),
        ("del Config.step", "Config.step = 10", None),
        ("del cell.cell_contents", "cell.cell_contents = 1", None),
    ],
)
def test_a_warm_call_sees_what_was_rebound(change, undo, expected):
    names = run_cell(OUTSIDE)
    kernel = names["kernel"]
    assert stored(kernel) == stored(kernel) == 1011
    exec(change, names)
    for _ in range(2):
        if expected is None:
            pytest.raises(vf.CompileError, stored, kernel)
        else:
            assert stored(kernel) == expected
    exec(undo, names)
    assert stored(kernel) == 1011


def test_names_from_a_star_import_or_a_pickle_do_not_keep_a_kernel_cold(checked_calls):
    starred = kernel_of("out[0] = 1009 + sizeof(half)", "out: UBuf[int32]", "del half, sizeof; from vfcompile import *")
    unpickled = pickle.loads(cloudpickle.dumps(run_cell(OUTSIDE)["kernel"]))
    assert [stored(kernel) for kernel in (starred, unpickled) * 3] == [1011] * 6
    assert len(checked_calls) == 2


def test_faults_and_warnings_come_from_a_warm_call(checked_calls):
    body = "StoreAlign(dst, LoadAlign(src + start), UpdateMask[int32](count))"
    kernel = kernel_of(body, "dst: UBuf[int32], src: UBuf[int32], start: int32, count: uint32")
    kernel(ints(), ints(), 0, 8)
    with pytest.raises(vf.ExecutionError) as fault:
        kernel(ints(), ints(), 1, 8)
    assert (fault.value.code, fault.value.array, fault.value.address) == ("misaligned", "src", 4)
    with pytest.warns(vf.HazardWarning, match="load-past-end"):
        kernel(ints(), ints(), 64, 0)
    assert len(checked_calls) == 1


def test_no_call_keeps_a_reference_or_memory():
    config = SimpleNamespace(step=12345)
    parameters = "out: UBuf[int32], index: int32, tile: Tile, gain: half, *, n: Const[int]"
    body = "ClearSpr[SpecialPurposeReg.AR]()\nout[index] = tile.rows + int32(gain) + n + Config.step"
    kernel = kernel_of(body, parameters, Tile=Tile, Config=type("Config", (), vars(config)))
    out, tile, big = ints(), Tile(3, 2.0), 10**6

    def call_in_every_way(times):
        for k in range(times):
            kernel(out, 0, tile, k % 7 + 0.5, n=int("1000"))
            for index, gain in [(big, 1.0), (0, 1e9)] if k % 10 == 0 else ():
                with pytest.raises((vf.ExecutionError, vf.ArgumentError)):
                    kernel(out, index, tile, gain, n=1000)
        gc.collect()

    call_in_every_way(20)
    watched = out, out.dtype, tile, big, config.step, kernel
    before, growths = list(map(sys.getrefcount, watched)), []
    tracemalloc.start()
    for _ in range(5):  # a leak grows in every round; the caches of Python and NumPy only in some
        settled, _ = tracemalloc.get_traced_memory()
        call_in_every_way(1000)
        growths.append(tracemalloc.get_traced_memory()[0] - settled)
    tracemalloc.stop()
    assert list(map(sys.getrefcount, watched)) == before
    assert min(growths) < 2000  # less than one small object for every ten calls


def test_a_warm_kernel_holds_no_array_and_can_itself_be_collected():
    kernel, out = kernel_of("out[0] = 1", "out: UBuf[int32]"), ints()
    kernel(out)
    kernel(out)
    array, code = weakref.ref(out), weakref.ref(kernel.ir.compiled)
    del out
    assert array() is None
    del kernel
    gc.collect()
    assert code() is None
