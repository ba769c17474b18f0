"""A schedule is a legal execution: running the ops in the order in which they start gives the kernel's bits."""

from collections import defaultdict

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.random_kernels import random_kernels
from tests.timing.programs import ADDS, BARRIER, LOAD, STORE, kernel_of, loop, op, random_programs
from vfcompile import (
    ClearSpr,
    GatherMaskMode,
    LoadAlign,
    PostLiteral,
    SpecialPurposeReg,
    Squeeze,
    StoreUnAlign,
    StoreUnAlignPost,
    UBuf,
    UnalignRegForStore,
    float32,
    simd_vf,
)  # fmt: skip
from vfruntime.interpreter import Observer, interpret
from vfruntime.ir.graph import Graph, Op, Region, Value
from vfruntime.ir.verify import verify
from vfruntime.isa import TABLE
from vfruntime.machine import bind, core_preserved
from vfruntime.timing import schedule


class Unroller(Observer):
    """Writes a run out as straight-line code."""

    def __init__(self, graph):
        self.current = {value: value for value in graph.inputs}
        self.ops = []
        self.next_values = []

    def executed(self, event):
        results = [Value(result.type) for result in event.op.results]
        self.ops.append((event.op, Op(event.op.variant, self.read(event.op.operands), results)))
        self.current.update(zip(event.op.results, results, strict=True))

    def read(self, values):
        return [self.current[value] for value in values]

    def enter_loop(self, loop, indices):
        self.next_values.append(loop.initial)

    def iterate(self, loop, index):
        self.current.update(zip(loop.carried, self.read(self.next_values[-1]), strict=True))
        self.next_values[-1] = loop.body.yields
        self.current[loop.index] = Value(loop.index.type)
        constant = TABLE["const"].variant(T=loop.index.type.dtype, bits=index % (1 << 8 * loop.index.type.dtype.size))
        self.ops.append((None, Op(constant, [], [self.current[loop.index]])))

    def leave_loop(self, loop):
        self.current.update(zip(loop.results, self.read(self.next_values.pop()), strict=True))

    def leave_branch(self, branch, taken):
        self.current.update(zip(branch.results, self.read(taken.yields), strict=True))


def run_as_scheduled(graph, args):
    """Runs each op at the start of its last instruction. Scalars and other free ops go as soon as they can."""
    runs = defaultdict(dict)
    for event in schedule(graph, args, every_iteration=True).events:
        runs[event.op][event.iteration] = event.start
    starts = {op: list(reversed(times.values())) for op, times in runs.items()}
    unroller, made, timed_ops = Unroller(graph), defaultdict(int), []
    with core_preserved():
        interpret(graph, bind(graph, args).copy(), unroller)
    for original, copy in unroller.ops:
        operands_made = max((made[value] for value in copy.operands), default=0)
        start = starts[original].pop() if original in starts else operands_made
        made.update(dict.fromkeys(copy.results, start))
        timed_ops.append((start, copy))
    assert not any(starts.values()), "scheduled, but never executed"
    ordered = [copy for _, copy in sorted(timed_ops, key=lambda pair: pair[0])]
    reordered = Graph(graph.name, graph.parameters, Region(nodes=ordered), graph.settings)
    verify(reordered)  # refuses a use before its definition
    with core_preserved():
        interpret(reordered, bind(reordered, args))


def same_bits(kernel, *extra):
    def arrays():
        return [np.random.default_rng(seed).standard_normal(1024, np.float32) for seed in range(len(kernel.ir.arrays))]

    in_order, scheduled = arrays(), arrays()
    with core_preserved():
        kernel.interpret(*in_order, *extra)
    run_as_scheduled(kernel.ir, (*scheduled, *extra))
    return [a.tobytes() for a in in_order] == [a.tobytes() for a in scheduled]


def passes_check(kernel):
    report = kernel.check(*(np.ones(1024, np.float32) for _ in range(4)), 1024)
    return "missing-barrier" not in [finding.code for finding in report.findings]


RELOAD = [op("LoadAlign", "v1", "m1"), op("StoreAlign", "m2", "v1")]


def test_a_reload_behind_its_barrier_keeps_its_bits():
    kernel = kernel_of(loop(4, LOAD, ADDS, STORE, BARRIER, *RELOAD))
    assert passes_check(kernel) and same_bits(kernel, 1024)


@pytest.mark.filterwarnings("ignore::vfcompile.HazardWarning")
def test_a_reload_with_no_barrier_reads_stale_bits():
    kernel = kernel_of(loop(4, LOAD, ADDS, STORE, *RELOAD))
    assert not passes_check(kernel) and not same_bits(kernel, 1024)


@pytest.mark.filterwarnings("ignore::vfcompile.HazardWarning")
@given(random_programs(st.integers(0, 6)))
def test_kernels_that_check_passes_keep_their_bits(program):
    kernel = kernel_of(*program)
    assume(passes_check(kernel))
    assert same_bits(kernel, 1024)


def test_squeezes_and_their_stores_keep_their_order():
    @simd_vf
    def positives(dst: UBuf[float32], src: UBuf[float32]):
        ClearSpr[SpecialPurposeReg.AR]()
        stream = UnalignRegForStore()
        for i in range(8):
            x = LoadAlign(src + i * 64)
            kept = Squeeze[float32, GatherMaskMode.STORE_REG](x, x > 0)
            StoreUnAlign[float32, PostLiteral.POST_MODE_UPDATE](dst, kept, stream)
        StoreUnAlignPost(dst, stream)

    assert same_bits(positives)


@pytest.mark.filterwarnings("ignore::vfcompile.HazardWarning")
@given(random_kernels())
def test_kernels_of_any_ops_that_check_passes_keep_their_bits(tmp_path_factory, case):
    kernel = case.load(tmp_path_factory.getbasetemp())
    report = kernel.check(*case.arguments())
    assume(not [found for found in report.findings if found.severity == "error" or found.code == "missing-barrier"])
    in_order, scheduled = case.arguments(), case.arguments()
    with core_preserved():
        kernel.interpret(*in_order)
    run_as_scheduled(kernel.ir, scheduled)
    assert in_order[0].tobytes() == scheduled[0].tobytes()
