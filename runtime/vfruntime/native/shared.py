"""The native code that all kernels share: the call wrapper and the rare paths.

Compiling it takes as long as a kernel does, so its object code is kept beside Python's bytecode for this package.
"""

import ctypes
import re
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source, source_hash
from pathlib import Path
from typing import Any

from vfruntime.native import jit, support, wrapper
from vfruntime.native.targets import host

_SOURCE = support.SOURCE + wrapper.SOURCE
_HASH_BYTES = 8


def address_of(name: str) -> int:
    with jit.LOCK:
        return int(_library()[name])


def support_routines() -> dict[str, int]:
    return {name: address_of(name) for name in support.DECLARATIONS}


def stored_path() -> Path:
    return Path(cache_from_source(__file__)).with_suffix(f".{host().cpu}.o")


@cache
def _library() -> Any:
    """It lasts as long as the process."""
    names = re.findall(r"^declare .*@(\w+)", _SOURCE, re.MULTILINE)
    python = {name: ctypes.cast(getattr(ctypes.pythonapi, name), ctypes.c_void_p).value or 0 for name in names}
    return jit.link(_object_code(), [*support.DECLARATIONS, "vf_call"], python)


def _object_code() -> bytes:
    """The file starts with a hash of the code and of all that it was made from, so a stale or damaged one is remade."""
    target, path = host(), stored_path()
    recipe = repr((_SOURCE, jit.LLVM_VERSION, target.triple, target.cpu, sorted(target.features))).encode()
    with suppress(OSError):
        stored = path.read_bytes()
        if stored[:_HASH_BYTES] == source_hash(recipe + stored[_HASH_BYTES:]):
            return stored[_HASH_BYTES:]
    code: bytes = jit.emit(_SOURCE, target)
    with suppress(OSError):  # as with bytecode, a folder that cannot be written only costs time
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(source_hash(recipe + code) + code)
    return code
