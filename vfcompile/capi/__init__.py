"""The C API for registers: `asc_add`, `vector_half`, `PAT_ALL` and the rest, as other spellings of the same ops."""

from vfcompile.capi.registry import NAMES

globals().update(NAMES)
__all__ = sorted(NAMES)
