"""Aligned, block-strided and indexed loads and stores."""

from typing import NamedTuple

from tests.oracle.base import Near, Stop, active, from_bits, from_bytes, oracle, repeated, to_bits, to_bytes, zipped
from tests.oracle.casts import decode


class Address(NamedTuple):
    array: memoryview
    offset: int

    def plus(self, count):
        return Address(self.array, decode("int64", (self.offset + count) % 2**64))

    def aligned(self, size):
        if self.offset % size:
            raise Stop(f"byte {self.offset} is no multiple of {size}")
        return self

    def inside(self, size):
        if self.offset < 0 or self.offset + size > len(self.array):
            raise Stop(f"byte {self.offset} is outside the array")
        return self

    def read(self, size):
        """Bytes past the end read as 0xFF."""
        if self.offset < 0:
            raise Stop("a load before the array's start")
        return bytes(self.array[self.offset : self.offset + size]).ljust(size, b"\xff")

    def write(self, data):
        if data:
            self.inside(len(data)).array[self.offset : self.offset + len(data)] = data


def write_lanes(call, at, size, lanes):
    """`lanes` pairs an element's position with its bits. If one lies outside, none is written."""
    places = [(at.plus(position * size).inside(size), code) for position, code in lanes]
    for place, code in places:
        place.write((code % 256**size).to_bytes(size, "little"))
        if isinstance(code, Near):
            call.core.stored_near.append((place, size, code))


def distribution(call):
    """A dist's name less its width, and its element size."""
    name, _, bits = call.choice("Dist").removeprefix("DIST_").partition("_B")
    return name, int(bits) // 8 if bits else call.attrs["T"].size


def alignment(call):
    """What an aligned access's address must be a multiple of."""
    if call.choice("MaskDist"):
        return 16 if call.choice("MaskDist") in ("DIST_US", "DIST_PACK") else 32
    name, size = distribution(call)
    return {"BRC": size, "FIRST_ELEMENT": size, "E2B": 8 * size}.get(name, 32)


def addressed(call, at, extra):
    """The address, and the pointer afterwards if it moves. `extra` is empty, an AddrReg or a stride."""
    if not call.choice("PostLiteral"):
        return at.plus(sum(extra)).aligned(alignment(call)), ()
    unit = 1 if call.choice("MaskDist") else call.attrs["T"].size
    return at.aligned(alignment(call)), (at.plus(decode("int32", extra[0]) * unit),)


def forms(key):
    return key, f"{key}.post", f"{key}.addr"


@oracle(*forms("LoadAlign"))
def load(call, at, *extra):
    at, moved = addressed(call, at, extra)
    target, (name, size) = call.targets[0], distribution(call)
    if name == "NORM":
        return from_bytes(at.read(target.lanes * size), size), *moved
    count, memory = 256 // size, from_bytes(at.read(512), size)
    lane = {
        "BRC": lambda i: memory[0],
        "US": lambda i: memory[i // 2],
        "DS": lambda i: memory[2 * i],
        "UNPACK": lambda i: 0 if i % 2 else memory[i // 2],
        "UNPACK4": lambda i: 0 if i % 4 else memory[i // 4],
        "BLK": lambda i: memory[i % (32 // size)],
        "E2B": lambda i: memory[i * size // 32],
    }[name]
    return from_bytes(to_bytes([lane(i) for i in range(count)], size), target.dtype.size), *moved


@oracle(*forms("LoadAlign.dual"))
def load_two(call, at, *extra):
    at, moved = addressed(call, at, extra)
    _, size = distribution(call)
    memory = from_bytes(at.read(512), size)
    return *(from_bytes(to_bytes(memory[k::2], size), call.attrs["T"].size) for k in (0, 1)), *moved


@oracle(*forms("LoadAlign.mask"))
def load_mask(call, at, *extra):
    at, moved = addressed(call, at, extra)
    bits = to_bits(at.read(64))
    return {"NORM": bits[:256], "US": repeated(bits[:128], 2), "DS": bits[::2]}[distribution(call)[0]], *moved


def regrouped(call, lanes, size):
    return lanes if size == call.attrs["T"].size else from_bytes(to_bytes(lanes, call.attrs["T"].size), size)


@oracle(*forms("StoreAlign"))
def store(call, at, lanes, *rest):
    *extra, mask = rest
    at, moved = addressed(call, at, extra)
    name, size = distribution(call)
    lanes = regrouped(call, lanes, size)
    on = [1] if name == "FIRST_ELEMENT" else active(mask, len(lanes))
    chosen = [(i, lanes[i]) for i in range(len(on)) if on[i]]
    if moved and len(lanes) * size == 512:
        # Two stores, the second where the first left the pointer. The vendor compares the stride as unsigned.
        half = len(lanes) // 2
        write_lanes(call, at, size, [(i, code) for i, code in chosen if i < half])
        at = at.plus(min(extra[0], half) * size).aligned(32)
        chosen = [(i - half, code) for i, code in chosen if i >= half]
    write_lanes(call, at, size // {"PACK": 2, "PACK4": 4}.get(name, 1), chosen)
    return moved


@oracle("StoreAlign.dual", "StoreAlign.dual.addr")
def store_two(call, at, a, b, *rest):
    at, _ = addressed(call, at, rest[:-1])
    _, size = distribution(call)
    at.write(to_bytes(zipped(regrouped(call, a, size), regrouped(call, b, size)), size))


@oracle(*forms("StoreAlign.mask"))
def store_mask(call, at, mask, *extra):
    at, moved = addressed(call, at, extra)
    at.write(from_bits(mask[::2] if distribution(call)[0] == "PACK" else mask))
    return moved


def block_addressed(call, at, repeat_stride):
    """As `addressed`. Only the low 16 bits of a stride reach the instruction."""
    if call.choice("PostLiteral") == "POST_MODE_UPDATE":
        return at.aligned(32), (at.plus(32 * (repeat_stride[0] % 65536)),)
    return at.plus(32 * sum(repeat_stride)).aligned(32), (at,) * len(repeat_stride)


@oracle("LoadAlign.block", "LoadAlign.block.post", "asc_loadalign.block", "asc_loadalign_postupdate.block")
def load_blocks(call, at, stride, *rest):
    at, moved = block_addressed(call, at, rest[:-1])
    on = [any(rest[-1][32 * j : 32 * j + 32]) for j in range(8)]
    data = b"".join(at.plus(32 * j * (stride % 65536)).read(32) if on[j] else bytes(32) for j in range(8))
    return from_bytes(data, call.attrs["T"].size), *moved


@oracle("StoreAlign.block", "StoreAlign.block.post")
def store_blocks(call, at, lanes, stride, *rest):
    at, moved = block_addressed(call, at, rest[:-1])
    each, on = len(lanes) // 8, active(rest[-1], len(lanes))
    for j in range(8):
        chosen = [(i, lanes[j * each + i]) for i in range(each) if on[j * each + i]]
        write_lanes(call, at.plus(32 * j * (stride % 65536)), call.attrs["T"].size, chosen)
    return moved


def requests(indices, lanes, mask):
    """The number and the index of each active request."""
    count = min(len(indices), lanes)
    return [(i, indices[i] % 2**32) for i, on in enumerate(active(mask, count)) if on]


@oracle("Gather", "asc_gather")
def gather(call, at, indices, mask):
    size, result = call.sources[0].dtype.size, [0] * call.targets[0].lanes
    at.aligned(size)
    for i, index in requests(indices, len(result), mask):
        element = at.plus(index * size).inside(size).read(size)
        result[i * max(len(result) // len(indices), 1)] = int.from_bytes(element, "little")
    return result


@oracle("Scatter")
def scatter(call, at, lanes, indices, mask):
    size = call.attrs["T"].size
    lanes = lanes[::2] if size == 1 else lanes
    write_lanes(call, at.aligned(size), size, [(index, lanes[i]) for i, index in requests(indices, len(lanes), mask)])


@oracle("GatherB")
def gather_blocks(call, at, indices, mask):
    at.aligned(32)
    blocks = [at.plus(indices[j]).aligned(32).inside(1).read(32) if mask[4 * j] else bytes(32) for j in range(8)]
    return from_bytes(b"".join(blocks), call.attrs["T"].size)


@oracle("CreateAddrReg", "CreateAddrReg.2", "CreateAddrReg.3", "CreateAddrReg.4")
def address_register(call, *pairs):
    return call.attrs["T"].size * sum(i * stride for i, stride in zip(pairs[::2], pairs[1::2], strict=True)) % 2**32


@oracle("offset")
def offset(call, at, count):
    return at.plus(count * call.attrs["T"].size)


@oracle("load")
def load_scalar(call, at):
    dtype = call.attrs["T"]
    code = int.from_bytes(at.aligned(dtype.size).inside(dtype.size).read(dtype.size), "little")
    return int(code != 0) if dtype.name == "bool" else code


@oracle("store")
def store_scalar(call, at, code):
    write_lanes(call, at.aligned(call.attrs["T"].size), call.attrs["T"].size, [(0, code)])


@oracle("LocalMemBar", "asc_mem_bar")
def barrier(call):
    """Changes nothing when ops run in order."""
