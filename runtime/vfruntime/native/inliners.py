"""Puts an op's program into a plan, either with all its checks or on the assumption that they pass."""

from collections.abc import Sequence

from vfruntime import lanes as L
from vfruntime.diagnostics import Span
from vfruntime.lanes import BLOCK_BYTES, BOOL, I32, I64, SCALAR, U8, U64, Fault, Lanes, Pointer, Program
from vfruntime.native.algebra import is_const
from vfruntime.native.builder import Builder
from vfruntime.native.plan import APPEND_SLACK, NO_SITE, Node, Reach, Site
from vfruntime.native.targets import Target

_CORE = Lanes("core", (), I64, SCALAR)


class Inliner:
    """For one stretch of straight-line code, within which it passes on what the core's registers hold."""

    def __init__(self, builder: Builder, sites: dict[Site, int], loops: int) -> None:
        self.builder, self.add = builder, builder.add
        self.overruns: list[Lanes] = []  # for each load of the last program, whether it ran outside its array
        self._sites, self._loops = sites, loops
        self._registers: dict[L.Core, Node] = {}
        self._checks: list[Node] = []  # held back, because the next load may take some over

    def inline(self, program: Program, inputs: Sequence[Node], span: Span) -> list[Node]:
        done: dict[Lanes, Node] = dict(zip(program.inputs, inputs, strict=True))
        self.overruns = []
        for effect in program.effects:
            if effect.prim == "consume":
                continue
            args = tuple(self.add(arg, done) for arg in effect.args)
            if effect.prim in ("require", "expect"):
                if not is_const(args[0], 1):
                    self._checks.append(self._check(effect.prim, effect.attr, args, span))
            elif effect.prim in ("read", "write"):
                done[effect] = self.core(effect, *args)
            else:
                operands = [self.add(operand) for operand in _prepared(effect.prim, args[2:])]
                node = self._access(effect, Pointer(*args[:2]), operands, span)
                done[effect] = self.add(L.select(args[3], node, 0)) if effect.prim == "gather" else node
        self._release_checks()
        return [self.add(output, done) for output in program.outputs]

    def require(self, holds: Lanes, fault: Fault, span: Span, at: Pointer | None = None) -> None:
        buffer, offset = at or (L.const(L.NO_BUFFER, L.U32), L.const(0, I64))
        if not is_const(self.add(holds), 1):
            self.builder.append(self._check("require", fault, (holds, buffer, offset, L.const(0, I64)), span))

    def core(self, effect: Lanes, *value: Node) -> Node:
        if value or effect.attr not in self._registers:
            node = self._append(effect, (_CORE, *value), effect.attr)
            self._registers[effect.attr] = value[0] if value else node
        return self._registers[effect.attr]

    def _append(self, effect: Lanes, args: Sequence[Lanes], attr: object) -> Node:
        self._release_checks()
        done: dict[Lanes, Node] = {}
        node = self.builder.unique(effect.prim, tuple(self.add(x, done) for x in args), effect.elem, effect.count, attr)
        self.builder.append(node)
        return node

    def _release_checks(self) -> None:
        while self._checks:
            self.builder.append(self._checks.pop(0))

    def _site(self, fault: Fault, span: Span, *, stops: bool = True) -> int:
        return self._sites.setdefault(Site(fault, span, self._loops, stops), len(self._sites))

    def _check(self, prim: str, fault: Fault, args: Sequence[Lanes], span: Span) -> Node:
        site = self._site(fault, span, stops=prim == "require")
        return self.builder.unique(prim, tuple(map(self.add, args)), BOOL, SCALAR, site)

    def _access(self, effect: Lanes, at: Pointer, operands: Sequence[Lanes], span: Span) -> Node:
        if (length := _exact_length(effect, operands, self.builder.target)) is not None:
            room = L.select(at.offset < 0, 0, L.maximum(at.array_size - at.offset, 0))
            lane = operands[0].elem.size
            self._release_checks()
            self.require(_has_room(at, length) | length.eq(0), L.WRITE_OUTSIDE, span, at.plus(room & -lane))
            return self._append(effect, (*at, *operands, _address(at), L.const(1, BOOL)), _reach(effect))
        fits = self.add(_fits(effect, at, operands))
        if effect.prim == "load":
            self.overruns.append(~fits)
            reach = self._take_over_checks(at)
        else:
            site = self._site(L.READ_OUTSIDE if effect.prim == "gather" else L.WRITE_OUTSIDE, span)
            reach = _reach(effect, site)
        return self._append(effect, (*at, *operands, _address(at), fits), reach)

    def _take_over_checks(self, at: Pointer) -> Reach:
        """The checks of where a load starts cannot fail if it fits, so only its rare path makes them."""

        def taken(prim: str, holds: Lanes) -> int:
            last, args = self._checks[-1:], tuple(map(self.add, (holds, *at, L.const(0, I64))))
            return self._checks.pop().attr if last and (last[0].prim, last[0].args) == (prim, args) else NO_SITE

        past_end = taken("expect", at.offset < at.array_size)
        return Reach(taken("require", at.offset >= 0), past_end)


class AssumingInliner(Inliner):
    """Takes every check to pass, every access to fit, and every mask made from a count to be full."""

    def __init__(self, builder: Builder, sites: dict[Site, int], loops: int) -> None:
        super().__init__(builder, sites, loops)
        self._assumed: set[Node] = set()

    def assume(self, holds: Lanes) -> None:
        condition = self.add(holds)
        if condition not in self._assumed and not is_const(condition, 1):
            self._assumed.add(condition)
            self.builder.append(self.builder.unique("assume", (condition,), BOOL, SCALAR))

    def inline(self, program: Program, inputs: Sequence[Node], span: Span) -> list[Node]:
        given: dict[Lanes, Node] = dict(zip(program.inputs, inputs, strict=True))
        full: dict[Lanes, int] = {}
        for step in () if program.effects else program.steps:
            if step.prim == "prefix" and step.args[0] in given and given[step.args[0]].prim != "const":
                self.assume(given[step.args[0]] >= step.count)
                given[step], full[step.args[0]] = self.add(L.const(1, BOOL, step.count)), step.count
            elif step.prim == "min" and step.args[0] in full and is_const(step.args[1], full[step.args[0]]):
                given[step] = self.add(step.args[1])
        if len(given) > len(inputs):
            return [self.add(output, given) for output in program.outputs]
        return super().inline(program, inputs, span)

    def _release_checks(self) -> None:
        while self._checks:
            self.assume(self._checks.pop(0).args[0])

    def _access(self, effect: Lanes, at: Pointer, operands: Sequence[Lanes], span: Span) -> Node:
        if effect.prim == "load":
            self._take_over_checks(at)
        length = _exact_length(effect, operands, self.builder.target)
        self.assume(_fits(effect, at, operands) if length is None else _has_room(at, length))
        true = L.const(1, BOOL)
        if effect.prim == "load" and operands:
            block = Pointer(at.buffer, at.offset & -BLOCK_BYTES)
            current = self._append(Lanes("load", (), U8, BLOCK_BYTES), (*block, _address(block), true), Reach(NO_SITE))
            self.assume(L.population(current.eq(operands[0])).eq(BLOCK_BYTES))
            operands = ()
        if effect.prim == "append":  # all that lies before it in its block is the stream's own
            self.assume(operands[3].eq(at.offset & -BLOCK_BYTES))
            operands = *operands[:3], at.offset & -BLOCK_BYTES
        return self._append(effect, (*at, *operands, _address(at), true), _reach(effect))


def _reach(effect: Lanes, site: int = NO_SITE) -> Reach:
    """An access that is known to fit needs no site."""
    return Reach(site, alignment=effect.attr or 1)


def _address(at: Pointer) -> Lanes:
    return Lanes("base", (at.buffer,), I64, SCALAR) + at.offset


def _prepared(prim: str, operands: Sequence[Lanes]) -> Sequence[Lanes]:
    """An access's operands after its pointer, changed so that it reaches no further than it must."""
    if prim in ("gather", "scatter"):
        return L.select(operands[-1], operands[0], 0), *operands[1:]
    if prim == "append":
        return operands[0], L.minimum(operands[1], operands[0].size), *operands[2:]
    if prim == "store" and operands[1].prim == "table":
        count = operands[1].count - operands[1].attr[::-1].index(1)
        return [operand[:count] for operand in operands]
    return operands


def _exact_length(effect: Lanes, operands: Sequence[Lanes], target: Target) -> Lanes | None:
    """The bytes in a write of leading lanes, as I64, if the target will touch no others."""
    if effect.prim == "append" and (target.permutes_bytes or is_const(operands[1], effect.attr)):
        return operands[1].to(I64)
    if effect.prim == "store" and operands[1].prim == "prefix" and target.has_avx512:
        return L.population(operands[1]).to(I64) * operands[0].elem.size
    return None


def _has_room(at: Pointer, length: Lanes | int) -> Lanes:
    return at.offset.view(U64) < L.maximum(at.array_size - (length - 1), 0).view(U64)


def _fits(effect: Lanes, at: Pointer, operands: Sequence[Lanes]) -> Lanes:
    """Whether the array holds every byte that the quick form of an access touches."""
    if effect.prim in ("gather", "scatter"):
        lane = effect.elem.size if effect.prim == "gather" else operands[1].elem.size
        reach = (L.largest(operands[0]).to(I64) + 1) * lane
        return _has_room(at, 1) & (reach <= L.minimum(at.array_size - at.offset, I32.highest))
    if effect.prim == "load":
        return _has_room(at, effect.size)
    return _has_room(at, operands[0].size + (APPEND_SLACK if effect.prim == "append" else 0))
