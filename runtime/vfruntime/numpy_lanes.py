"""Turns a program of lane primitives into one Python function of NumPy calls.

A vector is a one-dimensional array, possibly strided or shared, and is never changed; a scalar is a NumPy scalar.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

import numpy as np

from vfruntime import numpy_math
from vfruntime.lanes import LANEWISE, Lanes, Program
from vfruntime.numpy_math import from_bits, numpy_type
from vfruntime.numpy_memory import Array, Trap

type Function = Callable[..., tuple[Any, ...]]

# In these, {0}, {1}... are the operands; `_Writer._fill` has the other fields.
_EXPRESSIONS = {
    "add": "{0} + {1}",
    "sub": "{0} - {1}",
    "mul": "{0} * {1}",
    "div": "math.divide_integers({0}, {1})",
    "sqrt": "np.sqrt({0})",
    "fma": "math.fma({0}, {1}, {2})",
    "min": "np.minimum({0}, {1})",
    "max": "np.maximum({0}, {1})",
    "neg": "-{0}",
    "abs": "abs({0})",
    "round": "np.{node.attr}({0})",
    "nearest_integer": "math.nearest_integer({0}, {attr})",
    "odd": "{0}",
    "flush": "math.flush({0})",
    "canonical": "math.canonical({0}, {nan})",
    "and": "{0} & {1}",
    "or": "{0} | {1}",
    "xor": "{0} ^ {1}",
    "shl": "{0} << ({1} & {last_bit})",
    "shr": "{0} >> ({1} & {last_bit})",
    "eq": "{0} == {1}",
    "ne": "{0} != {1}",
    "lt": "{0} < {1}",
    "le": "{0} <= {1}",
    "select": "math.select({0}, {1}, {2})",
    "convert": "{0}.astype({dtype})",
    "view": "np.ascontiguousarray({0}).view({dtype})",
    "extract": "{0}[{node.attr}]",
    "splat": "math.splat({0}, {node.count})",
    "permute": "{0}.take(({1} & {last_lane}).astype(np.intp))",
    "compress": "math.compress({0}, {1})",
    "prefix": "{prefixes}[min(int({0}), {node.count})]",
    "population": "np.uint32(np.count_nonzero({0}))",
    "largest": "{0}[{0}.argmax()]",
    "pack_bits": "np.packbits({0}, bitorder='little')",
    "unpack_bits": "np.unpackbits({0}, bitorder='little').view(np.bool_)",
    "histogram": "np.bincount({0}[{1}], minlength=256).astype(np.uint16)",
    "size": "memory.sizes[{0}]",
    "load": "memory.load({0}, {1}, {dtype}, {node.size})",
    "gather": "memory.gather({0}, {1}, {2}, {3}, {dtype})",
    "append": "memory.append({0}, {1}, {2}, {3}, {4}, {5})",
    "read": "memory.registers[{attr}]",
}
_FLOAT_EXPRESSIONS = {"div": "{0} / {1}", "min": "math.float_minimum({0}, {1})", "max": "math.float_maximum({0}, {1})"}
_SCALAR_EXPRESSIONS = {
    "select": "{1} if {0} else {2}",
    "min": "{0} if {0} < {1} else {1}",
    "max": "{1} if {0} < {1} else {0}",
}
_STATEMENTS = {
    "store": "memory.store({0}, {1}, {2}, {3})",
    "scatter": "memory.scatter({0}, {1}, {2}, {3}, {4})",
    "write": "memory.registers[{attr}] = {0}",
    "require": "if not {0}: raise Trap({attr}, {1}, {2}, {3})",
    "expect": "if not {0}: memory.expected({attr}, {1}, {2}, {3})",
    "show": "print({attr}({all}), end='')",
    "consume": "pass",
}
_FROM_MEMORY = {prim for prim, expression in _EXPRESSIONS.items() if expression.startswith("memory.")}
_FIELD = re.compile(r"\{([a-z_]+)\}")
_VARIABLE = re.compile(r"\bv\d+")


@lru_cache(maxsize=8192)
def compile_program(program: Program) -> Function:
    """A function from a `Memory` and the inputs to a tuple of the outputs. It raises Trap for a fault.

    Call it with NumPy's floating-point warnings off. A program that reaches no array or core register takes None.
    """
    if not program.inputs and all(step.prim == "const" for step in program.steps):
        constants = tuple(map(_literal, program.outputs))
        return lambda memory: constants
    writer = _Writer(program)
    with np.errstate(all="ignore"):
        exec(_compiled(writer.source()), writer.namespace)
    function: Function = writer.namespace["run"]
    return function


def evaluate(program: Program, *inputs: Any) -> tuple[Any, ...]:
    """Run once a program that needs no memory."""
    with np.errstate(all="ignore"):
        return compile_program(program)(None, *inputs)


@lru_cache(maxsize=1024)
def _compiled(source: str) -> CodeType:
    """Variants that differ only in dtype or constants share their code."""
    return compile(source, "<lanes>", "exec")


def _literal(node: Lanes) -> Any:
    value = from_bits(node.elem.unsigned.highest if node.prim == "undefined" else node.attr, node.elem)
    return numpy_math.splat(value, node.count) if node.count and node.prim != "table" else value


class _Picks(NamedTuple):
    """Lanes of the sources laid end to end."""

    sources: tuple[Lanes, ...]
    indices: Array


class _Writer:
    """What does not depend on the inputs is computed once, outside the function."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.namespace: dict[str, Any] = {"np": np, "math": numpy_math, "Trap": Trap}
        self.names = {node: f"v{number}" for number, node in enumerate((*program.inputs, *program.steps))}
        self.effects = set(program.effects)
        self.varying = {*program.inputs, *program.effects}
        self.shuffles: dict[Lanes, _Picks] = {}
        self.lines: dict[Lanes, str] = {}
        for node in program.steps:
            if node.prim in _FROM_MEMORY or not self.varying.isdisjoint(node.args):
                self.varying.add(node)
            if node.prim in ("const", "table", "undefined"):
                self.namespace[self.names[node]] = _literal(node)
            else:
                self.lines[node] = self._line(node)

    def source(self) -> str:
        outputs = [self.names[node] for node in self.program.outputs]
        needed = set(outputs)
        once: list[str] = []
        body = [f"return ({''.join(f'{name}, ' for name in outputs)})"]
        for node, line in reversed(self.lines.items()):
            if node in self.effects or self.names[node] in needed:
                needed.update(_VARIABLE.findall(line))
                (body if node in self.varying else once).append(line)
        parameters = ", ".join(["memory", *(self.names[node] for node in self.program.inputs)])
        return "\n".join([*reversed(once), f"def run({parameters}):", *(f"    {line}" for line in reversed(body))])

    def _constant(self, value: object) -> str:
        name = f"k{len(self.namespace)}"
        self.namespace[name] = value
        return name

    def _line(self, node: Lanes) -> str:
        if node.prim in _STATEMENTS:
            return self._fill(_STATEMENTS[node.prim], node)
        expression = self._shuffle(node) if node.prim == "shuffle" else self._fill(_template(node), node)
        return f"{self.names[node]} = {expression}"

    def _fill(self, template: str, node: Lanes) -> str:
        operands = self._operands(node)
        fields = {name: self._constant(_FIELDS[name](node)) for name in _FIELD.findall(template) if name != "all"}
        return template.format(*operands, node=node, all=", ".join(operands), **fields)

    def _operands(self, node: Lanes) -> list[str]:
        """Where another operand is a true vector, NumPy spreads a scalar faster than we can."""
        args = node.args
        if node.prim in LANEWISE and node.prim != "select" and any(arg.prim != "splat" for arg in args):
            args = tuple(arg.args[0] if arg.prim == "splat" and arg in self.varying else arg for arg in args)
        return [self.names[arg] for arg in args]

    def _shuffle(self, node: Lanes) -> str:
        direct = _without_unused(_Picks(node.args, np.array(node.attr)))
        composed = _without_unused(self._through_shuffles(direct))
        sources, indices = self.shuffles[node] = composed if len(composed.sources) <= len(direct.sources) else direct
        names = [self.names[source] for source in sources]
        joined = names[0] if len(names) == 1 else f"np.concatenate(({', '.join(names)}))"
        steps = set(np.diff(indices).tolist()) or {1}
        if len(steps) == 1 and min(steps) > 0:
            return f"{joined}[{self._constant(slice(int(indices[0]), int(indices[-1]) + 1, min(steps)))}]"
        return f"{joined}[{self._constant(indices)}]"

    def _through_shuffles(self, picks: _Picks) -> _Picks:
        """The same lanes, taken from the sources' own sources."""
        inner = [self.shuffles.get(x) or _Picks((x,), np.arange(x.count)) for x in picks.sources]
        starts: dict[Lanes, int] = {}
        for source in (source for part in inner for source in part.sources):
            starts.setdefault(source, sum(known.count for known in starts))
        lanes = [np.concatenate([starts[x] + np.arange(x.count) for x in sources])[own] for sources, own in inner]
        return _Picks(tuple(starts), np.concatenate(lanes)[picks.indices])


def _without_unused(picks: _Picks) -> _Picks:
    if len(picks.sources) == 1:
        return picks
    owners = np.repeat(np.arange(len(picks.sources)), [source.count for source in picks.sources])
    used = np.bincount(owners[picks.indices], minlength=len(picks.sources)) > 0
    renumbered = np.cumsum(used[owners]) - 1
    return _Picks(tuple(x for x, keep in zip(picks.sources, used, strict=True) if keep), renumbered[picks.indices])


def _template(node: Lanes) -> str:
    if node.prim == "load" and len(node.args) > 2:
        return f"math.overlay({_EXPRESSIONS['load']}, {{2}}, {{1}})"
    if node.elem.kind == "f" and node.prim in _FLOAT_EXPRESSIONS:
        return _FLOAT_EXPRESSIONS[node.prim]
    if node.prim == "view" and node.count == node.args[0].count:
        return "{0}.view({dtype})"
    if node.count:
        return _EXPRESSIONS[node.prim]
    if node.prim == "convert" and "f" not in (node.elem.kind, node.args[0].elem.kind):
        return "{scalar_type}({0})"
    return _SCALAR_EXPRESSIONS.get(node.prim, _EXPRESSIONS[node.prim])


_FIELDS: dict[str, Callable[[Lanes], object]] = {
    "attr": lambda node: node.attr,
    "dtype": lambda node: numpy_type(node.elem),
    "scalar_type": lambda node: numpy_type(node.elem).type,
    "nan": lambda node: from_bits(node.elem.signed.highest, node.elem),
    "last_bit": lambda node: from_bits(node.elem.bits - 1, node.elem),
    "last_lane": lambda node: min(node.args[0].count - 1, node.args[1].elem.highest),
    "prefixes": lambda node: numpy_math.prefixes(node.count),
}
