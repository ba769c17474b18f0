"""Another spelling of an instruction, as the C API has, is only data."""

import numpy as np
import pytest

import vfcompile as vf
from tests.frontend.harness import error_of, kernel_of
from vfcompile.operation import LoopIndex, Operation, Overload, Passing, Slot
from vfruntime.isa import TABLE

BROADCASTS = {1: vf.LoadDist.DIST_BRC_B8, 4: vf.LoadDist.DIST_BRC_B32}
ENDS = {"low": {"pos": vf.HighLowPart.LOWEST}, "high": {"pos": vf.HighLowPart.HIGHEST}}
OVERLOADS = {
    "load_at": Overload(TABLE["LoadAlign"], ["dst", "src", Slot("offset", "src", Passing.ELEMENTS, default=0)]),
    "load_bytes": Overload(TABLE["LoadAlign"], ["dst", "src", Slot("offset", "src", Passing.BYTES)]),
    "broadcast": Overload(TABLE["LoadAlign"], attrs={"dist": BROADCASTS}),
    "take_from": Overload(TABLE["Sub"], ["dst", Slot("amount", "b"), Slot("total", "a")], dtypes=[vf.int32]),
    "widen": Overload(TABLE["UnPack"], dtypes=[vf.int32]),
    "increment": Overload(TABLE["Adds"], implied={"scalar": 1}),
    "first": Overload(TABLE["UpdateMask"], [Slot("n", "count", Passing.COPY)], attrs={"T": vf.int32}),
    "pattern": Overload(TABLE["CreateMask"], [Slot("pattern", "pattern", Passing.TEMPLATE)], attrs={"T": vf.int32}),
    "end": Overload(TABLE["Duplicate.lane"], ["dst", "a", Slot("which", "", Passing.TEMPLATE, choices=ENDS), "mask"]),
    "address": Overload(TABLE["CreateAddrReg"], attrs={"T": vf.int32}, implied={"index0": LoopIndex(0)}),
}
DATA = np.arange(256, dtype=np.int32)


def spelt(body):
    operations = {name: Operation(name, [overload]) for name, overload in OVERLOADS.items()}
    body = f"x = LoadAlign(src)\n{body}\nStoreAlign(dst, y, CreateMask[int32]())"
    return kernel_of(body, "dst: UBuf[int32], src: UBuf[int32]", **operations)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("y = load_at(src, 8) + load_at(src)", DATA[8:72] + DATA[:64]),
        ("y = load_bytes(src, 32)", DATA[8:72]),
        ("y = broadcast(src + 3)", [3] * 64),
        ("y = x * 3\ntake_from(y, x, y)", 2 * DATA[:64]),
        ("y = increment(x)", DATA[1:65]),
        ("n = 2\ny = increment(x, first(n) & first(n) & first(1 + 1))", [1, 2] + [0] * 62),
        ("y = increment(x, pattern(MaskPattern.VL1))", [1] + [0] * 63),
        ("y = end(x, 'high')", [63] * 64),
        ("y = x\nfor i in range(3): LoadAlign(y, src, address(64))", DATA[128:192]),
    ],
)
def test_spelling(body, expected):
    dst = np.zeros(64, np.int32)
    spelt(body).interpret(dst, DATA)
    assert dst.tolist() == list(expected)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("y = take_from(x.view(half), x.view(half))", "take_from does not take half"),
        ("y = broadcast(src.view(half))", "broadcast does not take half"),
        ("y = widen(x)", "widen does not take int64"),
        ("y = end(x, 'middle')", "it may be 'low', 'high'"),
        ("y = take_from(x, 1)", "`total` of take_from must be a RegTensor"),
        ("y = LoadAlign(src, address(64))", "more strides than there are loops"),
    ],
)
def test_a_mistake_is_in_the_words_of_the_spelling(body, words):
    assert words in str(error_of(spelt(body)))
