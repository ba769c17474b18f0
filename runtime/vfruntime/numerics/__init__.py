"""Number formats, rounding and elementary functions, written in the lane primitives."""

from vfruntime.numerics.floats import narrow, widen

__all__ = ["narrow", "widen"]
