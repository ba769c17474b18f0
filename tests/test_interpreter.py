"""Control flow, faults and the short-source rule, on both engines; and the interpreter's observer."""

import numpy as np
import pytest

from tests.ir.graphs import COPY, graph_of
from vfruntime import ExecutionError, HazardWarning
from vfruntime.interpreter import Observer, by_value, interpret
from vfruntime.machine import bind

SUM = graph_of(
    "%out: UBuf[int64], %start: int64, %stop: uint64, %step: int8",
    """
    %zero: int64 = const[T=int64, bits=0]()
    %sum: int64 = for %i: uint8 in range(%start, %stop, %step) with %partial = %zero {
      %wide: int64 = convert[T=int64, U=uint8](%i)
      %next: int64 = add[T=int64](%partial, %wide)
      yield %next
    }
    store[T=int64](%out, %sum)
    """,
)
CHOOSE = graph_of(
    "%dst: UBuf[int32], %a: UBuf[int32], %b: UBuf[int32], %swaps: int8, %first: bool",
    """
    %zero: int8 = const[T=int8, bits=0]()
    %one: int8 = const[T=int8, bits=1]()
    %x: RegTensor[int32] = LoadAlign[T=int32](%a)
    %y: RegTensor[int32] = LoadAlign[T=int32](%b)
    %s: RegTensor[int32], %t: RegTensor[int32] = for %i: int8 in range(%zero, %swaps, %one) with %u = %x, %v = %y {
      yield %v, %u
    }
    %z: RegTensor[int32] = if %first {
      yield %s
    } else {
      yield %t
    }
    Store[T=int32](%dst, %z)
    """,
)


def ints(count, value=0):
    return np.full(count, value, np.int32)


@pytest.mark.parametrize("bounds", [(0, 5, 1), (9, 0, -4), (3, 3, 1), (5, 0, 1), (250, 260, 3), (-3, 2, 2)])
def test_loops_follow_range_and_the_index_wraps(run, bounds):
    out = np.ones(1, np.int64)
    run(SUM, out, *bounds)
    assert out[0] == sum(index % 256 for index in range(*bounds))


def test_a_zero_step_faults(run):
    with pytest.raises(ExecutionError) as error:
        run(SUM, np.ones(1, np.int64), 0, 5, 0)
    assert (error.value.code, error.value.line, error.value.array) == ("zero-step", 2, None)


def test_a_fault_says_where_and_keeps_earlier_stores(run):
    dst = ints(130)
    with pytest.raises(ExecutionError, match="in iteration 2") as caught:
        run(COPY, dst, ints(192, 7), 192, 3)
    error = caught.value
    assert (error.code, error.line, error.iteration, error.array, error.address) == (
        "out-of-bounds",
        7,
        (2,),
        "dst",
        520,
    )
    assert dst.tolist() == [7] * 128 + [0] * 2


def test_a_masked_tail_may_load_past_the_end(run):
    dst = ints(128)
    run(COPY, dst, ints(70, 7), 70, 2)
    assert dst.tolist() == [7] * 70 + [0] * 58


def test_a_short_source_faults_before_the_store(run):
    dst = ints(128)
    with pytest.raises(ExecutionError, match="beyond the end of `src`, which has 280 bytes") as error:
        run(COPY, dst, ints(70, 7), 71, 2)
    assert (error.value.code, error.value.line, error.value.iteration) == ("undefined-lanes", 7, (1,))
    assert dst.tolist() == [7] * 64 + [0] * 64


@pytest.mark.parametrize("swaps", range(3))
@pytest.mark.parametrize("first", [False, True])
def test_short_source_marks_follow_carried_values(run, swaps, first):
    dst = ints(64)
    if first == (swaps % 2 == 0):
        run(CHOOSE, dst, ints(64, 1), ints(63, 2), swaps, first)
        assert dst.tolist() == [1] * 64
    else:
        with pytest.raises(ExecutionError, match="beyond the end of `b`"):
            run(CHOOSE, dst, ints(64, 1), ints(63, 2), swaps, first)


def test_loads_that_start_past_the_end_warn_once(run):
    with pytest.warns(HazardWarning, match="starts at byte 256 of `src`") as caught:
        run(COPY, ints(64), ints(64), 64, 4)
    assert [(warning.filename, warning.lineno) for warning in caught] == [("k.py", 5)]


class Listener(Observer):
    checks_sources = False

    def __init__(self):
        self.events, self.flow = [], []

    def executed(self, event):
        self.events.append(event)

    def faulted(self, op, iteration, operands):
        self.flow.append(("faulted", op.span.line))

    def enter_loop(self, loop, indices):
        self.flow.append(indices)

    def iterate(self, loop, index):
        self.flow.append(index)

    def leave_loop(self, loop):
        self.flow.append("left")

    def enter_branch(self, branch, taken):
        self.flow.append(("branch", branch.regions.index(taken)))


def test_an_observer_hears_values_transfers_and_warnings():
    listener = Listener()
    interpret(COPY, bind(COPY, [ints(128), ints(66, 7), 67, 3]), listener)
    load, update, store = (event for event in listener.events if event.iteration == (1,))
    assert [(t.writes, t.buffer, t.offsets.tolist()) for t in load.transfers] == [(False, 1, [256, 260])]
    assert [(t.writes, t.lanes.tolist(), t.bytes.max()) for t in store.transfers] == [(True, [0, 1, 2], 267)]
    (register,), pointer = by_value(load.op.results, load.results)
    assert (register[:3].tolist(), pointer, list(update.operands)) == ([7, 7, -1], (1, 512), [3])
    assert [fault.code for event in listener.events for fault, _ in event.warnings] == ["load-past-end"]
    assert listener.flow == [range(3), 0, 1, 2, "left"]


def test_an_observer_hears_of_branches_and_faults():
    listener = Listener()
    with pytest.raises(ExecutionError):
        interpret(CHOOSE, bind(CHOOSE, [ints(1), ints(64), ints(64), 0, False]), listener)
    assert listener.flow == [range(0), "left", ("branch", 1), ("faulted", 13)]
