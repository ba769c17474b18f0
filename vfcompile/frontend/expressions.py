"""Lowering expressions."""

import ast
from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from types import GenericAlias
from typing import Any, TypeVar

from vfcompile.frontend import alternatives, calls, control, operators, outside, scalars
from vfcompile.frontend.annotations import is_struct, unbound
from vfcompile.frontend.builder import variant_of
from vfcompile.frontend.frame import Frame
from vfcompile.frontend.instructions import offset
from vfcompile.frontend.values import (
    Constant,
    Echo,
    Mistake,
    describe,
    dtype_from,
    is_kernel_type,
    kind_of,
    plain,
    plain_integer,
)
from vfcompile.frontend.variables import Place, Step, follow
from vfcompile.language import Callee, RegTensor, as_tuple
from vfcompile.operation import Operation
from vfruntime.enums import RegTrait
from vfruntime.ir.graph import Value
from vfruntime.types import Kind, Type, pointer_type, register_type

KEYS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "div",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.LShift: "shl",
    ast.RShift: "shr",
    ast.Pow: "pow",
    ast.MatMult: "matmul",
    ast.USub: "neg",
    ast.UAdd: "pos",
    ast.Invert: "invert",
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
}
_Thunk = Callable[[], Any]


class Expressions(Frame):
    def evaluate(self, node: ast.expr, wanted: int = 1) -> Any:
        if node in self.definition.refused:
            raise Echo
        try:
            if isinstance(node, ast.Call):
                return self._call(node, wanted)
            return _HANDLERS[type(node)](self, node)
        except Mistake as mistake:
            raise mistake.at(self.span(node)) from None

    def place(self, node: ast.expr) -> Place | None:
        match node:
            case ast.Name(name):
                is_variable = name in self.definition.local_names and name not in self.constants
                return self.local(name) if is_variable else None
            case ast.Call(ast.Attribute(owner, "view")) | ast.Subscript(ast.Attribute(owner, "reg")):
                base = self.place(owner)
                value = base and self.variables.peek(base)
                if base and isinstance(value, Value):
                    return Place(base.variable, (*base.steps, self._step(node, value.type)))
        return None

    def resolve(self, name: str) -> Any:
        if name in self.definition.local_names:
            return self.variables.peek(self.local(name))
        found = outside.lookup(self.source, name, self.compilation.guards)
        if found is outside.MISSING:
            known = [*self.definition.local_names, *self.source.function.__globals__]
            if name not in self.undefined:  # the same mistake each time, so that it is reported once
                self.undefined[name] = outside.explain_missing(name, known)
            raise self.undefined[name]
        return self.specialised(outside.admit(found, name))

    def condition(self, node: ast.expr) -> bool | Value:
        return self._truth(node, self.evaluate(node))

    def _truth(self, node: ast.expr, value: Any) -> bool | Value:
        try:
            return scalars.truth(self.at(node), value)
        except Mistake as mistake:
            raise mistake.at(self.span(node)) from None

    def specialised(self, value: Any) -> Any:
        if isinstance(value, TypeVar):
            if value not in self.bindings:
                raise unbound(value)
            return self.bindings[value]
        if isinstance(value, Operation | Callee) and value.templates:
            templates, value = value.templates, copy(value)
            value.templates = ()
            return self._with_templates(value, [self.specialised(outside.admit(t, repr(value))) for t in templates])
        return value

    def _name(self, node: ast.Name) -> Any:
        if node.id in self.definition.local_names:
            return self.variables.read(self.local(node.id), self.at(node).span)
        return self.resolve(node.id)

    def _constant(self, node: ast.Constant) -> Any:
        return node.value

    def _interpolated(self, node: ast.JoinedStr | ast.TemplateStr) -> Any:
        what = "an f-string" if isinstance(node, ast.JoinedStr) else "a t-string"
        raise Mistake(f"{what} can only be the one argument of `vf.printf`", "write a plain string")

    def _tuple(self, node: ast.Tuple) -> Any:
        return tuple(self.each(self.evaluate, node.elts))

    def _slice(self, node: ast.Slice) -> slice:
        bounds = (node.lower, node.upper, node.step)
        return slice(*(bound and self.evaluate(bound) for bound in bounds))

    def _attribute(self, node: ast.Attribute) -> Any:
        return self._member(self.evaluate(node.value), node.attr)

    def _member(self, owner: Any, name: str) -> Any:
        if not isinstance(owner, Value | Constant):
            return self.specialised(outside.attribute(owner, name, self.compilation.guards))
        if name == "dtype" and owner.type.dtype:
            return owner.type.dtype
        raise Mistake(f"{describe(owner)} has no attribute `{name}`", alternatives.for_attribute(owner.type.kind, name))

    def _call(self, node: ast.Call, wanted: int) -> Any:
        if not isinstance(node.func, ast.Attribute) or node.func.attr != "view":
            return calls.call(self, self.evaluate(node.func), node, wanted)
        owner = self.evaluate(node.func.value)
        if not isinstance(owner, Value):
            return calls.call(self, self._member(owner, "view"), node, wanted)
        step = self._step(node, owner.type)
        if not wanted:
            raise Mistake("this view is discarded", "assign it, or write it in the call that uses it")
        return follow(self.at(node), owner, step)

    def _step(self, node: ast.Call | ast.Subscript, source: Type) -> Step:
        if isinstance(node, ast.Subscript):
            return _plane(source, plain_integer(self.evaluate(node.slice), "the index of `.reg`"))
        return _view(source, [] if node.keywords else self.each(self.evaluate, node.args))

    def _subscript(self, node: ast.Subscript) -> Any:
        if isinstance(node.value, ast.Attribute) and node.value.attr == "reg":
            owner = self.evaluate(node.value.value)
            if isinstance(owner, Value):
                step = self._step(node, owner.type)
                return follow(self.at(node), owner, step)
            owner, index = self._member(owner, "reg"), self.evaluate(node.slice)
        else:
            owner, index = self.each(self.evaluate, (node.value, node.slice))
        if isinstance(index, slice):
            return _sliced(owner, index)
        if kind_of(owner) is Kind.POINTER:
            return self.builder.apply("load", offset(self.at(node), owner, index), T=owner.type.dtype)
        if isinstance(owner, Operation | Callee):
            return self._with_templates(owner, as_tuple(index))
        if isinstance(owner, type) and (is_kernel_type(owner) or is_struct(owner)):
            return owner if is_struct(owner) else GenericAlias(owner, plain(as_tuple(index), "a type's argument"))
        if isinstance(owner, tuple):
            position = plain_integer(index, "the index of a tuple")
            if not -len(owner) <= position < len(owner):
                raise Mistake(f"index {position} is outside {describe(tuple(owner))}")
            return self.specialised(owner[position])
        hint = "store it and read `ptr[i]`, or use Duplicate or Gather" if kind_of(owner) is Kind.REG else ""
        raise Mistake(f"{describe(owner)} cannot be indexed", hint)

    def _with_templates(self, function: Operation | Callee, given: Sequence[Any]) -> Any:
        templates = [plain(item, "an argument in square brackets") for item in given]
        if isinstance(function, Callee):
            return function[tuple(given)]
        for template in templates:
            calls.check_options(template)
        while templates and getattr(templates[-1], "__origin__", None) is RegTensor:  # C++ lists them; they are deduced
            templates.pop()
        return function[tuple(dtype_from(item) if item is bool else item for item in templates)]

    def _binary(self, node: ast.BinOp) -> Any:
        left, right = self.each(self.evaluate, (node.left, node.right))
        self.at(node)
        return operators.binary(self, KEYS[type(node.op)], left, right)

    def _unary(self, node: ast.UnaryOp) -> Any:
        if isinstance(node.op, ast.Not):
            return self._negated(node, self.condition(node.operand))
        value = self.evaluate(node.operand)
        self.at(node)
        return operators.unary(self, KEYS[type(node.op)], value)

    def _negated(self, node: ast.expr, holds: bool | Value) -> Any:
        return self.at(node).apply("not", holds, T=holds.type.dtype) if isinstance(holds, Value) else not holds

    def _choice(self, node: ast.IfExp) -> Any:
        holds = self.condition(node.test)
        if not isinstance(holds, Value):
            return self.evaluate(node.body if holds else node.orelse)
        self.at(node)
        return control.branch(self, holds, partial(self.evaluate, node.body), partial(self.evaluate, node.orelse))

    def _logic(self, node: ast.BoolOp) -> Any:
        operands = [partial(self.evaluate, operand) for operand in node.values]
        return self._short_circuit(node, operands, stops_at=isinstance(node.op, ast.Or))

    def _short_circuit(self, node: ast.expr, operands: Sequence[_Thunk], *, stops_at: bool) -> Any:
        """Python's `and` or `or`: the first operand whose truth is `stops_at`, or else the last."""
        value = operands[0]()
        for operand in operands[1:]:
            holds = self._truth(node, value)
            if isinstance(holds, Value):
                sides = [operand, partial(_itself, value)]
                value = control.branch(self, holds, *(reversed(sides) if stops_at else sides))
            elif holds != stops_at:
                value = operand()
            else:
                break
        return value

    def _comparison(self, node: ast.Compare) -> Any:
        return self._chain(node, 0, *self.each(self.evaluate, (node.left, node.comparators[0])))

    def _chain(self, node: ast.Compare, position: int, left: Any, right: Any) -> Any:
        """`a < b < c` is `a < b and b < c`, with `b` evaluated once."""
        links: list[_Thunk] = [partial(self._related, node, node.ops[position], left, right)]
        if position + 1 < len(node.ops):
            links.append(lambda: self._chain(node, position + 1, right, self.evaluate(node.comparators[position + 1])))
        return self._short_circuit(node, links, stops_at=False)

    def _related(self, node: ast.Compare, relation: ast.cmpop, left: Any, right: Any) -> Any:
        self.at(node)
        if isinstance(relation, ast.Is | ast.IsNot):
            same = left is right if left is None or right is None else operators.same_constant(left, right)
            return same == isinstance(relation, ast.Is)
        if not isinstance(relation, ast.In | ast.NotIn):
            return operators.binary(self, KEYS[type(relation)], left, right)
        if not isinstance(right, tuple):
            raise Mistake(f"`in` takes a tuple, not {describe(right)}")
        tests = [partial(operators.binary, self, "eq", left, self.specialised(item)) for item in right]
        found = self._truth(node, self._short_circuit(node, tests, stops_at=True)) if tests else False
        return found if isinstance(relation, ast.In) else self._negated(node, found)


def _itself(value: Any) -> Any:
    return value


def _sliced(owner: Any, index: slice) -> tuple[Any, ...]:
    if not isinstance(owner, tuple):
        hint = "add an offset to the pointer, as in `src + 64`, and mask the lanes that you need"
        raise Mistake(f"only a tuple has slices, and this is {describe(owner)}", hint)
    bounds = (index.start, index.stop, index.step)
    start, stop, step = (None if bound is None else plain_integer(bound, "a bound of a slice") for bound in bounds)
    if step == 0:
        raise Mistake("the step of a slice cannot be zero")
    return owner[start:stop:step]


def _view(source: Type, arguments: list[Any]) -> Step:
    if source.kind not in (Kind.REG, Kind.POINTER):
        raise Mistake(f"{source} has no `.view`", "`bitcast(U, x)` reinterprets a scalar")
    if source.kind is Kind.POINTER and len(arguments) == 1:
        return Step(source, pointer_type(dtype_from(arguments[0])))
    trait = arguments[1] if len(arguments) == 2 else source.trait
    if source.kind is Kind.POINTER or len(arguments) not in (1, 2) or not isinstance(trait, RegTrait):
        raise Mistake("`.view` takes an element type", "write `x.view(uint32)`")
    return Step(source, register_type(dtype_from(arguments[0]), trait))


def _plane(source: Type, index: int) -> Step:
    if source.kind is not Kind.REG:
        raise Mistake(f"{source} has no `.reg`")
    if not 0 <= index < source.trait.value:
        raise Mistake(f"{source} has no `.reg[{index}]`", "a RegTraitNumTwo register has `.reg[0]` and `.reg[1]`")
    if source.trait is RegTrait.RegTraitNumOne:
        return Step(source, source)
    return Step(source, variant_of("plane", T=source.dtype, index=index).result_types[0], index)


_HANDLERS: dict[type, Callable[[Expressions, Any], Any]] = {
    ast.Name: Expressions._name,
    ast.Constant: Expressions._constant,
    ast.JoinedStr: Expressions._interpolated,
    ast.TemplateStr: Expressions._interpolated,
    ast.Tuple: Expressions._tuple,
    ast.Slice: Expressions._slice,
    ast.Attribute: Expressions._attribute,
    ast.Subscript: Expressions._subscript,
    ast.BinOp: Expressions._binary,
    ast.UnaryOp: Expressions._unary,
    ast.IfExp: Expressions._choice,
    ast.BoolOp: Expressions._logic,
    ast.Compare: Expressions._comparison,
}
