"""An entry's `example`, compiled in a kernel of its own and run on sample lanes."""

import ast
import linecache
from collections.abc import Iterator
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

import vfcompile as vf
from vfcompile.capi.registry import NAMES
from vfruntime.dtypes import DTYPES, DType, float32, int16, int32, uint32
from vfruntime.host import core_preserved
from vfruntime.isa.spec import Access, Instruction, Param, Variant, mask, pointer, reg
from vfruntime.types import MASK_BITS, Kind, Type

SHOWN = 8
_NAMESPACE = {**{name: getattr(vf, name) for name in vf.__all__}, **NAMES}
_PLAINEST = [float32, int32, uint32, int16]
_MEMORY = 1024  # elements
_SAMPLES: dict[str, list[list[float]]] = {
    "float": [[1.5, -2, 0.25, 4, 9, -0.5, 2.5, 8], [2, 3, -1, 4, 0.5, 2, -4, 1], [10] * SHOWN],
    "int": [[3, -1, 4, 1, -5, 9, 2, 6], [2, 7, 1, 8, 2, 0, 1, 3], [10] * SHOWN],
    "uint": [[3, 1, 4, 1, 5, 7, 2, 6], [2, 7, 1, 0, 6, 3, 4, 5], [10] * SHOWN],
    "mask": [[1, 0, 1, 0, 1, 1, 0, 0], [1, 1, 0, 0, 1, 0, 1, 0]],
}
_ACTIVE = [1, 1, 1, 0, 1, 1, 0, 1]
_COUNT = 5

# What these names are when the example's other lines use them.
_USUAL = [pointer("src"), pointer("dst"), reg("x"), mask()]
_SECOND_RESULT = reg("y", access=Access.OUT)
# The lines before and after the example, for a variable whose array has its name and an underscore.
_AROUND = {
    Kind.REG: ("{0} = LoadAlign({0}_)", "StoreAlign({0}_, {0}, CreateMask[uint8]())"),
    Kind.MASK: ("{0} = LoadAlign[uint8, MaskDist.DIST_NORM]({0}_)", "StoreAlign({0}_, {0})"),
    Kind.SCALAR: ("{0} = {0}_[0]", "{0}_[0] = {0}"),
    Kind.POINTER: ("{0} = {0}_", "pass"),
    Kind.LOAD_STREAM: ("{0} = UnalignRegForLoad()", "pass"),
    Kind.STORE_STREAM: ("{0} = UnalignRegForStore()", "pass"),
}
_STREAMS = (Kind.LOAD_STREAM, Kind.STORE_STREAM)
_MOVED_SOURCE = "Store(src_, Load(src))"  # so that the array shows what the pointer has come to


class Variable(NamedTuple):
    name: str
    param: Param
    type: Type
    step: int  # from one element or mask bit that is shown to the next


class Row(NamedTuple):
    label: str
    values: list[Any]


class Example:
    """One case of an example. Each variable comes from an array of its own, and goes back there afterwards."""

    def __init__(self, entry: Instruction, code: str) -> None:
        self.entry, self.code = entry, code
        tree = ast.parse(code)
        statement, call = next(_calls_of(entry.name, tree))
        self.variant = _plainest_variant(entry, call)
        arguments = [*getattr(statement, "targets", []), *call.args]
        params = {next(_names(node), ""): param for node, param in zip(arguments, entry.params, strict=True)}
        params |= {param.name: param for param in _USUAL if param.name not in params and param.name in _names(tree)}
        params |= {"y": _SECOND_RESULT} if "y" in _names(tree) else {}
        counters = {name for loop in ast.walk(tree) if isinstance(loop, ast.For) for name in _names(loop.target)}
        self.variables = [
            self._variable(name, param)
            for name, param in params.items()
            if name and name not in counters and param.kind in _AROUND
        ]

    def _variable(self, name: str, param: Param) -> Variable:
        attrs = {"T": float32, **self.variant.attrs}
        step = param.lanes_type(attrs).mask_step if param.kind is Kind.MASK and param.dtype else 1
        if self._shows_blocks(name):
            step = 32 if param.kind is Kind.MASK else 32 // attrs["T"].size
        return Variable(name, param, param.type(attrs), step)

    def _shows_blocks(self, name: str) -> bool:
        return ".block" in self.entry.key or (self.entry.key == "GatherB" and name in ("x", "src"))

    def kernel(self) -> vf.Kernel:
        parameters = [f"{v.name}_: UBuf[{v.type.dtype or 'uint8'}]" for v in self._shown_variables()]
        before, after = ([_AROUND[v.type.kind][side].format(v.name) for v in self.variables] for side in (0, 1))
        after += [_MOVED_SOURCE for v in self.variables if v.name == "src" and v.param.access is Access.INOUT]
        lines = [*before, *self.code.splitlines(), *after]
        text = f"@simd_vf\ndef example({', '.join(parameters)}):\n" + "".join(f"    {line}\n" for line in lines)
        file = f"<example of {self.entry.key}>"
        linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
        namespace = {**_NAMESPACE, "__name__": "example"}
        exec(compile(text, file, "exec"), namespace)
        kernel: vf.Kernel = namespace["example"]
        return kernel

    def _shown_variables(self) -> list[Variable]:
        return [variable for variable in self.variables if variable.type.kind not in _STREAMS]

    def rows(self) -> tuple[list[Row], list[Row]]:
        """What the example reads, and what it writes."""
        variables = self._shown_variables()
        arrays = [self._sample(variable) for variable in variables]
        before = [self._row(*pair) for pair in zip(variables, arrays, strict=True)]
        with core_preserved():
            vf.SetVectorMask(128)
            self.kernel().ir.interpret(*arrays)
        read, written = [], []
        for variable, array, old in zip(variables, arrays, before, strict=True):
            new, access = self._row(variable, array), variable.param.access
            is_usual_result = variable.param in _USUAL and variable.type.kind is Kind.REG and new != old
            if (access in (Access.IN, Access.INOUT) or self.variant.merging) and not is_usual_result:
                read.append(old)
            if new != old or access in (Access.OUT, Access.RETURN):
                written.append(new)
        return read, written

    def _sample(self, variable: Variable) -> Any:
        """Sources take the samples in order, and an accumulator the last."""
        kind = variable.type.kind
        sources = [v for v in self.variables if v.param.access is Access.IN and v.type.kind is kind]
        position = sources.index(variable) if variable in sources else -1
        if kind is Kind.MASK:
            bits = np.zeros(MASK_BITS, np.uint8)
            other = _SAMPLES["mask"][variable.name == "m1"]
            bits[:: variable.step][:SHOWN] = _ACTIVE if variable.name == "mask" else other
            return np.packbits(bits, bitorder="little")
        dtype = variable.type.element
        if kind is Kind.SCALAR:
            return np.array([_COUNT], dtype.dtype)
        if kind is Kind.POINTER:
            return (np.full(_MEMORY, 99) if variable.name == "dst" else np.arange(10, 10 + _MEMORY)).astype(dtype.dtype)
        lanes = np.zeros(variable.type.lanes, dtype.dtype)
        is_complex = dtype.kind == "complex"
        samples = [complex(3 * k, -4 * k) for k in range(SHOWN)] if is_complex else _SAMPLES[dtype.kind][position]
        lanes[:: variable.step][:SHOWN] = samples
        return lanes * 32 if variable.name == "byte_offsets" else lanes

    def _row(self, variable: Variable, array: Any) -> Row:
        lanes = np.unpackbits(array, bitorder="little") if variable.type.kind is Kind.MASK else array
        label = variable.name + "[::8]" * self._shows_blocks(variable.name)
        return Row(label, lanes[:: variable.step][:SHOWN].tolist())


def examples(entry: Instruction) -> list[Example]:
    return [Example(entry, code) for code in entry.example.split("\n\n") if code]


def _names(node: ast.AST) -> Iterator[str]:
    return (child.id for child in ast.walk(node) if isinstance(child, ast.Name))


def _calls_of(name: str, tree: ast.AST) -> Iterator[tuple[ast.stmt, ast.Call]]:
    for node in ast.walk(tree):
        call = node.value if isinstance(node, ast.Expr | ast.Assign) else None
        if isinstance(node, ast.stmt) and isinstance(call, ast.Call) and next(_names(call.func)) == name:
            yield node, call


def _plainest_variant(entry: Instruction, call: ast.Call) -> Variant:
    """Of the variants with the dtypes and options that the call names, the one whose types are most familiar."""
    named = [DTYPES[name] for name in _names(call.func) if name in DTYPES]
    options = {ast.unparse(node) for node in ast.walk(call.func) if isinstance(node, ast.Attribute)}

    def dtypes(variant: Variant) -> list[DType]:
        return [value for value in variant.attrs.values() if isinstance(value, DType)]

    def fits(variant: Variant) -> bool:
        chosen = {repr(value) for value in variant.attrs.values() if isinstance(value, Enum)}
        return dtypes(variant)[: len(named)] == named and options <= chosen

    def unfamiliarity(variant: Variant) -> list[int]:
        return [_PLAINEST.index(dtype) if dtype in _PLAINEST else len(_PLAINEST) for dtype in dtypes(variant)]

    return min(filter(fits, entry.variants()), key=unfamiliarity)
