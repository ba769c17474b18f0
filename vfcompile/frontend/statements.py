"""Lowering statements."""

import ast
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice, pairwise
from typing import Any

from vfcompile.frontend import calls, control, operators, scalars
from vfcompile.frontend.alternatives import LOAD_FIRST
from vfcompile.frontend.builder import variant_of
from vfcompile.frontend.expressions import KEYS, Expressions
from vfcompile.frontend.frame import Flow
from vfcompile.frontend.instructions import offset
from vfcompile.frontend.syntax import always_returns, assigned_names, has_branches, last_appearances
from vfcompile.frontend.values import Echo, Mistake, describe, is_integer, kind_of, plain_integer, type_of
from vfcompile.frontend.variables import BROKEN, Place
from vfcompile.language import static_range
from vfruntime.dtypes import bool_
from vfruntime.ir.graph import MAX_OPS, ZERO_STEP, Value
from vfruntime.types import Kind, Type, scalar_type

_SAMPLED_ITERATIONS = 3


class Statements(Expressions):
    def execute(self, body: list[ast.stmt]) -> None:
        for position, node in enumerate(body):
            if self.flow is Flow.RETURNED:
                return
            self.at(node).count_statement()
            if self.flow is Flow.MAY_HAVE_RETURNED:
                hint = "move the `return` to the end of its outermost `if`, or put what follows under an `else`"
                self.report(Mistake("a `return` inside nested run-time branches cannot skip this statement", hint))
                self.flow = Flow.RUNNING
            try:
                if node in self.definition.refused:
                    raise Echo
                if not isinstance(node, ast.If):
                    _HANDLERS[type(node)](self, node)
                elif self._if(node, islice(body, position + 1, None)):
                    return
            except Mistake as mistake:
                self.report(mistake.at(self.span(node)))
                self._abandon(node)
            except Echo:
                self._abandon(node)

    def _abandon(self, node: ast.stmt) -> None:
        """Keep a statement that failed from causing more reports: it may have been meant to write any of its names."""
        for name in assigned_names(node):
            self.variables.bind(self.local(name).variable, BROKEN, self.span(node))
        for part in ast.walk(node):
            if isinstance(part, ast.Name) and part.id in self.definition.local_names:
                self.local(part.id).variable.written = True
            elif isinstance(part, ast.Return):
                self.variables.bind(self.result, BROKEN, self.span(node))
        if isinstance(node, ast.Return):
            self.flow = Flow.RETURNED

    def _pass(self, node: ast.Pass) -> None:
        pass

    def _expression(self, node: ast.Expr) -> None:
        value = node.value
        if isinstance(value, ast.Call):
            self.evaluate(value, wanted=0)
        elif not (isinstance(value, ast.Constant) and (isinstance(value.value, str) or value.value is ...)):
            self.evaluate(value)
            raise Mistake("this value is discarded", "assign it to a variable, or remove it")

    def _assignment(self, node: ast.Assign) -> None:
        first = node.targets[0]
        value = self.evaluate(node.value, max(len(first.elts), 1) if isinstance(first, ast.Tuple) else 1)
        for target in node.targets:
            self._assign(target, value)

    def _assign(self, target: ast.expr, value: Any) -> None:
        if target in self.definition.refused:
            raise Echo
        if isinstance(target, ast.Tuple):
            if any(item in self.definition.refused for item in target.elts):
                raise Echo
            if not isinstance(value, tuple) or len(value) != len(target.elts):
                raise Mistake(f"{describe(value)} cannot be unpacked into {len(target.elts)} variables")
            for item, part in zip(target.elts, value, strict=True):
                self._assign(item, part)
        elif place := self.place(target):
            self._write(place, target, value)
        else:
            self._store(self._element(target), target, value)

    def _write(self, place: Place, target: ast.expr, value: Any) -> None:
        variable = place.variable
        if isinstance(target, ast.Name) and target.id in self.references and not place.steps:
            held = self.variables.binding(variable)
            if held and (type_ := type_of(held.value)):
                value = self.variables.conform(value, type_, target.id)
        if isinstance(target, ast.Name) and kind_of(value) is Kind.REG:
            self._refuse_lost_store(place, target)
        self.variables.write(place, value, self.at(target).span)

    def _refuse_lost_store(self, place: Place, target: ast.Name) -> None:
        """`dst = x + y` looks like a store, and would do nothing."""
        held = self.variables.binding(place.variable)
        was_pointer = held and kind_of(held.value) is Kind.POINTER
        if was_pointer and last_appearances(self.definition.node)[target.id] is target:
            hint = f"write `StoreAlign({target.id}, x, mask)`"
            raise Mistake(f"assigning a register to the pointer `{target.id}` stores nothing", hint, self.span(target))

    def _element(self, target: ast.expr) -> Value:
        """The pointer to `ptr[i]`."""
        if isinstance(target, ast.Subscript):
            owner, index = self.each(self.evaluate, (target.value, target.slice))
            if kind_of(owner) is Kind.POINTER:
                return offset(self.at(target), owner, index)
            hint = "write lanes with Select or a masked Move" if kind_of(owner) is Kind.REG else ""
            raise Mistake(f"an item of {describe(owner)} cannot be assigned", hint, self.span(target))
        what = "a Const parameter" if isinstance(target, ast.Name) else "an attribute"
        raise Mistake(f"{what} cannot be assigned", "copy it to a local variable first", self.span(target))

    def _store(self, pointer: Value, target: ast.expr, value: Any) -> None:
        builder, dtype = self.at(target), pointer.type.element
        if kind_of(value) is Kind.REG:
            raise Mistake("`ptr[i]` holds one scalar, not a register", "use `StoreAlign(ptr + i, x, mask)`")
        builder.emit(variant_of("store", T=dtype), pointer, scalars.convert(builder, value, dtype))

    def _augmented(self, node: ast.AugAssign) -> None:
        target, place = node.target, self.place(node.target)
        if place:
            old, operand = self.each(self.evaluate, (target, node.value))
        else:
            pointer = self._element(target)
            old, operand = self.builder.apply("load", pointer, T=pointer.type.dtype), self.evaluate(node.value)
        self.at(node)
        if scalars.needs_no_promotion(key := KEYS[type(node.op)], old, operand):
            new = scalars.compute_in(old.type.element, self.builder, key, old, operand)
        else:
            new = operators.binary(self, key, old, operand)
        if (type_ := type_of(old)) and type_.kind is Kind.SCALAR is kind_of(new):
            new = self.variables.conform(new, type_, ast.unparse(target))  # as in C, `n += 1` keeps the type of n
        if place:
            self._write(place, target, new)
        else:
            self._store(pointer, target, new)

    def _annotated(self, node: ast.AnnAssign) -> None:
        if not isinstance(node.target, ast.Name):
            raise Mistake("only a name can be annotated")
        type_ = self._annotated_type(node.annotation)
        value = self.evaluate(node.value) if node.value else None
        if node.target.id in (*self.references, *self.constants):
            raise Mistake(f"`{node.target.id}` is a parameter, so it cannot be declared again")
        place = self.local(node.target.id)
        place.variable.declared = type_
        if node.value:
            self._write(place, node.target, value)
        elif type_.kind not in (Kind.SCALAR, Kind.POINTER):
            self._write(place, node.target, self.variables.declare(type_))

    def _annotated_type(self, node: ast.expr) -> Type:
        try:
            return calls.declared_type(self, self.evaluate(node))
        except Mistake as mistake:
            raise mistake.at(self.span(node)) from None

    def _return(self, node: ast.Return) -> None:
        if any(block.is_loop for block in self.builder.blocks[self.first_block :]):
            self.report(Mistake("`return` cannot leave a loop", "put the rest of the body under an `if`"))
            self.variables.bind(self.result, BROKEN, self.span(node))
            return
        value = self.evaluate(node.value) if node.value else None
        if value is not None and self.call is None:
            raise Mistake("a kernel cannot return a value", "store it in a UBuf, as in `out[0] = value`")
        if value is not None and self.returns and (type_ := self.returns.given(self.bindings)).dtype:
            self.at(node)
            trait = type_.trait or getattr(type_of(value), "trait", None)
            expected = type_._replace(trait=trait).type(self.bindings)
            if expected.kind is Kind.SCALAR:
                value = scalars.convert(self.builder, value, expected.element)
            elif type_of(value) != expected:
                raise Mistake(f"this function returns {expected}, not {describe(value)}")
        self.variables.bind(self.result, value, self.span(node))
        self.flow = Flow.RETURNED

    def _if(self, node: ast.If, rest: Iterable[ast.stmt]) -> bool:
        """Whether the statements that follow were lowered too, as the other side of an early return."""
        unknown: bool | Value = Value(scalar_type(bool_))
        holds = self.attempt(partial(self.condition, node.test), unknown)
        if not isinstance(holds, Value):
            self.execute(node.body if holds else node.orelse)
            return False
        sides = [node.body, node.orelse]
        leaves = [always_returns(side) for side in sides]
        if any(leaves):
            sides = [side if left else [*side, *rest] for side, left in zip(sides, leaves, strict=True)]
        self.at(node)
        control.branch(self, holds, *(partial(self.execute, side) for side in sides))
        return any(leaves)

    def _for(self, node: ast.For) -> None:
        over = node.iter
        function = (
            self.attempt(lambda: self.evaluate(over.func), None) if isinstance(over, ast.Call) else NotImplemented
        )
        if function is static_range:
            bounds = [plain_integer(bound, "a bound of static_range") for bound in self._bounds(over)]
            self._unroll(node, range(*bounds))
        elif function is range or function is None:
            self._loop(node, self.attempt(lambda: self._bounds(over), [0, 1, 1]) if function else [0, 1, 1])
        elif isinstance(items := self.evaluate(over), tuple):
            self._unroll(node, items)
        else:
            message = f"a loop runs over `range`, `static_range` or a tuple, not {describe(items)}"
            raise Mistake(message, LOAD_FIRST if kind_of(items) is Kind.POINTER else "", self.span(over))

    def _bounds(self, node: Any) -> list[Any]:
        bounds = self.each(self.evaluate, node.args)
        span = self.at(node).span
        if node.keywords or not 1 <= len(bounds) <= 3:
            raise Mistake("a range takes (stop), (start, stop) or (start, stop, step)", span=span)
        for bound, written in zip(bounds, node.args, strict=True):
            if not is_integer(bound):
                raise Mistake(f"a range takes integers, not {describe(bound)}", span=self.span(written))
        bounds = [0, *bounds, 1] if len(bounds) == 1 else [*bounds, 1][:3]
        if getattr(bounds[2], "number", bounds[2]) == 0:
            raise Mistake(ZERO_STEP.message, span=span)
        return [scalars.unary(self.builder, "pos", b) if type_of(b) == scalar_type(bool_) else b for b in bounds]

    def _loop(self, node: ast.For, bounds: list[Any]) -> None:
        if not isinstance(node.target, ast.Name) or node.target.id in (*self.references, *self.constants):
            raise Mistake("the index of a loop must be a local name", span=self.span(node.target))
        self.at(node)
        control.loop(self, node, self.local(node.target.id).variable, bounds, partial(self.execute, node.body))

    def _unroll(self, node: ast.For, items: Sequence[Any]) -> None:
        if items[MAX_OPS:]:
            raise self.at(node).too_large()
        outer_path, mistakes = self.variables.path, self.compilation.mistakes
        reported, sizes = len(mistakes), [self.builder.size]
        try:
            for position, item in enumerate(items):
                self.variables.path = (*outer_path, node, position)
                self._assign(node.target, self.specialised(item))
                self.execute(node.body)
                if len(mistakes) > reported:
                    raise Echo
                sizes.append(self.builder.size)
                if position == _SAMPLED_ITERATIONS and _will_be_too_large(node, sizes, len(items)):
                    raise self.at(node).too_large()
        finally:
            self.variables.path = outer_path


def _will_be_too_large(loop: ast.For, sizes: list[int], count: int) -> bool:
    """Whether an unrolling is so far past the limit that the user need not wait for it to get there."""
    costs = {after - before for before, after in pairwise(sizes[1:])}  # the first iteration also makes constants
    uniform = len(costs) == 1 and min(costs) * count > 2 * MAX_OPS
    return uniform and not has_branches(loop)


_HANDLERS: dict[type, Callable[[Statements, Any], None]] = {
    ast.Pass: Statements._pass,
    ast.Expr: Statements._expression,
    ast.Assign: Statements._assignment,
    ast.AugAssign: Statements._augmented,
    ast.AnnAssign: Statements._annotated,
    ast.Return: Statements._return,
    ast.For: Statements._for,
}
