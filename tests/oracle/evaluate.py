"""Runs an op-graph with an oracle for each op."""

from tests.oracle import arithmetic, conversions, functions, masks, rearranging, scalars, streams  # noqa: F401
from tests.oracle.base import ORACLES, Call, Stop
from tests.oracle.memory import Address
from vfruntime.ir.graph import For, If
from vfruntime.isa.spec import Access
from vfruntime.types import Kind


def call_of(variant, settings, core=None, kept=None):
    sources = [t for p, t in zip(variant.operands, variant.operand_types, strict=True) if p.access is not Access.OUT]
    return Call(variant.instruction.name, variant.attrs, sources, variant.result_types, kept, settings, core)


def evaluate(graph, arguments, core):
    """Works in place on bound arguments and a `Core`. Raises Stop where the engines must fault."""
    arrays = (Address(memoryview(array), 0) for array in arguments.arrays)
    numbers = (int.from_bytes(scalar.tobytes(), "little") for scalar in arguments.scalars)
    values = {value: next(arrays if value.type.kind is Kind.POINTER else numbers) for value in graph.inputs}

    def run_region(region, args=()):
        values.update(zip(region.args, args, strict=True))
        for node in region.nodes:
            run = run_loop if isinstance(node, For) else run_branch if isinstance(node, If) else run_op
            values.update(zip(node.results, run(node, [values[value] for value in node.operands]), strict=True))
        return [values[value] for value in region.yields]

    def run_loop(loop, operands):
        bounds = [scalars.value_of(bound.type.dtype, values[bound]) for bound in loop.bounds]
        if bounds[2] == 0:
            raise Stop("a step of zero")
        if min(bounds[:2]) < 2**63 <= max(bounds[:2]) or bounds[2] >= 2**63:
            raise Stop("a range that leaves int64")
        carried = operands[3:]
        for index in range(*bounds):
            carried = run_region(loop.body, [scalars.code_of(loop.index.type.dtype, index), *carried])
        return carried

    def run_branch(branch, operands):
        return run_region(branch.regions[0 if operands[0] else 1])

    def run_op(op, operands):
        kept = operands.pop(0) if op.variant.merging else None
        results = ORACLES[op.instruction.key](call_of(op.variant, graph.settings, core, kept), *operands)
        return results if type(results) is tuple else () if results is None else (results,)

    run_region(graph.body)
    core.ar, core.squeezed = core.ar + (core.squeezed or 0), None
