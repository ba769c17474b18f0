"""The instruction table. Importing a family enters its instructions."""

from vfruntime.isa.spec import TABLE

__all__ = ["TABLE"]
