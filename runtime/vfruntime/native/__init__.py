"""The native engine: a graph becomes a plan of lane primitives, then LLVM IR, then host vector code."""

from vfruntime.native.compiled import Call, Compiled, object_code

__all__ = ["Call", "Compiled", "object_code"]
