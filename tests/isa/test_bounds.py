"""No access leaves its array, and a fault reads the same and leaves the same memory on both engines."""

import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.engines import Prediction, engine_for, observe
from tests.guarded import guarded
from tests.isa import selection
from tests.isa.harness import Harness
from tests.isa.operands import address_step
from vfcompile import (
    ExecutionError,
    HazardWarning,
    LoadAlign,
    StoreAlign,
    UBuf,
    UpdateMask,
    int16,
    int32,
    simd_vf,
    uint8,
    uint32,
)
from vfruntime.enums import RegTraitNumTwo
from vfruntime.isa import TABLE
from vfruntime.isa.spec import Effect
from vfruntime.machine import bind
from vfruntime.types import Kind

ACCESS = Effect.LOAD | Effect.STORE | Effect.SCALAR_LOAD | Effect.SCALAR_STORE
FAR = [2**31, 2**32, 2**63 - 1024, 2**63 - 32, -(2**63), -(2**32)]


def kinds_of_access(variant):
    """Each entry, on a pair too, and each dist once."""
    key, dist = variant.instruction.key, variant.attrs.get("dist")
    return {(key, variant.attrs.get("trait") is RegTraitNumTwo), dist, (key, variant.attrs.get("postMode"))}


ACCESSES = selection.cover(
    [v for key in selection.KEYS for v in selection.every_dtype_and_option(key) if v.effects & ACCESS],
    kinds_of_access,
)


class Laundering(Harness):
    """Shows lanes from beyond the array too, by moving them, after which a plain call no longer tracks them."""

    def _observe(self, name, value):
        type_ = value.type
        if type_.trait is RegTraitNumTwo:
            for index in (0, 1):
                self._observe(name, self._op("plane", value, T=type_.dtype, index=index, trait=type_.trait))
        elif type_.kind is Kind.REG:
            value = self._op("view.reg", value, T=uint8, U=type_.dtype)
            for half in self._emit(TABLE["Interleave"].variant(T=uint8), value, value):
                super()._observe(name, half)
        elif type_.kind in (Kind.MASK, Kind.SCALAR):
            super()._observe(name, value)


def risky_arrays(harness, variant, rng):
    """The harness's arrays, with a short `memory` and the access near one of its ends, or far away."""
    inputs, outputs, memory = harness.arrays(rng.random())
    size, step = rng.choice([0, 1, 31, 256, rng.randrange(1200), rng.randrange(1200), 1024]), address_step(variant)
    near = rng.choice([0, rng.randrange(-300, 40), size - rng.randrange(-40, 40), size - rng.randrange(600)])
    distance = rng.choices([near // step * step, near, rng.choice(FAR)], [10, 1, 1])[0]
    for slot in harness.slots["inputs"]:
        if slot.name == "pointer":
            slot.read(inputs).view(np.int64)[0] = distance
        elif slot.name in ("index", "block_stride", "stride", "count", "offset") and rng.random() < 0.1:
            slot.read(inputs)[:] = rng.choice([0xFF, 0x80, 0x20])
    return inputs, outputs, guarded(memory[:size].tobytes(), rng.choice(["start", "end"]))


@pytest.mark.parametrize("variant", sorted(ACCESSES, key=repr), ids=repr)
def test_access_beside_guard_pages(variant):
    harness, codes = Laundering([variant]), set()
    engines = [engine_for(harness.graph, name) for name in ("interpreter", "host")]
    for seed in range(30):
        arguments = [bind(harness.graph, risky_arrays(harness, variant, random.Random(seed))) for _ in engines]
        prediction = Prediction(harness.graph, arguments[0])
        interpreted, native = map(observe, engines, arguments, strict=True)
        assert native.comparable() == interpreted.comparable(), seed
        codes.add(interpreted.error and interpreted.error.code)
        if not interpreted.error or interpreted.error.code != "undefined-lanes":
            assert bool(interpreted.error) == bool(prediction.stop), (seed, interpreted.error, prediction.stop)
            assert interpreted.memory == prediction.memory(interpreted), (seed, interpreted.error, prediction.stop)
    assert {None, "out-of-bounds"} <= codes


@simd_vf
def add_one(dst: UBuf[int16], src: UBuf[int16], count: uint32, first: int32, stop: int32, step: int32):
    for i in range(first, stop, step):
        StoreAlign(dst + i * 128, LoadAlign(src + i * 128) + 1, UpdateMask[int16](count))


def counting(size, side):
    return guarded(np.arange(size, dtype=np.int16).tobytes(), side).view(np.int16)


@pytest.mark.parametrize("side", ["start", "end"])
def test_a_tail_of_any_length(run, side):
    for size in (*range(130), 255, 256, 257, 2048, 2049):
        dst = counting(size, side)
        run(add_one, dst, counting(size, side), size, 0, -(-size // 128), 1)
        assert dst.tolist() == list(range(1, size + 1))


def test_earlier_stores_remain_after_a_store_past_the_end(run):
    dst = counting(700, "end")
    with pytest.raises(ExecutionError) as raised:
        run(add_one, dst, counting(1024, "end"), 1024, 0, 8, 1)
    assert (raised.value.iteration, raised.value.array, raised.value.address) == ((5,), "dst", 1400)
    assert dst.tolist() == [*range(1, 641), *range(640, 700)]


def test_a_short_source_stops_the_loop(run):
    dst = counting(1024, "end")
    with pytest.raises(ExecutionError, match="beyond the end of `src`") as raised:
        run(add_one, dst, counting(700, "end"), 1024, 0, 8, 1)
    assert raised.value.iteration == (5,)
    assert dst.tolist() == [*range(1, 641), *range(640, 1024)]


def test_a_falling_loop_stops_before_the_start(run):
    dst = counting(512, "start")
    with pytest.raises(ExecutionError) as raised:
        run(add_one, dst, counting(512, "start"), 4096, 3, -3, -1)
    assert (raised.value.iteration, raised.value.array, raised.value.address) == ((-1,), "src", -256)
    assert dst.tolist() == list(range(1, 513))


def test_spare_passes_past_the_end_only_warn(run):
    dst = counting(256, "end")
    with pytest.warns(HazardWarning, match="`src`"):
        run(add_one, dst, counting(256, "end"), 256, 0, 100, 1)
    assert dst.tolist() == list(range(1, 257))


@pytest.mark.parametrize(("side", "offset"), [("start", -1), ("end", 5)])
def test_the_guard_pages_are_real(side, offset):
    code = (
        "import ctypes, resource; from tests.guarded import guarded; resource.setrlimit(resource.RLIMIT_CORE, (0, 0));"
        f"array = guarded(bytes(5), {side!r}); ctypes.string_at(array.ctypes.data + {offset}, 1)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2]).returncode < 0
