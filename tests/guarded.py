"""Arrays that touch an inaccessible page, so that any access beyond them crashes the test run."""

import ctypes
import mmap

import numpy as np

_libc = ctypes.CDLL(None, use_errno=True)


def guarded(data, side):
    """A uint8 array of these bytes, against a guard page at its "start" or its "end". The other guard is near."""
    room = -(-max(len(data), 1) // mmap.PAGESIZE) * mmap.PAGESIZE
    pages = np.frombuffer(mmap.mmap(-1, room + 2 * mmap.PAGESIZE), np.uint8)
    for guard in (pages, pages[-mmap.PAGESIZE :]):
        refused = _libc.mprotect(ctypes.c_void_p(guard.ctypes.data), ctypes.c_size_t(mmap.PAGESIZE), 0)
        assert not refused, ctypes.get_errno()
    start = mmap.PAGESIZE + (0 if side == "start" else room - len(data))
    array = pages[start : start + len(data)]
    array[:] = np.frombuffer(data, np.uint8)
    return array
