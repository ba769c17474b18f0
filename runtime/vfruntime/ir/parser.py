"""Reads the text that `printer` writes. Nothing in it is evaluated, and the graph is verified."""

from vfruntime.diagnostics import NO_SPAN, CompileError, Diagnostic, Span
from vfruntime.enums import Settings
from vfruntime.ir.graph import MAX_NESTING, MAX_OPS, For, Graph, If, Node, Op, Parameter, Region, Value
from vfruntime.ir.printer import FORMAT_NAME, FORMAT_VERSION
from vfruntime.ir.tokens import Line, lines
from vfruntime.ir.verify import TOO_DEEP, TOO_MANY_OPS, verify
from vfruntime.isa import TABLE
from vfruntime.isa.spec import Illegal
from vfruntime.types import Type

MAX_TEXT_BYTES = 8 << 20
_MAX_CALLERS = 64


def parse(text: str, file: str = "<ir>") -> Graph:
    """Raises CompileError, at a line and column of the text."""
    if len(text) > MAX_TEXT_BYTES or len(text.encode(errors="replace")) > MAX_TEXT_BYTES:
        raise CompileError(Diagnostic(f"IR text may be at most {MAX_TEXT_BYTES >> 20} MiB", Span(file, 1, 1, 1, "")))
    parser = _Parser(text.removeprefix("\ufeff"), file)
    graph = parser.graph()
    verify(graph, lambda place: parser.places[place].span())
    return graph


class _Parser:
    def __init__(self, text: str, file: str) -> None:
        self.lines = lines(text, file)
        self.line = next(self.lines)
        self.values: dict[str, Value] = {}
        self.places: dict[Graph | Node, Line] = {}
        self.source = NO_SPAN
        self.ops = 0

    def next_line(self) -> None:
        """Moves to the next statement, noting the quoted source lines on the way."""
        self.line.end()
        self.line = next(self.lines)
        while self.line.token == "@":
            self.source = self.quoted_source()
            self.line = next(self.lines)

    def quoted_source(self) -> Span:
        spans = [self.source_line(self.source.file)]
        while self.line.accept("from"):
            if len(spans) > _MAX_CALLERS:
                self.line.fail(f"a line may have at most {_MAX_CALLERS} callers")
            spans.append(self.columns(self.source_line(spans[0].file)))
        self.line.end()
        source = spans.pop()
        while spans:
            source = spans.pop()._replace(caller=source)
        return source

    def source_line(self, file: str) -> Span:
        self.line.expect("@")
        number, text = self.line.integer(), self.line.string()
        return Span(self.line.string() if self.line.accept("in") else file, number, 0, 0, text)

    def columns(self, source: Span) -> Span:
        self.line.expect("@")
        column = self.line.integer()
        self.line.expect(":")
        return source._replace(column=column, end=self.line.integer())

    def span(self) -> Span:
        return self.columns(self.source) if self.line.token == "@" else NO_SPAN

    def version(self) -> None:
        line = self.line
        if not line.text.lstrip().startswith(FORMAT_NAME):
            line.fail(f"IR text starts with `{FORMAT_NAME} {FORMAT_VERSION}`")
        line.expect(*FORMAT_NAME.partition("-"))
        if (version := line.integer()) != FORMAT_VERSION:
            line.fail(f"this is format {version}, but only format {FORMAT_VERSION} can be read", line.position - 1)
        self.next_line()

    def graph(self) -> Graph:
        self.version()
        settings = Settings()
        if self.line.token == Settings.__name__:
            settings = self.line.attribute()
            self.next_line()
        header = self.line
        header.expect("kernel")
        name, parameters, span = header.name(), header.enclosed("(", self.parameter, ")"), self.span()
        graph = Graph(name, parameters, self.region([], 0), settings, span)
        self.next_line()
        if self.line.token:
            self.line.expected("the end of the text")
        self.places[graph] = header
        return graph

    def parameter(self) -> Parameter:
        line = self.line
        if line.token.startswith("%"):
            value = self.definition()
            return Parameter(value.name, (value,))
        name = self.label()
        if line.token.startswith("%"):
            return Parameter(name, (self.definition(),))
        struct, fields = line.name(), line.enclosed("(", lambda: (self.label(), self.definition()), ")")
        return Parameter(name, tuple(value for _, value in fields), struct, tuple(field for field, _ in fields))

    def label(self) -> str:
        name = self.line.name()
        self.line.expect("=")
        return name

    def new_name(self) -> tuple[str, str]:
        """The token, and the source variable that it names."""
        line, token = self.line, self.line.token
        if not token.startswith("%") or token == "%":
            line.expected("a value such as `%x`")
        if token in self.values:
            line.fail(f"`{token}` is defined twice")
        if token[1] == '"':
            return token, line.unquoted(token[1 : token.rindex('"') + 1])
        line.take()
        return token, "" if token[1].isdigit() else token[1:].partition("'")[0]

    def define(self, token: str, name: str, type_: Type) -> Value:
        self.values[token] = Value(type_, name)
        return self.values[token]

    def definition(self) -> Value:
        token, name = self.new_name()
        self.line.expect(":")
        return self.define(token, name, self.line.type())

    def use(self) -> Value:
        return self.line.look_up(self.values, "a value that is already defined")

    def region(self, args: list[Value], depth: int) -> Region:
        """From its opening brace to its closing one."""
        if depth > MAX_NESTING:
            self.line.fail(TOO_DEEP)
        self.line.expect("{")
        self.next_line()
        region = Region(args)
        while self.line.token not in ("yield", "}", ""):
            line = self.line
            region.nodes.append(self.node(depth))
            self.places[region.nodes[-1]] = line
            self.next_line()
        if self.line.accept("yield"):
            region.yields = self.line.listed(self.use)
            self.next_line()
        self.line.expect("}")
        return region

    def node(self, depth: int) -> Node:
        line, results = self.line, []
        if line.token.startswith("%"):
            results = line.listed(self.definition)
            line.expect("=")
        if line.accept("for"):
            return self.loop(results, depth + 1)
        return self.branch(results, depth + 1) if line.accept("if") else self.op(results)

    def op(self, results: list[Value]) -> Op:
        line, position = self.line, self.line.position
        self.ops += 1
        if self.ops > MAX_OPS:
            line.fail(TOO_MANY_OPS)
        entry = line.look_up(TABLE, "an op")
        names = dict.fromkeys(template.name for template in entry.attributes)
        attrs = line.assignments("[", names, "]", typed=False) if line.token == "[" else {}
        try:
            variant = entry.variant(**attrs)
        except Illegal as illegal:
            line.fail(illegal.message, position, illegal.hint)
        return Op(variant, line.enclosed("(", self.use, ")"), results, self.span())

    def carried(self) -> tuple[Value, Value]:
        token, name = self.new_name()
        self.line.expect("=")
        initial = self.use()
        return self.define(token, name, initial.type), initial

    def loop(self, results: list[Value], depth: int) -> For:
        line, index = self.line, self.definition()
        line.expect("in", "range")
        bounds = line.enclosed("(", self.use, ")")
        if len(bounds) != 3:
            line.fail("`range` takes a start, a stop and a step", line.position - 1)
        carried = line.listed(self.carried) if line.accept("with") else []
        span = self.span()
        body = self.region([index, *(value for value, _ in carried)], depth)
        return For(bounds, [initial for _, initial in carried], body, results, span)

    def branch(self, results: list[Value], depth: int) -> If:
        condition, span = self.use(), self.span()
        then = self.region([], depth)
        return If(condition, then, self.region([], depth) if self.line.accept("else") else Region(), results, span)
