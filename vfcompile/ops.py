"""The ops of `AscendC::Reg`: one name for each group of entries in the instruction table."""

from vfcompile.operation import OPERATIONS

globals().update(OPERATIONS)
__all__ = sorted(OPERATIONS)
