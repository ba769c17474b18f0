"""Native calls among threads, processes and signals."""

import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import vfcompile as vf
from examples.gelu import gelu
from tests.frontend.harness import kernel_of
from vfcompile import GatherMaskMode, SpecialPurposeReg, UBuf, int32, simd_vf, uint32


@simd_vf
def append(dst: UBuf[int32], src: UBuf[int32], count: uint32):
    ureg = vf.UnalignRegForStore()
    kept = vf.Squeeze[int32, GatherMaskMode.STORE_REG](vf.LoadAlign(src), vf.UpdateMask[int32](count))
    vf.StoreUnAlign(dst, kept, ureg)
    vf.StoreUnAlignPost(dst, ureg)


def appended(kernel, count):
    """Three calls, each of which goes on from the AR that the last one left."""
    dst = np.zeros(1 << 15, np.int32)
    vf.ClearSpr[SpecialPurposeReg.AR]()
    for _ in range(3):
        kernel(dst, np.arange(1, 65, dtype=np.int32), count)
    return dst[dst > 0].tolist(), vf.GetSpr[SpecialPurposeReg.AR]()


def expected(count):
    return list(range(1, count + 1)) * 3, 3 * 4 * count


def test_a_warm_call_uses_the_ar_of_its_own_thread():
    in_step = threading.Barrier(4, timeout=60)

    def after_the_others(*args):
        in_step.wait()
        append(*args)

    assert appended(append, 9) == expected(9)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(appended, [after_the_others] * 4, range(1, 5))) == list(map(expected, range(1, 5)))
    assert vf.GetSpr[SpecialPurposeReg.AR]() == 3 * 4 * 9


def test_threads_may_pass_different_scalars_and_constants_at_once():
    kernel = kernel_of("out[0] = int32(value) + n", "out: UBuf[int32], value: half, n: Const[int]")

    def agrees(n):
        out = np.zeros(1 << 15, np.int32)
        return all(kernel(out, float(k), n) or out[0] == k + n for k in range(300))

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(agrees, [0, 1000, 2000, 3000]))


def test_python_runs_during_a_short_call_on_large_arrays():
    """No timed switch can happen, and the kernel has no loop that would offer the GIL, so only the call can."""
    kernel, large = kernel_of("out[0] = 1", "out: UBuf[int32]"), np.zeros(1 << 15, np.int32)
    kernel(large)
    go, ran, interval = threading.Event(), [], sys.getswitchinterval()
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        assert any(kernel(large) or ran for _ in range(20_000_000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_python_runs_during_a_long_call_on_small_arrays():
    """A kernel that kept the GIL could be seen only where it looks for signals, which is at round counts."""
    kernel, out = kernel_of("for i in range(n):\n    out[0] = i", "out: UBuf[int32], n: int32"), np.zeros(1, np.int32)
    kernel(out, 1)
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(kernel, out, 1 << 28)
        while out[0] % 1024 in (0, 1023):
            assert not call.done()


def test_tools_on_many_threads_leave_warnings_as_they_were():
    src, before, interval = np.ones(2048, np.float32), warnings.filters[:], sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert all(pool.map(lambda tool: tool(src.copy(), src, 2048), [gelu.schedule, gelu.verify] * 6))
    finally:
        sys.setswitchinterval(interval)
    assert warnings.filters == before


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_process_runs_warm_kernels_and_compiles_new_ones(method, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    assert appended(append, 2) == expected(2)
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        assert list(pool.map(appended, [append, append.ir], [3, 4], timeout=120)) == [expected(3), expected(4)]


def test_a_warm_graph_pickles():
    assert appended(append.ir, 2) == expected(2)
    assert appended(pickle.loads(pickle.dumps(append.ir)), 5) == expected(5)


ENDLESS = """
import os, signal, threading, time, numpy as np, vfcompile as vf

@vf.simd_vf
def flat(out: vf.UBuf[vf.int32], trips: vf.int64):
    for i in range(trips):
        out[0] = 1

@vf.simd_vf
def nested(out: vf.UBuf[vf.int32], trips: vf.int64):
    for i in range(trips):
        for j in range(3):
            vf.StoreAlign(out + j * 64, vf.Duplicate[vf.int32](1), vf.CreateMask[vf.int32]())

def interrupt_once_started(out):
    while not out[0]:
        time.sleep(0.001)
    os.kill(os.getpid(), signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
for kernel in (flat, nested):
    for size in (256, 1 << 15, 256):  # cold, then warm without the GIL, then warm with it
        out = np.zeros(size, np.int32)
        threading.Thread(target=interrupt_once_started, args=(out,), daemon=True).start()
        try:
            kernel(out, 1 << 62)
        except KeyboardInterrupt:
            print(out[0], end="")
    kernel(out := np.zeros(256, np.int32), 1)
    print(out[0], end="")
"""


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs POSIX signals")
def test_ctrl_c_stops_an_endless_loop_and_its_stores_remain(tmp_path):
    (script := tmp_path / "endless.py").write_text(ENDLESS)
    assert subprocess.check_output([sys.executable, script], text=True, timeout=120) == "1" * 8
