"""The nodes of a graph as C++ statements."""

from collections.abc import Sequence

from vfruntime.enums import MaskPattern
from vfruntime.ir.graph import For, If, Node, Op, Region, Value
from vfruntime.isa.spec import Access, Effect
from vfruntime.types import Kind

from . import integers, printing, scalars
from .calls import Calls, deduces_type
from .expressions import REG, Expr, element, plane, typed, view
from .helpers import Helpers
from .loops import Loop
from .plan import is_expression
from .remarks import Remarks
from .text import INDENT, comment, string
from .variables import Operand, Variable, Variables


class Statements:
    """`notes` has comments of ours, to go before some nodes."""

    def __init__(self, variables: Variables, notes: dict[Node, str]) -> None:
        self.variables, self.plan, self.notes = variables, variables.plan, notes
        self.helpers, self.calls = Helpers(), Calls(variables.names)
        self._comments: list[str] = []
        self._remarks = Remarks()
        self._printed: list[tuple[str, list[str]]] = []

    def region(self, region: Region, targets: Sequence[Variable] = ()) -> None:
        """Write the nodes, and then leave what the region yields in `targets`."""
        for node in region.nodes:
            self._comments += [self.notes[node]] if node in self.notes else []
            if node.results and node.results[0] in self.plan.inlined:
                self.variables.operands[node.results[0]] = self._expression(node)
            elif isinstance(node, Op) and node.variant.effects & Effect.PRINT:
                self._printed.append(printing.piece(node, self._exprs(node.operands), self.helpers))
            elif not node.results or node.results[0] not in self.variables.operands:  # or a call wrote through it
                self._print()
                self._comment(node)
                self._statement(node)
        self._print()
        self.variables.copy(targets, region.yields)

    def _exprs(self, values: Sequence[Value]) -> list[Expr]:
        return [self.variables.operands[value].expr for value in values]

    def _print(self) -> None:
        if self._printed:
            name = self.variables.names.claim("format")  # the device reads it from the Unified Buffer
            arguments = [argument for _, listed in self._printed for argument in listed]
            self.variables.line(f"__ubuf__ const char* {name} = {string(''.join(text for text, _ in self._printed))};")
            self.variables.line(f"printf({', '.join([name, *arguments])});")
            self._printed.clear()

    def _comment(self, node: Node) -> None:
        """A source line's comments go before the first statement that comes from that line."""
        is_hoisted = isinstance(node, Op) and _stem(node) and not node.results[0].name
        self._comments[:0] = [] if is_hoisted else self._remarks.before(node.span)
        for words in self._comments:
            self.variables.line(comment(words))
        self._comments.clear()

    def _expression(self, node: Node) -> Operand:
        values = [*node.operands, *(side.yields[0] for side in node.regions)]
        for inner in (inner for side in node.regions for inner in side.nodes):
            self.variables.operands[inner.results[0]] = self._expression(inner)
        exprs = self._exprs(values)
        if isinstance(node, Op):
            expr = scalars.expression(node, exprs, self.helpers)
        else:
            expr = integers.choice(exprs[0], exprs[1], exprs[2], node.results[0].type.element)
        return Operand(expr, frozenset().union(*(self.variables.operands[value].reads for value in values)))

    def _statement(self, node: Node) -> None:
        variables, place = self.variables, self.plan.place[node]
        if isinstance(node, For):
            self._loop(node)
        elif isinstance(node, If) and node not in self.plan.choices:
            self._branch(node)
        elif isinstance(node, If) or is_expression(node):
            expr = self._expression(node).expr
            variable = variables.choose(node.results[0], lambda one: variables.is_free(one, place))
            variables.assign(variable, expr.text)
            variables.bind(node.results[0], variable, expr.bounds)
        elif node.instruction.name == "undefined":
            variable = variables.choose(node.results[0], lambda _: False)
            variables.declare(variable)
            variables.bind(node.results[0], variable)
        elif node.instruction.key == "store":
            pointer, value = self._exprs(node.operands)
            variables.line(f"{element(pointer).text} = {value.text};")
        elif node.instruction.key == "plane.set":
            pair = self._destination(node, node.results[0], node.operands[0], []).expr
            (source,) = self._exprs(node.operands[1:])
            variables.line(f"{REG}Move({plane(pair, node.attrs['index'], source.type).text}, {source.text});")
        else:
            self._call(node)

    def _call(self, op: Op) -> None:
        variant, given = op.variant, dict(zip(op.variant.operands, op.operands, strict=True))
        texts = {}
        for param, expr in zip(given, self._exprs(op.operands), strict=True):
            exact = param.kind is Kind.SCALAR and deduces_type(param, variant)
            texts[param.name] = (typed(expr, given[param].type.element) if exact else expr).text
        returned = None
        written: list[Variable] = []
        for param, result in zip(variant.results, op.results, strict=True):
            written.append(self._destination(op, result, given.get(param), written))
            if param.access is Access.RETURN:
                returned = written[-1]
            else:
                self.variables.declare(written[-1])
                texts[param.name] = view(written[-1].expr, result.type).text
        call = self.calls.call(variant, texts)
        if returned is None:
            self.variables.line(f"{call};")
        else:
            self.variables.assign(returned, call)

    def _destination(self, op: Op, result: Value, old: Value | None, taken: list[Variable]) -> Variable:
        """The variable for a result. If the op updates `old`, that is copied there first."""
        variables, place = self.variables, self.plan.place[op]
        value = self.plan.written_through.get(result, result)
        first = "" if old is None else view(variables.operands[old].expr, value.type).text

        def suits(variable: Variable) -> bool:
            if variable in taken or not variables.is_free(variable, place):
                return False
            # Some ops work in steps, so a source is overwritten only as its own type, and where the kernel says so.
            readers = [one for one in op.operands if variable in variables.operands[one].reads]
            if old is not None:
                return not readers or variable.name == first
            return not readers or (bool(value.name) and all(one.type == result.type for one in readers))

        variable = variables.choose(value, suits, old, _stem(op))
        if old is not None and not variables.is_blank(old):
            variables.assign(variable, first)
        variables.bind(value, variable)
        return variable

    def _targets(self, values: Sequence[Value], before: Sequence[Value | None], place: int) -> list[Variable]:
        """A different variable for each value, all free after `place`."""
        chosen: dict[Variable, None] = {}

        def suits(variable: Variable) -> bool:
            return variable not in chosen and self.variables.is_free(variable, place)

        for value, old in zip(values, before, strict=True):
            chosen[self.variables.choose(value, suits, old)] = None
        return list(chosen)

    def _bind(self, values: Sequence[Value], targets: Sequence[Variable]) -> None:
        for value, target in zip(values, targets, strict=True):
            self.variables.bind(value, target)

    def _loop(self, node: For) -> None:
        targets = self._targets(node.carried, node.initial, self.plan.place[node])
        loop = Loop(node, self.variables, targets)
        self.variables.copy(targets, node.initial)
        with loop.body():
            self._bind(node.carried, targets)
            self.region(node.body, targets)
        self._bind(node.results, targets)

    def _branch(self, node: If) -> None:
        variables, (then, otherwise) = self.variables, node.regions
        targets = self._targets(node.results, [None] * len(node.results), self.plan.place[otherwise])
        for target in targets:
            variables.declare(target)
        variables.skipped.append(node)
        with variables.block(lambda: f"if ({variables.operands[node.condition].expr.text})"):
            self.region(then, targets)
        variables.skipped.pop()
        length = len(variables.lines)
        with variables.block(lambda: "else"):
            self.region(otherwise, targets)
        variables.lines[length - 1 :] = _with_else(variables.lines[length - 1], variables.lines[length + 1 : -1])
        self._bind(node.results, targets)


def _with_else(brace: str, lines: list[str]) -> list[str]:
    """The end of an `if` from its closing brace on, given the lines of its other side."""
    depth = len(brace) - 1 + len(INDENT)
    statements = [line[depth:] for line in lines if line[depth] not in " }"]
    if len(statements) == 1 and statements[0].startswith("if ("):
        return [f"{brace} else {statements[0]}", *(line.removeprefix(INDENT) for line in lines[1:])]
    return [f"{brace} else {{", *lines, brace] if lines else [brace]


def _stem(op: Op) -> str:
    """A name for the mask that the compiler supplies where a kernel gives none."""
    is_full = op.instruction.key == "CreateMask" and op.attrs["pattern"] is MaskPattern.ALL
    return f"all_b{8 * op.variant.results[0].lanes_type(op.attrs).mask_step}" if is_full else ""
