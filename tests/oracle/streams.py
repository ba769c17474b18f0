"""Unaligned loads and stores, and AR.

A load stream is the 32 bytes of one block. A store stream is None, or the bytes that it holds and their address.
"""

from typing import NamedTuple

from tests.oracle.base import Stop, active, from_bits, from_bytes, oracle, to_bytes
from tests.oracle.casts import decode
from tests.oracle.memory import Address


class Pending(NamedTuple):
    start: Address
    data: bytes


def element_size(call):
    return call.attrs["T"].size


def prime(at):
    return at.plus(-(at.offset % 32)).read(32)


def fetch(call, stream, at, advance):
    skipped = at.aligned(element_size(call)).offset % 32
    data = stream[skipped:] + at.read(256)[32 - skipped :]
    return from_bytes(data, element_size(call)), prime(at.plus(advance))


@oracle("LoadUnAlignPre", "LoadUnAlignPre.addr")
def begin_loads(call, at, offset=0):
    return prime(at.plus(offset).aligned(element_size(call)))


@oracle("LoadUnAlign")
def load(call, stream, at):
    return fetch(call, stream, at, 256)


@oracle("LoadUnAlign.post")
def load_and_advance(call, stream, at, stride):
    advance = stride * element_size(call)
    steps = [min(advance, 256), max(advance - 256, 0)] if call.choice("RegTrait") == "RegTraitNumTwo" else [advance]
    result = []
    for step in steps:
        lanes, stream = fetch(call, stream, at, step)
        result, at = result + lanes, at.plus(step)
    return result, stream, at


@oracle("LoadUnAlign.addr")
def load_at_offset(call, stream, at, offset, stride):
    """The stride of 64-bit elements counts 32-bit words."""
    advance = stride * min(element_size(call), 4)
    return *fetch(call, stream, at.plus(offset), advance), (offset + advance) % 2**32


@oracle("Load")
def load_alone(call, at):
    return fetch(call, prime(at), at, 256)[0]


def require_continued(stream, at):
    if stream and (stream.start.array is not at.array or stream.start.offset + len(stream.data) != at.offset):
        raise Stop("the stream does not end here")


def put(call, stream, at, data):
    require_continued(stream, at.aligned(element_size(call)))
    if data:
        at.inside(len(data))
    start, data = (stream.start, stream.data + data) if stream else (at, data)
    written = max((start.offset + len(data)) // 32 * 32 - start.offset, 0)
    start.write(data[:written])
    return Pending(start.plus(written), data[written:]) if data[written:] else None


def flush(stream, end):
    require_continued(stream, end)
    if stream:
        stream.start.write(stream.data)


def leading(call, lanes, count):
    if count > len(lanes):
        raise Stop("more elements than the register has")
    return to_bytes(lanes[:count], element_size(call))


@oracle("StoreUnAlign.post")
def store(call, at, lanes, stream, count):
    data = leading(call, lanes, count)
    return at.plus(len(data)), put(call, stream, at, data)


@oracle("StoreUnAlignPost.post")
def finish(call, at, stream, stride):
    moved = at.plus(decode("int32", stride) * element_size(call))
    updates = call.choice("PostLiteral") == "POST_MODE_UPDATE"
    return moved if updates else at, flush(stream, at if updates else moved)


@oracle("StoreUnAlign.addr")
def store_at_offset(call, at, lanes, stream, offset):
    return put(call, stream, at.plus(offset), to_bytes(lanes, element_size(call))), (offset + 256) % 2**32


@oracle("StoreUnAlignPost.addr")
def finish_at_offset(call, at, stream, offset):
    return (flush(stream, at.plus(offset)),)


@oracle("StoreUnAlign.mask")
def store_mask(call, at, mask, stream):
    data = from_bits(active(mask, 256 // element_size(call)))
    return at.plus(len(data)), put(call, stream, at.aligned(len(data)), data)


@oracle("StoreUnAlign.ar")
def store_squeezed(call, at, lanes, stream):
    core = call.core
    if core.squeezed is None:
        raise Stop("no squeeze came before this store")
    data, core.squeezed = to_bytes(lanes, element_size(call))[: core.squeezed], None
    stream = put(call, stream, at.plus(core.ar), data)
    core.ar += len(data) * (call.choice("PostLiteral") == "POST_MODE_UPDATE")
    return (stream,)


@oracle("StoreUnAlignPost.ar")
def finish_squeezed(call, at, stream):
    return (flush(stream, at.plus(call.core.ar)),)


@oracle("Store", "Store.count")
def store_alone(call, at, lanes, count=None):
    count = 256 // element_size(call) if count is None else count
    at.aligned(element_size(call)).write(leading(call, lanes, count))


@oracle("ClearSpr")
def clear(call):
    call.core.ar = 0


@oracle("asc_storealign_squeeze_status")
def store_status(call, at):
    at.aligned(4).write(to_bytes([call.core.ar % 2**32], 4))
