"""The primitives that have effects, in NumPy. `lanes.Effects` specifies them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from vfruntime.lanes import BLOCK_BYTES, NO_BUFFER, READ_OUTSIDE, WRITE_OUTSIDE, Fault

type Array = "np.ndarray[Any, np.dtype[Any]]"


class Failure(NamedTuple):
    """A fault, and the details for its message."""

    fault: Fault
    buffer: int = NO_BUFFER
    offset: int = 0
    value: int = 0


class Trap(Exception):
    """A primitive faulted. Whoever ran it knows the line and the iteration."""

    def __init__(self, fault: Fault, *details: Any) -> None:
        self.failure = Failure(fault, *map(int, details))


class Memory:
    """The arrays, as flat bytes, and the core's registers.

    `eventful` is set when a load leaves its array or an `expect` fails; the caller clears it, and `failures`.
    """

    def __init__(self, arrays: Sequence[Array], registers: Array) -> None:
        self.arrays = arrays
        self.views = [array.data for array in arrays]  # slicing these costs a third of slicing an array
        self.sizes = [np.int64(array.size) for array in arrays]
        self.registers = registers
        self.failures: list[Failure] = []
        self.eventful = False

    def expected(self, fault: Fault, *details: Any) -> None:
        self.failures.append(Failure(fault, *map(int, details)))
        self.eventful = True

    def load(self, buffer: Any, offset: Any, dtype: np.dtype[Any], size: int) -> Array:
        view, start = self.views[buffer], int(offset)
        if 0 <= start <= len(view) - size:
            return np.frombuffer(view[start : start + size].tobytes(), dtype)
        self.eventful = True
        before = min(max(-start, 0), size)
        inside = view[max(start, 0) : max(start + size, 0)].tobytes()
        return np.frombuffer((b"\xff" * before + inside).ljust(size, b"\xff"), dtype)

    def store(self, buffer: Any, offset: Any, values: Array, active: Array) -> None:
        view, start = self.views[buffer], int(offset)
        end = start + values.nbytes
        if start < 0 or end > len(view):
            self._scatter(buffer, start, np.arange(len(values)), values, active)
        elif 0 in active.tobytes():
            np.putmask(np.frombuffer(view[start:end], values.dtype), active, values)
        else:
            view[start:end] = values.tobytes()

    def gather(self, buffer: Any, offset: Any, indices: Array, active: Array, dtype: np.dtype[Any]) -> Array:
        elements, positions = self._locate(buffer, int(offset), indices[active], dtype, READ_OUTSIDE)
        values = np.zeros(len(indices), dtype)
        values[active] = elements[positions]
        return values

    def scatter(self, buffer: Any, offset: Any, indices: Array, values: Array, active: Array) -> None:
        self._scatter(buffer, int(offset), indices, values, active)

    def _scatter(self, buffer: Any, start: int, indices: Array, values: Array, active: Array) -> None:
        elements, positions = self._locate(buffer, start, indices[active], values.dtype, WRITE_OUTSIDE)
        elements[positions] = values[active]  # NumPy assigns in order, so the highest lane wins

    def _locate(
        self, buffer: Any, start: int, indices: Array, dtype: np.dtype[Any], fault: Fault
    ) -> tuple[Array, Array]:
        """The array as elements in step with `start`, and the position among them of each index."""
        first, skew = divmod(start, dtype.itemsize)
        tail = self.views[buffer][skew:]
        elements = np.frombuffer(tail, dtype, len(tail) // dtype.itemsize)
        positions = indices.astype(np.int64) + first
        outside = positions.view(np.uint64) >= len(elements)
        if 1 in outside.tobytes():
            raise Trap(fault, buffer, positions[outside.argmax()] * dtype.itemsize + skew)
        return elements, positions

    def append(self, buffer: Any, offset: Any, data: Array, length: Any, held: Array, begin: Any) -> Array:
        view, start, first = self.views[buffer], int(offset), int(begin)
        fresh = data[:length].tobytes()
        end = start + len(fresh)
        if fresh and (start < 0 or end > len(view)):
            raise Trap(WRITE_OUTSIDE, buffer, start if start < 0 else max(start, len(view)))
        block, boundary = start - start % BLOCK_BYTES, end - end % BLOCK_BYTES
        stream = held.tobytes()[: start - block] + fresh
        if boundary > block:
            view[first:boundary] = stream[first - block : boundary - block]
        return np.frombuffer(stream[boundary - block :].ljust(BLOCK_BYTES, b"\xff"), np.uint8)


class Transfer(NamedTuple):
    """The bytes that one primitive read or wrote: `width` of them at each of `offsets`, for each of `lanes`.

    Lanes are those of the primitive's own vector, and only active ones inside the array are listed. The lanes
    of an `append` are the bytes of its data; negative ones were held over from earlier appends, and `held`
    has the offsets of the bytes that it leaves unwritten.
    """

    prim: str
    buffer: int
    offsets: Array
    lanes: Array
    width: int
    held: range = range(0)

    @property
    def writes(self) -> bool:
        return self.prim not in ("load", "gather")

    @property
    def bytes(self) -> Array:
        """The offset of every byte, one row for each lane."""
        return self.offsets[:, None] + np.arange(self.width)


class RecordingMemory(Memory):
    """Lists each access that succeeds in `transfers`, which the caller empties."""

    def __init__(self, arrays: Sequence[Array], registers: Array) -> None:
        super().__init__(arrays, registers)
        self.transfers: list[Transfer] = []

    def _record(self, prim: str, buffer: Any, offset: Any, indices: Array, lanes: Array, width: int) -> None:
        self.transfers.append(Transfer(prim, int(buffer), indices.astype(np.int64) * width + offset, lanes, width))

    def load(self, buffer: Any, offset: Any, dtype: np.dtype[Any], size: int) -> Array:
        start, width = int(offset), dtype.itemsize
        stop = min(size, len(self.views[buffer]) - start) // width
        lanes = np.array((), np.int64) if -start >= size or stop <= 0 else np.arange(max(-(start // width), 0), stop)
        self._record("load", buffer, offset, lanes, lanes, width)
        return super().load(buffer, offset, dtype, size)

    def store(self, buffer: Any, offset: Any, values: Array, active: Array) -> None:
        super().store(buffer, offset, values, active)
        (lanes,) = active.nonzero()
        self._record("store", buffer, offset, lanes, lanes, values.itemsize)

    def gather(self, buffer: Any, offset: Any, indices: Array, active: Array, dtype: np.dtype[Any]) -> Array:
        values = super().gather(buffer, offset, indices, active, dtype)
        self._record("gather", buffer, offset, indices[active], active.nonzero()[0], dtype.itemsize)
        return values

    def scatter(self, buffer: Any, offset: Any, indices: Array, values: Array, active: Array) -> None:
        super().scatter(buffer, offset, indices, values, active)
        self._record("scatter", buffer, offset, indices[active], active.nonzero()[0], values.itemsize)

    def append(self, buffer: Any, offset: Any, data: Array, length: Any, held: Array, begin: Any) -> Array:
        rest = super().append(buffer, offset, data, length, held, begin)
        end = int(offset) + min(int(length), len(data))
        boundary = max(end - end % BLOCK_BYTES, int(begin))
        offsets = np.arange(begin, boundary)
        self.transfers.append(Transfer("append", int(buffer), offsets, offsets - offset, 1, range(boundary, end)))
        return rest
