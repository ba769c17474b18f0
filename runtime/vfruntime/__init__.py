"""The machine that vfcompile compiles for: dtypes, the instruction table, the op-graph and its engines.

It needs no compiler: `parse_ir(text)` gives a graph that runs.
"""

from vfruntime.diagnostics import ArgumentError, CompileError, Error, ExecutionError, HazardWarning
from vfruntime.runnable import Runnable as Graph
from vfruntime.runnable import parse_ir

__all__ = ["ArgumentError", "CompileError", "Error", "ExecutionError", "Graph", "HazardWarning", "parse_ir"]
