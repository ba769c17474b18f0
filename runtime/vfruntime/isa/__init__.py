"""The instruction table. Importing a family enters its instructions."""

from vfruntime.isa import arith, bitwise, carry, compare, convert, elementary, fill, fused, permute, reduce  # noqa: F401
from vfruntime.isa.spec import TABLE

__all__ = ["TABLE"]
