"""Specialising, guarding, calling and pickling kernels."""

import inspect
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from types import ModuleType
from typing import NamedTuple, TypeVar

import cloudpickle
import numpy as np
import pytest

import vfcompile as vf
from tests.frontend.harness import kernel_of, run_cell
from vfcompile import Const, LoadAlign, StoreAlign, UBuf, UpdateMask, float32, int32, simd_vf, uint32

T = TypeVar("T")


@simd_vf
def scale(dst: UBuf[T], src: UBuf[T], count: uint32, factor: T = 2, *, bias: Const[int] = 0):
    """Multiply and add."""
    n = vf.lanes(T)
    for i in range(vf.CeilDivision(count, n)):
        StoreAlign(dst + i * n, LoadAlign(src + i * n) * factor + bias, UpdateMask[T](count))


def stored_by(kernel, *args, dtype=np.int32):
    out = np.zeros(1, dtype)
    kernel(out, *args)
    return out[0]


def scaled(kernel, dtype=np.int32):
    src = np.arange(200).astype(dtype)
    kernel(src, src, 200)
    return src[-1]


@pytest.mark.parametrize("dtype", [np.int16, np.float32])
def test_types_come_from_the_arrays_and_keywords_and_defaults_work(run, dtype):
    src, dst = np.arange(200, dtype=dtype), np.zeros(200, dtype)
    run(scale, dst, src, 200)
    assert dst.tolist() == (src * 2).tolist()
    run(scale, dst, factor=3, bias=1, count=200, src=src)
    assert dst.tolist() == (src * 3 + 1).tolist()


def test_every_way_to_name_a_specialisation_gives_the_same_graph():
    graph, array = scale[np.int16].ir, np.zeros(1, np.int16)
    assert isinstance(graph, vf.Graph) and scale[np.int16] is scale[np.int16]
    assert graph is scale[vf.int16, 0].ir is scale[array.dtype].ir is scale.specialize(T=vf.int16)
    assert graph is scale.specialize(src=array, count=5) is scale.select((array, array, 1), {})[0].graph
    assert graph is not scale[vf.int16, 1].ir is scale.specialize(T=vf.int16, bias=1)
    assert [parameter.name for parameter in graph.parameters] == ["dst", "src", "count", "factor"]


def test_a_kernel_looks_like_its_function():
    assert (scale.__name__, scale.__doc__, repr(scale[np.int16])) == (
        "scale",
        "Multiply and add.",
        "<simd_vf scale[int16]>",
    )
    assert list(inspect.signature(scale).parameters) == ["dst", "src", "count", "factor", "bias"]


INTS, FLOATS = np.ones(8, np.int32), np.ones(8, np.float32)


@pytest.mark.parametrize(
    ("use", "words"),
    [
        (lambda: scale(INTS, FLOATS, 8), "`dst` holds int32, `src` holds float32"),
        (lambda: scale(np.ones(8), np.ones(8), 8), "no float64, which is in `dst` and `src`"),
        (lambda: scale([1], [1], 1), "`dst` must be an array"),
        (lambda: scale[np.int16](INTS, INTS, 8), "`dst` is a UBuf[int16]"),
        (lambda: scale(INTS, INTS), "needs an argument for `count`"),
        (lambda: scale(INTS, INTS, 8, 2, 0), "too many"),
        (lambda: scale(INTS, INTS, 8, biass=1), "biass"),
        (lambda: scale(INTS, INTS, -1), "-1"),
        (lambda: scale(INTS, INTS, 8, bias=0.5), "`bias` must be a constant int"),
        (lambda: scale(INTS, INTS, 8, bias=[1]), "could change"),
        (lambda: scale[int32, 1](INTS, INTS, 8, bias=2), "given in square brackets"),
        (lambda: scale.ir, "`scale[vf.float32]`"),
        (lambda: scale[np.float64], "must be an element type of the device, not `float64`"),
        (lambda: scale[int32, 0, 0], "it takes [T, bias]"),
        (lambda: scale.specialize(U=int32), "it takes T, dst, src"),
        (lambda: scale.specialize(T=3), "must be an element type"),
        (lambda: kernel_of("pass", "n: Const[int]").ir, "specialize(n=...)"),
        (lambda: kernel_of("pass", "p: UBuf[F]", F=TypeVar("F", vf.half, float32))(INTS), "may be half, float32"),
        (lambda: simd_vf(signed_shift="logical"), '"keep_sign" or "wrap"'),
        (lambda: simd_vf(ctrl=60), "vf.Ctrl"),
        (lambda: simd_vf(len), "written with `def`"),
    ],
)
def test_argument_error(use, words):
    with pytest.raises(vf.ArgumentError) as caught:
        use()
    assert words in str(caught.value)
    assert INTS.tolist() == [1] * 8


@pytest.mark.parametrize(
    "use",
    [
        lambda: scale(INTS, FLOATS, 8),
        lambda: scale(INTS.copy(), INTS, 9),
        lambda: scale.interpret(INTS.copy(), INTS, 9),
        lambda: scale.verify(INTS, INTS, 8, expect=INTS),
        lambda: scale.verify(INTS, INTS, 8, expect={"dst": INTS}),
        lambda: scale.to_ascendc(),
        lambda: kernel_of("y = oops").ir,
    ],
)
def test_a_traceback_ends_at_the_users_call(use):
    with pytest.raises(vf.Error) as caught:
        use()
    assert {str(entry.path) for entry in caught.traceback} == {__file__}


def test_settings_reach_the_engine(run):
    def shift(p: UBuf[vf.int16]):
        StoreAlign(p, LoadAlign(p) << 1, vf.CreateMask[vf.int16, vf.MaskPattern.VL1]())

    for decorate, expected in ((simd_vf, 0xD554), (simd_vf(signed_shift="wrap"), 0x5554)):
        data = np.array([0xAAAA], np.uint16)
        run(decorate(shift), data.view(np.int16))
        assert data[0] == expected


def test_a_const_is_told_apart_by_type_and_bits():
    kernel = kernel_of("out[0] = value", "out: UBuf[float32], value: Const[object]")
    values = [1, True, 1.0, np.float32(1), 0.0, -0.0, float("nan")]
    graphs = [kernel.specialize(value=value) for value in values]
    assert len(set(graphs)) == len(values) and kernel.specialize(value=float("nan")) is graphs[-1]
    assert [np.signbit(stored_by(kernel, zero, dtype=np.float32)) for zero in (0.0, -0.0, 0.0)] == [False, True, False]


class Options(NamedTuple):
    mode: vf.RoundMode
    offsets: tuple


@dataclass(frozen=True)
class Frozen:
    mode: vf.RoundMode
    offsets: tuple


@pytest.mark.parametrize("holder", [Options, Frozen])
def test_a_const_may_hold_types_enums_and_records(holder):
    @simd_vf
    def kernel(out: UBuf[element], element: Const[type], options: Const[holder], small: Const[vf.uint8]):  # noqa: F821
        if options.mode is vf.RoundMode.CAST_CEIL:
            out[0] = options.offsets[1] + vf.sizeof(element) + vf.sizeof(small.dtype)

    assert stored_by(kernel, np.int16, holder(vf.RoundMode.CAST_CEIL, (1, 20)), 7, dtype=np.int16) == 23
    assert stored_by(kernel, np.int16, holder(vf.RoundMode.CAST_RINT, (1, 20)), 7, dtype=np.int16) == 0


def test_a_typed_scalar_decides_a_type_that_no_array_does():
    kernel = kernel_of("out[0] = sizeof(U)", "out: UBuf[int32], value: U")
    assert [stored_by(kernel, value) for value in (np.int8(1), np.float32(1))] == [1, 4]
    pytest.raises(vf.ArgumentError, stored_by, kernel, 1)


GUARDED = """
SIZE, SHADOWED = 1000, 1
class Config:
    step = 10
@simd_callee
def helper():
    return 1
def make(offset):
    @simd_vf
    def kernel(out: UBuf[int32]):
        SHADOWED = 0
        unused: MaskReg
        out[0] = SIZE + SIZE + Config.step + settings.base + offset + helper() + SHADOWED * vf.sizeof(vf.half)
    def move(value):
        nonlocal offset
        offset = value
    return kernel, move
kernel, move = make(0)
@simd_callee
def other():
    return 2
"""


@pytest.fixture
def guarded():
    settings = ModuleType("settings")
    settings.base = 100
    return run_cell(GUARDED, settings=settings)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("SIZE = 2000", 4111),
        ("Config.step = 20", 2121),
        ("settings.base = 200", 2211),
        ("move(5)", 2116),
        ("helper = other", 2112),
    ],
)
def test_rebinding_what_was_read_recompiles(guarded, change, expected):
    assert stored_by(guarded["kernel"]) == stored_by(guarded["kernel"]) == 2111
    exec(change, guarded)
    assert stored_by(guarded["kernel"]) == expected


def test_an_equal_constant_or_an_unread_name_does_not(guarded):
    graph = guarded["kernel"].ir
    guarded.update(SIZE=int("1000"), SHADOWED=2)
    assert guarded["kernel"].ir is graph
    guarded["SIZE"] = 1000.0
    assert guarded["kernel"].ir is not graph


def test_a_deleted_global_is_an_error(guarded):
    stored_by(guarded["kernel"])
    del guarded["SIZE"]
    pytest.raises(vf.CompileError, stored_by, guarded["kernel"])


def test_guards_are_minimal(guarded):
    guards = guarded["kernel"].select((INTS,), {})[0].guards
    assert sorted(key for _, key, _ in guards.items) == [
        "Config",
        "MaskReg",
        "SIZE",
        "base",
        "helper",
        "settings",
        "vf",
    ]
    assert sorted(name for _, name, _ in guards.attributes) == ["cell_contents", "step"]


def test_typed_globals_keep_their_types():
    kernel = kernel_of("out[0] = SIZES[0] - SIZES[1] > 0", "out: UBuf[int32]", SIZES=(uint32(1), np.int8(2)))
    assert stored_by(kernel) == 1


def test_core_registers_on_the_host(run):
    body = (
        "u = UnalignRegForStore()\nStoreUnAlign(p, Squeeze[GatherMaskMode.STORE_REG](LoadAlign(p), MoveMask[T]()), u)"
    )
    kernel = kernel_of(f"{body}\nStoreUnAlignPost(p, u)", "p: UBuf[T]")

    def on_its_own_core():
        vf.SetVectorMask[int32](0, 0b10110)
        run(kernel, data := np.arange(64, dtype=np.int32))
        kept = vf.GetSpr[vf.SpecialPurposeReg.AR]()
        vf.ClearSpr[vf.SpecialPurposeReg.AR]()
        return data[:3].tolist(), kept, vf.GetSpr[vf.SpecialPurposeReg.AR]()

    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(on_its_own_core).result() == ([1, 2, 4], 12, 0)


def test_threads_may_share_a_kernel_that_is_not_yet_compiled():
    kernel = simd_vf(scale.__wrapped__)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(scaled, [kernel] * 8, [np.int16, np.int32] * 4)) == [398] * 8


def test_what_has_a_name_pickles_by_it():
    for named in (scale, scale[np.int32], vf.Add):
        assert pickle.loads(pickle.dumps(named)) is named
    assert repr(pickle.loads(pickle.dumps(vf.Add[int32]))) == "Add[int32]"


def test_others_pickle_with_cloudpickle(guarded):
    guarded["settings"] = type("Settings", (), {"base": 100})
    stored_by(guarded["kernel"])
    assert stored_by(pickle.loads(cloudpickle.dumps(guarded["kernel"]))) == 2111


SCRIPT = """
import multiprocessing, pickle, sys
import cloudpickle, numpy as np, vfcompile as vf

@vf.simd_vf
def kernel[T](out: vf.UBuf[T]):
    mask: vf.MaskReg
    out[0] = 7

def use(kernel):
    kernel.interpret(out := np.zeros(1, np.int32))
    return int(out[0])

if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(use, [kernel, kernel[vf.int32]]) == [7, 7]
    sys.stdout.buffer.write(cloudpickle.dumps(kernel))
"""


def test_a_scripts_kernel_reaches_other_processes(tmp_path):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    pickled = subprocess.run([sys.executable, script], stdout=subprocess.PIPE, check=True).stdout
    script.unlink()
    assert stored_by(pickle.loads(pickled)) == 7


def test_a_hazard_that_the_graph_proves_warns_once():
    body = "u = UnalignRegForStore()\nStoreUnAlign(p, LoadAlign(p), u, 1)"
    kernel, data = kernel_of(body, "p: UBuf[int32]"), np.zeros(64, np.int32)
    with pytest.warns(vf.HazardWarning) as caught:
        kernel(data)
        kernel(data)
        kernel.interpret(data)
    assert [warning.lineno for warning in caught] == [5]
