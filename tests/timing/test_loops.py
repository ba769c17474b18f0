"""`check` and `schedule` agree with the vendor's rules on what is a hardware loop."""

import re

import numpy as np
import pytest

from tests.frontend.harness import kernel_of

WORK = "StoreAlign(p, LoadAlign(p) + 1, CreateMask[int32]())"
ARGS = np.zeros(64, np.int32), 2


def nest(*headers):
    lines = [f"{' ' * depth}{line}" for depth, line in enumerate((*headers, WORK))]
    return kernel_of("\n".join(lines), "p: UBuf[int32], n: uint16")


@pytest.mark.parametrize(
    ("headers", "software"),
    [
        (["for i in range(n):"], []),
        (["for i in range(0, n, 1):"], []),
        (["if n > 1:", "for i in range(n):"], []),
        (["for i in range(n):", "for j in range(i + 1):"], []),
        ([f"for {index} in range(n):" for index in "abcd"], []),
        ([f"for {index} in range(n):" for index in "abcde"], [0]),
        (["for i in range(1, n):"], [0]),
        (["for i in range(0, n, 2):"], [0]),
        (["for i in range(n, 0, -1):"], [0]),
        (["for i in range(n):", "if i > 0:"], [0]),
        (["for i in range(n):", "for j in range(2 if i else 1):"], [0]),
        (["for i in range(1, n):", "for j in range(n):"], [0]),
        (["for i in range(n):", "for j in range(1, n):"], [0, 1]),
    ],
)
def test_both_name_the_same_software_loops(headers, software):
    kernel, lines = nest(*headers), [4 + depth for depth in software]
    assert [found.line for found in kernel.check(*ARGS).findings if found.code == "software-loop"] == lines
    notes = "\n".join(kernel.schedule(*ARGS).notes)
    assert sorted(map(int, re.findall(r"line (\d+) is no hardware loop", notes))) == lines


def test_a_stepped_loop_costs_a_branch_for_each_trip_and_is_told_how_to_count():
    counted, stepped = (nest(f"for i in range({bounds}):").schedule(*ARGS) for bounds in ("100", "0, 6400, 64"))
    assert counted.cycles < 100 * stepped.device.branch < stepped.cycles
    assert (stepped.bottleneck.kind, stepped.bottleneck.lines) == ("branch", (4,))
    assert "at line 4, count the trips from 0" in stepped.bottleneck.advice
