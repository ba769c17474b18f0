"""The op-graph: typed, structured SSA.

    graph  = parameters, region
    region = arguments, nodes, yields
    node   = op | for | if
    op     = a variant of a table entry, operands, results
    for    = start, stop, step, initial values; region(index, carried values) yields the next carried values
    if     = condition; two regions, each of which yields the results

A value is defined once, and may be used after that in its own region and the regions inside it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vfruntime.diagnostics import NO_SPAN, Span
from vfruntime.enums import Settings
from vfruntime.isa.spec import Attrs, Effect, Instruction, Variant
from vfruntime.lanes import Fault
from vfruntime.types import Kind, Type

MAX_OPS = 100_000
MAX_NESTING = 16
MAX_ARRAYS = 255

ZERO_STEP = Fault("zero-step", "the step of `range` is zero")
HUGE_BOUND = Fault(
    "range-bound",
    "a uint64 bound of `range` is 2**63 or more",
    "an unsigned difference wraps instead of going below zero: convert to int64 before subtracting",
)


class Value:
    """`name` is the source variable, or empty for a temporary. Different variables have different names."""

    __slots__ = ("type", "name")

    def __init__(self, type_: Type, name: str = "") -> None:
        self.type = type_
        self.name = name

    def __repr__(self) -> str:
        return f"%{self.name}: {self.type}"


class Region:
    __slots__ = ("args", "nodes", "yields")

    def __init__(self, args: Sequence[Value] = (), nodes: Sequence[Node] = (), yields: Sequence[Value] = ()) -> None:
        self.args = list(args)
        self.nodes = list(nodes)
        self.yields = list(yields)

    def walk(self) -> Iterator[Node]:
        """Every node in program order, a loop or branch before its contents."""
        for node in self.nodes:
            yield node
            for region in node.regions:
                yield from region.walk()

    def ops(self) -> Iterator[Op]:
        return (node for node in self.walk() if isinstance(node, Op))


class _Node:
    __slots__ = ("operands", "results", "regions", "span")

    def __init__(
        self, operands: Sequence[Value], results: Sequence[Value], regions: Sequence[Region], span: Span
    ) -> None:
        self.operands = list(operands)
        self.results = list(results)
        self.regions = tuple(regions)
        self.span = span


class Op(_Node):
    """Operands and results follow `variant.operands` and `variant.results`."""

    __slots__ = ("variant",)

    def __init__(
        self, variant: Variant, operands: Sequence[Value], results: Sequence[Value], span: Span = NO_SPAN
    ) -> None:
        super().__init__(operands, results, (), span)
        self.variant = variant

    def __repr__(self) -> str:
        return f"<{self.variant} at line {self.span.line}>"

    @property
    def instruction(self) -> Instruction:
        return self.variant.instruction

    @property
    def attrs(self) -> Attrs:
        return self.variant.attrs

    def operand(self, name: str) -> Value:
        """The operand for the parameter of this name."""
        return self.operands[[param.name for param in self.variant.operands].index(name)]


class For(_Node):
    """A loop over Python's `range`. Its results are the last carried values.

    The bounds are integer scalars of any dtypes, each read once as an int64. The index wraps to its own dtype.
    If that reading wraps the step, or one end and not the other, it faults with HUGE_BOUND. A step of zero faults
    with ZERO_STEP.
    """

    __slots__ = ()

    def __init__(
        self,
        bounds: Sequence[Value],
        initial: Sequence[Value],
        body: Region,
        results: Sequence[Value],
        span: Span = NO_SPAN,
    ) -> None:
        super().__init__([*bounds, *initial], results, [body], span)

    @property
    def bounds(self) -> list[Value]:
        """Start, stop and step."""
        return self.operands[:3]

    @property
    def initial(self) -> list[Value]:
        return self.operands[3:]

    @property
    def body(self) -> Region:
        return self.regions[0]

    @property
    def index(self) -> Value:
        return self.body.args[0]

    @property
    def carried(self) -> list[Value]:
        return self.body.args[1:]


class If(_Node):
    """A branch on a bool scalar."""

    __slots__ = ()

    def __init__(
        self,
        condition: Value,
        then: Region,
        otherwise: Region,
        results: Sequence[Value],
        span: Span = NO_SPAN,
    ) -> None:
        super().__init__([condition], results, [then, otherwise], span)

    @property
    def condition(self) -> Value:
        return self.operands[0]


type Node = Op | For | If


class Parameter(NamedTuple):
    """A run-time argument: one pointer or scalar, or a struct of scalars with its class name and field names."""

    name: str
    values: tuple[Value, ...]
    struct: str = ""
    fields: tuple[str, ...] = ()


class Graph:
    """One specialisation of a kernel. Compile-time arguments are folded in, and are not among `parameters`."""

    def __init__(
        self,
        name: str,
        parameters: Sequence[Parameter],
        body: Region,
        settings: Settings,
        span: Span = NO_SPAN,
    ) -> None:
        self.name = name
        self.parameters = tuple(parameters)
        self.body = body
        self.settings = settings
        self.span = span

    @property
    def inputs(self) -> list[Value]:
        """The parameters' values, structs flattened."""
        return [value for parameter in self.parameters for value in parameter.values]

    @property
    def arrays(self) -> list[Value]:
        """The pointer parameters. A pointer's `buffer` is a position in this list."""
        return [value for value in self.inputs if value.type.kind is Kind.POINTER]

    @property
    def effects(self) -> Effect:
        found = Effect.NONE
        for effects in {op.variant.effects for op in self.body.ops()}:
            found |= effects
        return found
