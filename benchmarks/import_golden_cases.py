"""What the host code of each vendor example passes to its vector functions.

`k` holds the imported kernels. `d` holds the files that the example's gen_data.py wrote, and the outputs.
An example that splits its data between cores runs here as one call over all of it, but the two
8192 x 8192 GELU examples run on their first row.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy import float16 as f16
from numpy import int16, int32, int64, uint8, uint16, uint32

Host = Callable[[Any, Any], object]


class Case(NamedTuple):
    folder: str
    host: Host
    scenario: int | None = None
    # For results that go through Exp or Div, or that are summed in another order than NumPy's.
    rtol: float = 0.0
    # Why the golden data cannot be what the example computes.
    mismatch: str = ""


def each_register(kernel: str, *extra: int) -> Host:
    def host(k: Any, d: Any) -> None:
        out = d.out()
        for start in range(0, 256, 64):
            getattr(k, kernel)(out[start:], start, *extra)

    return host


def heads(lanes: int) -> dict[str, Any]:
    """An output of four float registers, of which only the first lanes of each count."""
    return {"length": 256, "pick": lambda out: out.reshape(4, 64)[:, :lanes].ravel()}


def merge_then_reduce(k: Any, d: Any) -> None:
    x, y = np.resize(d.x(), 256), d.out(length=256, pick=lambda out: out[:1])
    k.MaxMergeModeVF(y, x, x, 200, 64)
    k.ReduceMaxVF(y, y, 256, 64)


def block_maxima(k: Any, d: Any) -> None:
    x, out = d.x(uint16), d.out(uint16)
    for row in range(14):
        k.ReduceDataBlockVF(out[row * 16 :], x[row * 255 :], 255, 128, 8, 2)


def in_place(call: Callable[[Any, Any], object]) -> Host:
    def host(k: Any, d: Any) -> None:
        out = d.out()
        out[:] = d.x()
        call(k, out)

    return host


def softmax(*extra: int) -> Host:
    scratch = 128 * 128
    return lambda k, d: k.CustomSoftmaxVF(
        d.out(), d.x(), np.zeros(scratch, np.float32), np.zeros(scratch, np.float32), 128, 128, 128, *extra
    )


def aligned(folder: str, *kernels: str) -> list[Case]:
    tails = [(8, 1021), (8, 1024), (8, 1024), (4, 512, 2), (8,), (16,)]

    def host(kernel: str, tail: tuple[int, ...]) -> Host:
        return lambda k, d: getattr(k, kernel)(d.out(f16), d.x(f16), d.y(f16), 128, *tail)

    return [Case(folder, host(*one), scenario) for scenario, one in enumerate(zip(kernels, tails, strict=True), 1)]


FIRST = {"length": 64, "pick": lambda out: out[:1]}
CPP = "01_simd_cpp_api/"
MOVE, REG = f"{CPP}03_basic_api/00_data_movement/reg_", f"{CPP}03_basic_api/02_reg_vector_compute/"
SYNC = f"{CPP}03_basic_api/05_sync_control/reg_sync"
C_MOVE, C_REG = "02_simd_c_api/03_c_api/00_data_movement/reg_", "02_simd_c_api/03_c_api/02_reg_vector_compute/"
SOFTMAX, GELU, ELTWISE = (
    f"{CPP}05_best_practices/02_reg_compute/{name}_high_performance" for name in ("softmax", "gelu", "gelu_eltwise")
)

# fmt: off
CASES = [
    Case(f"{CPP}00_introduction/04_reg_compute/add", in_place(lambda k, x: k.AddVF(x, x.size, x.size))),
    Case(f"{CPP}00_introduction/04_reg_compute/gelu", lambda k, d: k.GeluVfMethod2(
        d.x(), d.out(), 8192, 128), rtol=1e-4),
    Case(f"{MOVE}auxscalar", lambda k, d: k.AuxScalarAddsVF(d.x(f16), d.y(f16), d.out(f16), 4, 128)),
    Case(f"{MOVE}load_gather", lambda k, d: k.GatherVF(d.out(f16), d.x(f16), d.y(uint16), 128, 128), 1),
    Case(f"{MOVE}load_gather", lambda k, d: k.GatherBVF(d.out(f16), d.x(f16), d.y(uint32), 128, 128, 8), 2),
    *aligned(f"{MOVE}load_store_align", "CopyWithOffsetVF", "CopyWithPostUpdateVF", "CopyWithAddrRegVF",
             "CopyDataBlock", "CopyInBroadcastVF", "CopyInUpsampleVF"),
    Case(f"{MOVE}load_store_mask", lambda k, d: k.CopyVF(d.out(uint8), d.read("input", uint8), 4, 256), 1),
    Case(f"{MOVE}load_store_mask", lambda k, d: k.SelectVF(d.x(), d.y(), d.mask(uint8), d.out(), 4, 64, 32), 2),
    Case(f"{MOVE}load_store_unalign", lambda k, d: k.CopyVF(d.out()[1:], d.x()[1:], 64), 1),
    Case(f"{MOVE}load_store_unalign", block_maxima, 2),
    Case(f"{MOVE}move", lambda k, d: k.MaskGenVF(d.read("input_cond", int32), d.out(uint8)), 1),
    Case(f"{MOVE}move", lambda k, d: k.SelectVF(d.x(), d.y(), d.mask(), d.out(), 4, 64, 2), 2),
    Case(f"{MOVE}store_scatter", lambda k, d: k.ScatterVF(d.out(f16), d.x(f16), d.y(uint16), 128, 128)),
    Case(f"{REG}abs", lambda k, d: k.AbsVF(d.x(), d.out(), 256, 4, 64)),
    Case(f"{REG}arange", each_register("ArangeVF", 64)),
    Case(f"{REG}cast", lambda k, d: k.CastVFF162S32(d.x(f16), d.out(int32), 4, 64), 1),
    Case(f"{REG}cast", lambda k, d: k.CastVFF322S16(d.x(), d.out(int16), 4, 64), 2),
    Case(f"{REG}compare", lambda k, d: k.CompareVF(d.x(), d.y(), d.out(), 4, 64), 1),
    Case(f"{REG}compare", lambda k, d: k.ComparesVF(d.x(), d.y(), d.out(), 0.0, 4, 64), 2),
    Case(f"{REG}data_relayout", lambda k, d: k.InterleaveVF(
        d.out(uint16, "golden_dst0"), d.out(uint16, "golden_dst1"), d.x(uint16), d.y(uint16), 1, 128), 1),
    Case(f"{REG}data_relayout", lambda k, d: k.PackVF(d.out(uint16, length=192), d.x(uint32), 2, 64), 2),
    Case(f"{REG}duplicate", lambda k, d: k.DuplicateScalarVF(d.out(), 3.14, 4, 64)),
    Case(f"{REG}gather", lambda k, d: k.GatherVF(d.out(f16), d.x(f16), d.y(uint16), 128, 128)),
    Case(f"{REG}histogram", lambda k, d: k.HistogramsVF(d.out(uint16), d.x(uint8), 256, 256)),
    Case(f"{REG}mergemode", merge_then_reduce),
    Case(f"{REG}mul", lambda k, d: k.MulVF(d.x(), d.y(), d.out(), 16, 64)),
    Case(f"{REG}muls", lambda k, d: k.MulsVF(d.x(), d.out(), 2.0, 256, 4, 64)),
    Case(f"{REG}reduce", lambda k, d: k.ReduceSumVF(d.out(**FIRST), d.x(), 256, 4, 64), rtol=1e-6),
    Case(f"{REG}reduce_block", lambda k, d: k.ReduceDataBlockSumVF(d.out(**heads(8)), d.x(), 4, 64), rtol=1e-6),
    Case(f"{REG}reduce_pair", lambda k, d: k.PairReduceSumVF(d.out(**heads(32)), d.x(), 256, 4, 64)),
    Case(f"{REG}select", lambda k, d: k.SelectVF(d.x(), d.y(), d.mask(uint8), d.out(), 4, 64, 32)),
    Case(f"{REG}squeeze", lambda k, d: k.SqueezeVF(d.x(), d.out(), 4, 64)),
    Case(f"{REG}subnormal", lambda k, d: k.SubnormalFTZFalseVF(d.x(), d.y(), d.out(), 16, 64)),
    Case(f"{REG}trait", lambda k, d: k.TraitNumOneVF(d.x(int64), d.y(int64), d.out(int64), 320, 32), 1),
    Case(f"{REG}trait", lambda k, d: k.TraitNumTwoVF(d.x(int64), d.y(int64), d.out(int64), 160, 64), 2),
    Case(f"{REG}truncate", lambda k, d: k.TruncateVF(d.x(), d.out(), 4, 64)),
    Case(SYNC, in_place(lambda k, x: k.RegSyncVf(x, 64, 16, 1024)), 1, rtol=1e-6),
    Case(SYNC, lambda k, d: k.SoftmaxVf(d.out(), d.x(), np.zeros(1024, np.float32), 64, 16, 1024), 2, rtol=1e-5),
    *(Case(SOFTMAX, softmax(), scenario, rtol=1e-5) for scenario in (1, 2, 3)),
    *(Case(SOFTMAX, softmax(0, 2, 0), scenario, rtol=1e-5) for scenario in (4, 5)),
    Case(GELU, lambda k, d: k.GeluVfBasic(d.x(), d.out(length=8192), 8192, 128), 1, rtol=1e-4),
    Case(ELTWISE, lambda k, d: k.GeluEltwiseBasic(d.x(), d.out(length=8192), 8192, 128, 64), 1, rtol=1e-4),
    Case(ELTWISE, lambda k, d: k.GeluEltwiseLoopSplit(d.x(), d.out(length=8192), 8192, 128, 64), 2, rtol=1e-4),
    Case(f"{C_MOVE}load_gather", lambda k, d: k.gather_elements(d.out(f16), d.x(f16), d.y(uint16), 256, 128), 1),
    Case(f"{C_MOVE}load_gather", lambda k, d: k.gather_datablocks(d.out(f16), d.x(f16), d.y(uint32), 256, 128, 8), 2),
    *aligned(f"{C_MOVE}load_store_align", "add_with_offset", "add_with_postupdate", "add_with_addr_reg",
             "add_with_datablock", "add_with_broadcast", "add_with_upsample"),
    Case(f"{C_MOVE}load_store_mask", lambda k, d: k.load_store_mask_register(
        d.out(uint8), d.read("input", uint8), 4, 256), 1),
    Case(f"{C_MOVE}load_store_mask", lambda k, d: k.select_with_mask_register(
        d.out(), d.x(), d.y(), d.mask(uint8), 64, 32, 4), 2),
    Case(f"{C_REG}abs", lambda k, d: k.abs_vf(d.x(), d.out(), 256, 64, 4)),
    Case(f"{C_REG}arange", each_register("arange_vf")),
    Case(f"{C_REG}cast", lambda k, d: k.cast_vf_s1(d.x(f16), d.out(int32), 256, 64, 4), 1),
    Case(f"{C_REG}cast", lambda k, d: k.cast_vf_s2(d.x(), d.out(int16), 256, 64, 4), 2),
    Case(f"{C_REG}compare", lambda k, d: k.compare_vf(d.x(), d.y(), d.out(), 256, 64, 4), 1),
    Case(f"{C_REG}compare", lambda k, d: k.compares_vf(d.x(), d.y(), d.out(), 0.0, 256, 64, 4), 2),
    Case(f"{C_REG}data_relayout", lambda k, d: k.interleave_vf(
        d.out(uint16, "golden_dst0"), d.out(uint16, "golden_dst1"), d.x(uint16), d.y(uint16)), 1),
    Case(f"{C_REG}data_relayout", lambda k, d: k.pack_vf(d.out(uint16, length=192), d.x(uint32), 64, 2), 2),
    Case(f"{C_REG}div", lambda k, d: k.div_vf(d.x(), d.y(), d.out(), 1024, 64, 16), mismatch=(
        "its program never reads gen_data.py's files, which keep the subnormals that asc_div flushes")),
    Case(f"{C_REG}duplicate", lambda k, d: k.duplicate_vf(d.out(), 3.14, 256, 64, 4)),
    Case(f"{C_REG}gather", lambda k, d: k.gather_vf(d.x(f16), d.y(uint16), d.out(f16), 128, 128, 1)),
    Case(f"{C_REG}histogram", lambda k, d: k.histogram_vf(d.x(uint8), d.out(uint16), 256, 256, 1)),
    Case(f"{C_REG}mergemode", lambda k, d: k.copy_merge_vf(d.x(), d.y(), d.out(), 128, 64, 2)),
    Case(f"{C_REG}mul", lambda k, d: k.mul_vf(d.x(), d.y(), d.out(), 1024, 64, 16)),
    Case(f"{C_REG}muls", lambda k, d: k.muls_vf(d.x(), d.out(), 2.0, 256, 64, 4)),
    Case(f"{C_REG}reduce", lambda k, d: k.reduce_sum_vf(d.x(), d.out(**FIRST), 256, 64, 4), rtol=1e-6),
    Case(f"{C_REG}reduce_block", lambda k, d: k.reduce_block_vf(d.x(), d.out(**heads(8)), 256, 64, 4), rtol=1e-6),
    Case(f"{C_REG}reduce_pair", lambda k, d: k.reduce_pair_vf(d.x(), d.out(**heads(32)), 256, 64, 4)),
    Case(f"{C_REG}select", lambda k, d: k.select_vf(d.x(), d.y(), d.mask(uint32), d.out(), 256, 64, 32, 4)),
    Case(f"{C_REG}squeeze", lambda k, d: k.squeeze_vf(d.x(), d.out(length=128), 256, 64, 4)),
    Case(f"{C_REG}truncate", lambda k, d: k.truncate_vf(d.x(), d.out(), 256, 64, 4)),
]
# fmt: on
