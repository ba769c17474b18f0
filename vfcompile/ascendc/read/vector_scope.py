"""`__VEC_SCOPE__` blocks as kernels. The variables that a block takes from around it become parameters."""

import re
from dataclasses import replace

from tree_sitter import Node

from . import constants, expressions, functions, names, statements, syntax, variables
from .functions import Parameter, Signature
from .index import Declaration, declared
from .model import AUTO, Entity, Name, Record, Type, is_register
from .scope import Reader, Scope
from .syntax import Untranslatable, blame, children, field


def translate(block: Node, function: Declaration, reader: Reader) -> str:
    """Define the block's kernel in the module, and return its name."""
    with blame(block), reader.function(function.name) as frame:
        syntax.require_parsed(block)
        syntax.require_parsed(field(function.node, "declarator"))
        signature = Signature()
        outer = replace(reader.scope_at(function.node), frame=frame)
        captures = _Captures(outer)
        scope = functions.generic_scope(function, {}, signature, outer)
        scope = captures.with_members(scope)
        for node in [*syntax.parameters(function.node), *_statements_before(block, function.node)]:
            scope = captures.after(node, scope)
        body = statements.block(field(block, "consequence"), scope, statements.Flow(jump=""))
        # Working out an `auto` can touch variables that the block itself does not use.
        words = set(re.findall(r"\w+", re.sub("#.*", "", "\n".join(captures.lines + body))))
        groups = [group for _, group in sorted(captures.parameters, key=lambda entry: entry[0])]
        signature.parameters = [[one for one in group if one.value.text in words] for group in groups]
        head = functions.kernel_head([*syntax.leading_comments(function.node), *syntax.leading_comments(block)])
        functions.define(function.name, head, signature, captures.lines + body, set(), scope)
        return signature.name


def _statements_before(block: Node, function: Node) -> list[Node]:
    """Whatever may declare a name that is in scope at `block`, in order."""
    found: list[Node] = []
    for ancestor in syntax.ancestors(block):
        if ancestor == function:
            break
        found[:0] = [node for node in children(ancestor) if node.end_byte <= block.start_byte]
    return found


class _Captures:
    """Turns each outer variable, when the block first uses it, into a parameter or an opening line."""

    def __init__(self, outer: Scope) -> None:
        self.parameters: list[tuple[tuple[bool, int], list[Parameter]]] = []
        self.lines: list[str] = []
        self._outer = outer

    def with_members(self, scope: Scope) -> Scope:
        """A scope that takes the members of the classes around, and of their bases."""

        def find(name: Name) -> Entity | None:
            try:
                return scope.find(name)
            except constants.OutsideVariable as member:
                return self._take(member.declaration, replace(member.home, frame=scope.frame))

        return replace(scope.child(), finders=[find], is_class=True)

    def after(self, node: Node, scope: Scope) -> Scope:
        """The scope that follows a statement or a parameter of the enclosing function."""
        is_variable = node.type in ("declaration", "parameter_declaration", "optional_parameter_declaration")
        if not is_variable and node.type not in statements.DECLARES_NAMES:
            return scope
        inner = scope.child()
        if is_variable:
            self._offer(node, inner)
        else:
            names.declare_in_block(node, inner)
        return inner

    def _offer(self, node: Node, scope: Scope) -> None:
        one = syntax.declarator(node)
        found = [Declaration(one.identifier, node, one)] if "parameter" in node.type else declared(node)
        offered = {declaration.name: declaration for declaration in found if declaration.node == node}
        scope.finders.append(lambda name: self._take(offered[name.text], scope) if name.text in offered else None)

    def _take(self, declaration: Declaration, scope: Scope) -> Entity:
        def capture() -> Entity:
            # Its name must outlive the block that first uses it, and clash with no local before or after.
            before = set(self._outer.function.locals)
            private = replace(scope.child(), live=set(before))
            self._capture(declaration, private)
            self._outer.live |= private.live - before
            return private.names[declaration.name]

        with blame(declaration.node):
            return scope.reader.once((self, declaration.node.id, declaration.name), capture)

    def _capture(self, declaration: Declaration, scope: Scope) -> None:
        node = declaration.node
        functions.require_local_memory(node, scope.reader)
        type_ = _type(declaration, scope)
        is_local = node.type == "declaration"
        if is_local and (is_register(type_) or _is_compile_time(declaration)):
            lines = variables.declare(declaration, scope)
            self.lines += lines
        elif is_register(type_):
            raise Untranslatable(f"the register `{declaration.name}` comes from outside the vector function")
        else:
            # A tiling struct has dozens of fields, of which a block needs a few.
            split = isinstance(type_, Record) and declaration.declarator.pointers > 0
            split = split or functions.has_changed_field(declaration.name, type_, node)
            rank = node.type != "field_declaration", (declaration.declarator.name or node).start_byte
            self.parameters.append((rank, functions.parameter(declaration.name, type_, scope, split=split)))


def _type(declaration: Declaration, scope: Scope) -> Type:
    type_, value = names.declared_type(declaration.node, declaration.declarator, scope), declaration.declarator.value
    if type_ != AUTO or value is None:
        return type_
    return expressions.cast_type(value, scope) or expressions.evaluate(value, scope).type


def _is_compile_time(declaration: Declaration) -> bool:
    if syntax.has_keyword(declaration.node, "constexpr"):
        return True
    value = declaration.declarator.value
    if value is None or declaration.declarator.pointers or not constants.is_constant(declaration.node):
        return False
    return all(node.type not in ("identifier", "this") for node in syntax.walk(value))
