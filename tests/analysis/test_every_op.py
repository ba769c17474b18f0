"""Each tool takes every entry of the table."""

import pytest

from tests.isa import selection
from tests.isa.harness import Harness
from vfruntime.runnable import Runnable


@pytest.mark.parametrize("key", selection.KEYS)
def test_an_op_can_be_checked_traced_and_scheduled(key):
    variants = selection.variants_of(key)
    harness = Harness([variants[0], variants[-1]], None)
    graph, arrays = Runnable(harness.graph), harness.arrays(key)
    report, trace, schedule = graph.check(*arrays), graph.trace(*arrays), graph.schedule(*arrays)
    assert report.complete and repr(report).endswith(report.summary)
    assert trace.complete and len(trace.table().splitlines()) == 1 + len(trace)
    assert f"{schedule.cycles:,} cycles" in repr(schedule)
