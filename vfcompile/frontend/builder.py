"""The graph under construction: its open blocks, and the ops appended to them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from vfcompile import passes
from vfcompile.frontend.values import Constant, Mistake
from vfruntime.diagnostics import NO_SPAN, CompileError, Diagnostic, Span
from vfruntime.dtypes import integer
from vfruntime.enums import MaskPattern, Settings
from vfruntime.ir.graph import MAX_NESTING, MAX_OPS, Node, Op, Region, Value
from vfruntime.isa import TABLE
from vfruntime.isa.spec import Effect, Illegal, Variant

Operand = Value | Constant

_MAX_STATEMENTS = 2 * MAX_OPS


class Binding(NamedTuple):
    """What a variable holds, and where it was given that."""

    value: Any
    span: Span


class Block:
    """An open region, with the variables set in it. A loop has the first and the incoming value of each it carries."""

    __slots__ = ("region", "bindings", "carried", "is_loop")

    def __init__(self, index: Value | None = None) -> None:
        self.region = Region([index] if index else [])
        self.is_loop = index is not None
        self.bindings: dict[Any, Binding] = {}
        self.carried: dict[Any, tuple[Value, Value]] = {}


def variant_of(key: str, **attrs: Any) -> Variant:
    try:
        return TABLE[key].variant(**attrs)
    except Illegal as illegal:
        raise Mistake(illegal.message, illegal.hint) from None


class Builder:
    """`span` is the source that the next op comes from."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.span = NO_SPAN
        self.blocks = [Block()]
        self.size = 0
        self._statements = 0
        self._hoisted: dict[Variant, Value] = {}

    def emit(self, variant: Variant, *operands: Operand) -> list[Value]:
        self._refuse_certain_fault(variant, operands)
        return self._append(self.blocks[-1], variant, operands)

    def apply(self, key: str, *operands: Operand, **attrs: Any) -> Value:
        """Emit an op that has one result."""
        return self.emit(variant_of(key, **attrs), *operands)[0]

    def compute(self, key: str, *operands: Operand, **attrs: Any) -> Operand:
        """A scalar op, folded if all its operands are constants."""
        variant = variant_of(key, **attrs)
        bits = [operand.bits for operand in operands if isinstance(operand, Constant)]
        if len(bits) < len(operands):
            return self.emit(variant, *operands)[0]
        self._refuse_certain_fault(variant, operands)
        return Constant(variant.result_types[0].element, passes.fold(variant, bits, self.settings))

    def hoist(self, variant: Variant, *operands: Constant) -> Value:
        """Emit an op of constants outside every loop and branch, so that it can be used anywhere after."""
        return self._append(self.blocks[0], variant, operands)[0]

    def value(self, operand: Operand) -> Value:
        if isinstance(operand, Value):
            return operand
        return operand.wrapped or self._shared(variant_of("const", T=operand.dtype, bits=operand.bits))

    def all_lanes(self, mask_step: int) -> Value:
        """The mask in which every lane of this many bits is active."""
        entry = TABLE["CreateMask"]
        dtype, pattern = (template.name for template in entry.templates[:2])
        return self._shared(entry.variant(**{dtype: integer(mask_step, signed=False), pattern: MaskPattern.ALL}))

    def add(self, node: Node) -> None:
        self.blocks[-1].region.nodes.append(node)

    def count_statement(self) -> None:
        """Unrolling and inlining are limited even where they make no op."""
        self._statements += 1
        if self._statements > _MAX_STATEMENTS:
            raise self.too_large()

    def too_large(self) -> CompileError:
        message = f"a kernel may unroll and inline to at most {MAX_OPS:,} ops and {_MAX_STATEMENTS:,} statements"
        return CompileError(Diagnostic(message, self.span, "use `range` in place of `static_range`, or fewer calls"))

    @contextmanager
    def inside(self, block: Block) -> Iterator[Block]:
        if len(self.blocks) > MAX_NESTING:
            message = f"loops and branches may be nested at most {MAX_NESTING} deep"
            raise CompileError(Diagnostic(message, self.span, "merge loops, or combine conditions"))
        self.blocks.append(block)
        try:
            yield block
        finally:
            self.blocks.pop()

    def _shared(self, variant: Variant) -> Value:
        if variant not in self._hoisted:
            self._hoisted[variant] = self.hoist(variant)
        return self._hoisted[variant]

    def _append(self, block: Block, variant: Variant, operands: Sequence[Operand]) -> list[Value]:
        self.size += 1
        if self.size > MAX_OPS:
            raise self.too_large()
        op = Op(variant, [self.value(x) for x in operands], [Value(t) for t in variant.result_types], self.span)
        block.region.nodes.append(op)
        return op.results

    def _refuse_certain_fault(self, variant: Variant, operands: Sequence[Operand]) -> None:
        if variant.effects is not Effect.FAULT:
            return
        bits = tuple(operand.bits if isinstance(operand, Constant) else None for operand in operands)
        if any(known is not None for known in bits) and (found := passes.certain_fault(variant, bits, self.settings)):
            fault, value = found
            raise Mistake(fault.message.format(value=value), fault.hint.format(value=value))
