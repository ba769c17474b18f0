"""What the memory ops refuse, and the state that their streams keep."""

import numpy as np
import pytest

from tests.ir.graphs import graph_of
from vfruntime import CompileError, ExecutionError, HazardWarning
from vfruntime.machine import ClearSpr, GetSpr, core_preserved

pytestmark = pytest.mark.filterwarnings("error")

PRELUDE = """
    %p: UBuf[int16] = offset[T=int16](%array, %at)
    %x: RegTensor[int16] = Load[T=int16](%ones)
    %m: MaskReg = CreateMask[T=int16]()
    %u: UnalignRegForStore = undefined.store_stream()
    %zero: int32 = const[T=int32, bits=0]()
"""
PUT = "%q: UBuf[int16], %v: UnalignRegForStore = StoreUnAlign.post[T=int16](%p, %x, %u, %n)\n"
SQUEEZE = "%y: RegTensor[int16] = Squeeze[T=int16, store=GatherMaskMode.STORE_REG](%x, %m)\n"


@pytest.fixture
def execute(run):
    """Runs statements with %p `at` elements into 300 zeros, which it returns."""

    def call(statements, at=0, n=0):
        array = np.zeros(300, np.int16)
        graph = graph_of("%array: UBuf[int16], %ones: UBuf[int16], %at: int64, %n: uint32", PRELUDE + statements)
        run(graph, array, np.ones(128, np.int16), at, n)
        return array

    with core_preserved():
        ClearSpr()
        yield call


@pytest.mark.parametrize(
    ("statements", "at", "n", "code", "address"),
    [
        ("%y: RegTensor[int16] = LoadAlign[T=int16](%p)", 8, 0, "misaligned", 16),
        ("%y: RegTensor[int16] = LoadAlign[T=int16, dist=LoadDist.DIST_BRC_B32](%p)", 1, 0, "misaligned", 2),
        ("%y: RegTensor[int16] = LoadAlign[T=int16](%p)", -16, 0, "out-of-bounds", -32),
        ("%y: RegTensor[int16] = Load[T=int16](%p)", -1, 0, "out-of-bounds", -2),
        ("%y: int16 = load[T=int16](%p)", 300, 0, "out-of-bounds", 600),
        ("%y: int16 = load[T=int16](%p)", 2**62 - 1, 0, "out-of-bounds", 2**63 - 2),
        ("StoreAlign[T=int16](%p, %x, %m)", 1, 0, "misaligned", 2),
        ("StoreAlign[T=int16](%p, %x, %m)", 2**62 - 16, 0, "out-of-bounds", 2**63 - 32),
        ("Store.count[T=int16](%p, %x, %n)", 0, 129, "store-count", None),
        (PUT, 299, 2, "out-of-bounds", 600),
        (PUT, -1, 2, "out-of-bounds", -2),
        (
            PUT + "%r: UBuf[int16], %w: UnalignRegForStore = StoreUnAlignPost.post[T=int16](%p, %v, %zero)",
            1,
            3,
            "broken-stream",
            2,
        ),
        ("%v: UnalignRegForStore = StoreUnAlign.ar[T=int16](%p, %x, %u)", 0, 0, "unpaired-squeeze", None),
    ],
)
def test_faults(execute, statements, at, n, code, address):
    with pytest.raises(ExecutionError) as error:
        execute(statements, at, n)
    assert (error.value.code, error.value.address) == (code, address)


def test_a_stream_holds_its_tail_until_it_is_flushed(execute):
    assert execute(PUT, 3, 40).nonzero()[0].tolist() == list(range(3, 32))
    flush = "%r: UBuf[int16], %w: UnalignRegForStore = StoreUnAlignPost.post[T=int16](%q, %v, %zero)"
    assert execute(PUT + flush, 3, 40).nonzero()[0].tolist() == list(range(3, 43))


def test_priming_at_the_end_of_an_array_is_no_hazard(execute):
    assert not execute("%l: UnalignRegForLoad = LoadUnAlignPre[T=int16](%p)", 320).any()


def test_a_pending_squeeze_reaches_ar_on_return_but_not_after_a_fault(execute):
    execute(SQUEEZE)
    assert GetSpr() == 256
    with pytest.raises(ExecutionError, match="multiple of 32"):
        execute(SQUEEZE + "StoreAlign[T=int16](%p, %x, %m)", 1)
    execute(SQUEEZE)
    assert GetSpr() == 512


def test_blocks_that_collide_warn(execute):
    with pytest.warns(HazardWarning, match="block stride of 0"):
        array = execute("StoreAlign.block[T=int16, dataMode=DataCopyMode.DATA_BLOCK_COPY](%p, %x, %n, %m)")
    assert array.nonzero()[0].tolist() == list(range(16))


@pytest.mark.parametrize(
    ("op", "hint"),
    [
        ("LoadAlign[T=int64, dist=LoadDist.DIST_BLK]", "use LoadDist.DIST_NORM"),
        ("LoadAlign[T=complex32, dist=LoadDist.DIST_BLK, trait=RegTrait.RegTraitNumTwo]", "use LoadDist.DIST_NORM"),
        ("StoreAlign[T=int64, dist=StoreDist.DIST_PACK_B32]", "use StoreDist.DIST_NORM or StoreDist.DIST_PACK_B64"),
        ("Gather[T=float32, U=float32, I=uint16]", "the index may be uint32"),
        ("MaskGenWithRegTensor[T=half, offset=16]", "`offset` may be 0 to 15"),
        ("LocalMemBar[src=MemType.SCALAR_LOAD, dst=MemType.VEC_LOAD]", "`dst` may be MemType.VEC_STORE"),
    ],
)
def test_what_the_device_lacks_is_refused_with_what_it_has(op, hint):
    with pytest.raises(CompileError) as error:
        graph_of("", f"{op}()")
    assert error.value.hint.endswith(hint)
