"""Binding arguments, and the core's registers."""

import ctypes
import math
import threading
from collections import namedtuple

import ml_dtypes
import numpy as np
import pytest

from tests.ir.graphs import COPY, graph_of
from vfcompile import compare
from vfruntime import ArgumentError
from vfruntime.dtypes import half
from vfruntime.enums import SpecialPurposeReg
from vfruntime.lanes import Core
from vfruntime.machine import ClearSpr, GetSpr, SetVectorMask, bind, core, core_preserved, written_arrays


def read_only(array):
    array.flags.writeable = False
    return array


class Tensor:
    """Another library's tensor, which only DLPack can open."""

    def __init__(self, array, device=1, code=None):
        self.array, self.device, self.code = array, device, code

    def __dlpack_device__(self):
        return self.device, 0

    def __dlpack__(self, **options):
        capsule = self.array.__dlpack__(**options)
        if self.code:
            name, offset = (b"dltensor_versioned", 52) if options else (b"dltensor", 20)
            signature = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
            address = signature(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, name)
            ctypes.c_uint8.from_address(address + offset).value = self.code
        return capsule


class OldTensor(Tensor):
    def __dlpack__(self, stream=None):
        return super().__dlpack__()


class Differentiable(Tensor):
    requires_grad = True


class Negated(Tensor):
    def is_neg(self):
        return True


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (np.zeros(16, np.int32)[::2], "strided"),
        (np.zeros((4, 2), np.int32).T, "transposed"),
        (np.zeros(8, ">i4"), "byte-swapped"),
        (np.ma.zeros(8, np.int32), "masked"),
        (Negated(np.zeros(8, np.int32)), "resolve_neg"),
        ([0] * 8, "not list"),
        (np.int32(0), "not int32"),
        (np.zeros(8), "float64"),
        (np.zeros(8, object), "object"),
        (read_only(np.zeros(8, np.int32)), "read-only"),
        (Tensor(read_only(np.zeros(8, np.int32))), "read-only"),
        (Tensor(np.zeros(16, np.int32)[::2]), "strided"),
        (Tensor(np.zeros(8, np.int32), device=2), "CPU"),
        (Tensor(np.zeros(8, np.int32), code=99), "in place"),
        (Tensor(None), "in place"),  # as a JAX tracer, which has no memory
        (Differentiable(np.zeros(8, np.int32)), "detach"),
    ],
)
def test_a_bad_array_is_refused_by_name(bad, cause):
    with pytest.raises(ArgumentError, match=f"`dst`.*{cause}"):
        bind(COPY, [bad, np.ones(8, np.int32), 8, 1])


def test_read_only_inputs_and_n_d_outputs_work(run):
    dst = np.zeros((2, 4), np.int32)
    run(COPY, dst, read_only(np.arange(8, dtype=np.int32)), repeats=1, count=8)
    assert dst.tolist() == [[0, 1, 2, 3], [4, 5, 6, 7]]


def test_an_array_at_an_odd_host_address_works(run):
    dst, src = (np.zeros(33, np.uint8)[1:].view(np.int32) for _ in range(2))
    src[:] = range(8)
    run(COPY, dst, src, 8, 1)
    assert dst.tolist() == list(range(8))


@pytest.mark.parametrize("kind", [Tensor, OldTensor])
def test_a_bfloat16_tensor_is_written_in_place(run, kind):
    bits = np.zeros(2, np.uint16)
    run(graph_of("%p: UBuf[bfloat16], %x: bfloat16", "store[T=bfloat16](%p, %x)"), kind(bits, code=4), 1.5)
    assert bits.tolist() == [0x3FC0, 0]
    assert compare(kind(bits, code=4), [1.5, 0]) and not compare([1.5, 1], kind(bits, code=4))


@pytest.mark.parametrize(
    ("dtype", "bad", "message"),
    [
        *(("uint16", bad, "0 to 65535") for bad in (70000, -1, 2.5, "1", None, np.int64(-1), np.ones(2, int))),
        pytest.param("int64", 10**5000, "bits", id="huge"),
        ("bool", 2, "0 to 1"),
        ("half", 65520, "range of half"),
        ("float32", 1e39, "range of float32"),
        pytest.param("float32", 10**400, "range of float32", id="beyond-float64"),
        ("float32", 1j, "takes a number"),
        ("float32", "1.5", "takes a number"),
        ("fp8_e4m3fn", 1000.0, "range"),
        ("hifloat8", 0.5, "0 to 255"),
    ],
)
def test_a_scalar_must_fit(dtype, bad, message):
    with pytest.raises(ArgumentError, match=f"`x` is .*{message}"):
        bind(graph_of(f"%x: {dtype}"), [bad])


@pytest.mark.parametrize(
    ("dtype", "given", "bits"),
    [
        ("uint64", 2**64 - 1, 2**64 - 1),
        ("int8", np.int64(-128), 0x80),
        ("uint8", np.array(7), 7),
        ("bool", np.True_, 1),
        ("half", -math.inf, 0xFC00),
        ("half", 2, 0x4000),
        ("float32", ml_dtypes.bfloat16(1.5), 0x3FC00000),
        ("bfloat16", 1 + 2**-8 + 2**-40, 0x3F81),
        ("fp8_e5m2", 1.0, 0x3C),
        ("complex32", 1 + 2j, 0x40003C00),
        ("complex64", 1 + 2j, 0x400000003F800000),
    ],
)
def test_scalars_become_their_bits(dtype, given, bits):
    (scalar,) = bind(graph_of(f"%x: {dtype}"), [given]).scalars
    assert int.from_bytes(scalar.tobytes(), "little") == bits


def test_a_struct_is_checked_field_by_field():
    graph = graph_of("tile = Tile(rows = %rows: uint16, scale = %scale: float32)")
    tile = namedtuple("Tile", "rows scale")
    assert bind(graph, [tile(3, 0.5)]).scalars == bind(graph, [(3, 0.5)]).scalars == (3, 0.5)
    with pytest.raises(ArgumentError, match=r"`tile\.rows` is -1"):
        bind(graph, [tile(-1, 0.5)])
    for wrong in (3, (3,), namedtuple("Tile", "scale rows")(1, 1)):
        with pytest.raises(ArgumentError, match=r"must be a Tile\(rows, scale\)"):
            bind(graph, [wrong])


@pytest.mark.parametrize(
    ("args", "kwargs", "message"),
    [
        ([1], {}, "needs an argument for `b`"),
        ([1, 2, 3], {}, "takes 2 arguments, but got 3"),
        ([1, 2], {"a": 1}, "got `a` twice"),
        ([1, 2], {"c": 1}, "no parameter `c`"),
    ],
)
def test_the_arguments_must_match_the_parameters(args, kwargs, message):
    with pytest.raises(ArgumentError, match=message):
        bind(graph_of("%a: int8, %b: int8"), args, kwargs)


def test_a_copy_keeps_overlaps_and_shares_nothing_with_the_original():
    whole, other = np.arange(12, dtype=np.uint8), np.zeros(2, np.uint8)
    graph = graph_of(", ".join(f"%{name}: UBuf[uint8]" for name in "abcde"))
    late, apart, early, inner, empty = bind(graph, [whole[6:], other, whole[:8], whole[1:2], whole[:0]]).copy().arrays
    early += 100
    assert (late.tolist(), inner.tolist()) == ([106, 107, 8, 9, 10, 11], [101])
    assert (apart.tolist(), empty.size, whole.tolist()) == ([0, 0], 0, list(range(12)))


def test_stores_are_followed_through_loops_and_branches():
    graph = graph_of(
        "%a: UBuf[int8], %b: UBuf[int8], %c: UBuf[int8], %d: UBuf[int8], %n: int8, %flag: bool",
        """
        %r: UBuf[int8] = for %i: int8 in range(%n, %n, %n) with %p = %a {
          %x: int8 = load[T=int8](%c)
          store[T=int8](%p, %x)
          %q: UBuf[int8] = if %flag {
            yield %b
          } else {
            yield %d
          }
          yield %q
        }
        """,
    )
    assert written_arrays(graph) == {0, 1, 3}


def test_each_thread_has_its_own_ar():
    seen = []
    with core_preserved():
        core.registers[Core.AR] = 40
        thread = threading.Thread(target=lambda: seen.append(GetSpr()))
        thread.start()
        thread.join()
        with core_preserved():
            ClearSpr[SpecialPurposeReg.AR]()
            seen.append(GetSpr())
        assert (seen, GetSpr[SpecialPurposeReg.AR]()) == ([0, 0], 40)


@pytest.mark.parametrize(("args", "expected"), [((1, 2), {1, 64}), ((66,), set(range(66)))])
def test_the_hosts_vector_mask_reaches_move_mask(run, args, expected):
    graph = graph_of("%p: UBuf[uint8]", "%m: MaskReg = MoveMask[T=half]()\nStoreAlign.mask[T=uint8](%p, %m)")
    stored = np.zeros(32, np.uint8)
    with core_preserved():
        SetVectorMask[half](*args)
        run(graph, stored)
    assert np.unpackbits(stored, bitorder="little").tolist() == [bit // 2 in expected for bit in range(256)]


@pytest.mark.parametrize("call", [lambda: SetVectorMask(129), lambda: SetVectorMask(0, -1), lambda: GetSpr[0]()])
def test_host_functions_refuse_bad_arguments(call):
    with pytest.raises(ArgumentError):
        call()
