"""The instruction table. Importing a family enters its instructions."""

from vfruntime.isa import (  # noqa: F401
    arith,
    bitwise,
    carry,
    compare,
    convert,
    elementary,
    fill,
    fused,
    mask,
    memory_blocks,
    memory_indexed,
    memory_load,
    memory_store,
    permute,
    printing,
    reduce,
    scalar,
    sync,
    unaligned_load,
    unaligned_store,
    values,
)
from vfruntime.isa.spec import TABLE

__all__ = ["TABLE"]
