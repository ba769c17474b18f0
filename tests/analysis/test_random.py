"""The checker against independent models, on random kernels."""

import itertools
import runpy
import warnings

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import vfcompile as vf
from tests.random_kernels import random_kernels
from vfruntime.analysis import static_hazards
from vfruntime.analysis.provenance import explain
from vfruntime.machine import bind, core_preserved


def outcome(kernel, arguments):
    """The fault's code, or the bytes of `dst`."""
    with core_preserved(), warnings.catch_warnings(action="ignore"):
        try:
            kernel.interpret(*arguments)
        except vf.ExecutionError as error:
            return error.code
    return arguments[0].tobytes()


@given(random_kernels())
def test_a_passed_kernel_neither_faults_nor_depends_on_bytes_beyond_its_source(tmp_path_factory, case):
    kernel = case.load(tmp_path_factory.getbasetemp())
    report, result = kernel.check(*case.arguments()), outcome(kernel, case.arguments())
    codes = {found.code for found in report.findings if found.severity == "error"}
    if isinstance(result, str):
        # One store can both overrun its array and hold undefined lanes.
        assert result in codes or (result == "undefined-lanes" and "out-of-bounds" in codes), report
    elif "undefined-lanes" not in codes and case.overlap is None:
        dst, src, *rest = case.arguments()
        padded = np.frombuffer(bytearray(src.tobytes() + bytes(range(256)) * 8), src.dtype)
        assert outcome(kernel, (dst, padded, *rest)) == result


@given(random_kernels(), st.integers(0, 4095))
def test_any_run_can_be_traced_and_explained(tmp_path_factory, case, element):
    kernel, arguments = case.load(tmp_path_factory.getbasetemp()), case.arguments()
    trace = kernel.trace(*arguments)
    assert len(trace[:40].table().splitlines()) > min(len(trace), 40)
    assert trace[-10:].to_html().count("</script>") == 2
    if trace.complete and len(arguments[0]):
        element %= len(arguments[0])
        assert f"dst[{element}]" in explain(kernel.ir, bind(kernel.ir, arguments), 0, element)


KINDS = {"load": "VEC_LOAD", "store": "VEC_STORE"}
BARRIERS = [("store", "load"), ("load", "store"), ("store", "store")]
ACCESSES = st.one_of(
    st.tuples(st.just("load"), st.integers(0, 3)),
    st.tuples(st.just("store"), st.integers(0, 3), st.sets(st.integers(0, 3))),
    st.tuples(st.just("barrier"), st.sampled_from(BARRIERS)),
)
numbers = itertools.count()


def source_of(accesses):
    """Each load reads a register at its half-register offset, and is stored to `out` so that it matters."""
    lines = ["from vfcompile import *", "@simd_vf", "def kernel(data: UBuf[int32], out: UBuf[int32]):"]
    lines.append("    every = CreateMask[int32]()")
    for at, (kind, detail, *rest) in enumerate(accesses):
        if kind == "load":
            lines.append(f"    x{at} = LoadAlign(data + {32 * detail})")
        elif kind == "store":
            value = " + ".join(["Duplicate[int32](1)", *(f"x{load}" for load in loads_in(accesses, at, *rest))])
            lines.append(f"    StoreAlign(data + {32 * detail}, {value}, every)")
        else:
            lines.append(f"    LocalMemBar[MemType.{KINDS[detail[0]]}, MemType.{KINDS[detail[1]]}]()")
    loads = [at for at, access in enumerate(accesses) if access[0] == "load"]
    return "\n".join(lines + [f"    StoreAlign(out + {64 * at}, x{at}, every)" for at in loads]) + "\n"


def loads_in(accesses, at, chosen):
    earlier = [index for index in range(at) if accesses[index][0] == "load"]
    return [load for rank, load in enumerate(reversed(earlier)) if rank in chosen]


def has_race(accesses):
    """Whether two conflicting accesses lack a path in the graph of register and barrier edges."""
    before = {}
    for at, (kind, detail, *rest) in enumerate(accesses):
        if kind == "barrier":
            continue
        direct = set(loads_in(accesses, at, *rest)) if kind == "store" else set()
        direct |= {old for old in before if ("barrier", (accesses[old][0], kind)) in accesses[old:at]}
        ordered = direct.union(*(before[old] for old in direct))
        conflicts = {
            old for old in before if abs(accesses[old][1] - detail) < 2 and "store" in (kind, accesses[old][0])
        }
        if conflicts - ordered:
            return True
        before[at] = ordered
    return False


@given(st.lists(ACCESSES, min_size=3, max_size=10))
def test_races_are_exactly_the_unordered_conflicts(tmp_path_factory, accesses):
    path = tmp_path_factory.getbasetemp() / f"accesses{next(numbers)}.py"
    path.write_text(source_of(accesses))
    kernel = runpy.run_path(str(path))["kernel"]
    report = kernel.check(np.zeros(160, np.int32), np.zeros(640, np.int32))
    assert report.ok != has_race(accesses), report
    assert has_race(accesses) or not static_hazards(kernel.ir)
