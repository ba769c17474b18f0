"""A plan's control flow in LLVM IR, and when each value is made."""

from collections.abc import Iterable, Sequence

from vfruntime.lanes import F32
from vfruntime.native import cross_lane, frame, streams, support
from vfruntime.native.assembly import RARELY, Code, Val, i64
from vfruntime.native.memory import FRAME, STOP, Access, array_word, check
from vfruntime.native.plan import (
    EFFECTS,
    WRITES_MEMORY,
    Block,
    Branch,
    Heat,
    Join,
    Loop,
    Node,
    Plan,
    chain_length,
    walk,
)
from vfruntime.native.strips import roll_long_chains
from vfruntime.native.targets import Target
from vfruntime.native.vectors import Vectors

ENTRY_POINT = "vf_kernel"
_MOST_PENDING = 96  # values left unmade at once, which bounds the length of a strip
_DEEPEST_PENDING = 100  # with the lazy values between them, which bounds recursion


def module_text(plan: Plan, target: Target) -> str:
    return _Writer(plan, target).text()


class _Writer:
    def __init__(self, plan: Plan, target: Target) -> None:
        self.plan = plan
        self.code = Code(target)
        self.loop_exit = ""  # the label to which a failed assumption goes
        inputs = dict.fromkeys(("base", "size", "parameter", "core"), self._input)
        self.vectors = Vectors(self.code, {**cross_lane.MAKERS, **inputs})

    def text(self) -> str:
        code = self.code
        self._block(self.plan.body)
        return "\n".join(
            [
                *support.DECLARATIONS.values(),
                *(f"{name} = {definition}" for definition, name in code.globals.items()),
                f'define i32 @{ENTRY_POINT}(ptr noalias %frame) nounwind "probe-stack"="inline-asm" {{',
                "entry:",
                *code.allocas,
                *code.lines,
                f"ret i32 {frame.FINISHED}\n{STOP}:\nret i32 {frame.STOPPED}\n}}",
            ]
        )

    def _word(self, index: int) -> Val:
        return self.code.at(FRAME, index, "i64")

    def _input(self, vectors: Vectors, node: Node) -> None:
        code = self.code
        if node.prim == "core":
            vectors.define(node, [code.load(self._word(frame.CORE), "i64")])
        elif node.prim == "parameter":
            word = self._word(frame.INPUTS + 2 * self.plan.arrays + node.attr)
            vectors.define(node, [code.load(word, "float" if node.elem == F32 else f"i{node.elem.bits}")])
        else:
            buffer = code.call("llvm.umin", code.resize(vectors.scalar(node.args[0]), "i64"), i64(self.plan.arrays - 1))
            vectors.define(node, [array_word(code, buffer, node.prim)])

    def _block(self, block: Block) -> None:
        pending: list[Node] = []
        depths: dict[Node, int] = {}
        for statement in block:
            if not pending:
                depths.clear()
            if isinstance(statement, Branch) and statement.heat is Heat.RARE:
                self._branch(statement)
            elif not isinstance(statement, Node):
                self._catch_up(pending, statement.position)
                self._loop(statement) if isinstance(statement, Loop) else self._branch(statement)
                self.vectors.release(statement.end)
            elif statement.prim in WRITES_MEMORY:
                self._catch_up(pending, statement.position, also=statement.args)
                self._effect(statement)
                self.vectors.release(statement.position)
            else:
                if statement.prim in EFFECTS:
                    self._effect(statement)
                if statement.prim == "load" or (statement.hot and not statement.lazy):
                    pending.append(statement)
                depths[statement] = chain_length(statement, depths)
                if len(pending) > _MOST_PENDING or (statement.hot and depths[statement] > _DEEPEST_PENDING):
                    self._catch_up(pending, statement.position)
                    self.vectors.release(statement.position)
                    self._end_basic_block()

    def _end_basic_block(self) -> None:
        """LLVM's time grows faster than a block does, and it would merge two that a plain jump joins."""
        self.code.leave_unless(self.code.binary("icmp ne", FRAME, Val("null", "ptr")), STOP)

    def _catch_up(self, pending: list[Node], position: int, also: Iterable[Node] = ()) -> None:
        """Make the values that are needed beyond this position, so that none still depends on an array."""
        lasting = [node for node in pending if node.until > position]
        pending.clear()
        roll_long_chains(self.vectors, [*lasting, *also])
        for node in lasting:
            if node.prim == "load":
                self.vectors.pin(node)
            elif not self.vectors.is_made(node):
                self.vectors.all(node)

    def _effect(self, node: Node) -> None:
        code, vectors = self.code, self.vectors
        if node.prim in ("require", "expect"):
            roll_long_chains(vectors, node.args[:1])
            check(vectors, node)
        elif node.prim == "assume":
            roll_long_chains(vectors, node.args)
            code.leave_unless(vectors.scalar(node.args[0]), self.loop_exit)
        elif node.prim in ("read", "write"):
            register = code.at(code.cast("inttoptr", vectors.scalar(node.args[0]), "ptr"), int(node.attr), "i64")
            if node.prim == "write":
                code.store(vectors.scalar(node.args[1]), register)
            else:
                vectors.define(node, [code.load(register, "i64")])
        elif node.prim == "append":
            streams.append(vectors, node)
        else:
            if node.prim == "gather":
                roll_long_chains(vectors, node.args)
            getattr(Access(vectors, node), node.prim)()

    def _values(self, nodes: Sequence[Node]) -> list[Val]:
        """Every piece of each node, in the form in which it crosses a join."""
        roll_long_chains(self.vectors, nodes)
        return [self.vectors.to_stored(node, piece) for node in nodes for piece in self.vectors.all(node)]

    def _define_joined(self, joins: Sequence[Join], values: Iterable[Val]) -> None:
        remaining = iter(values)
        for node, _, _ in joins:
            pieces = len(self.vectors.ranges(node)) if node.count else 1
            self.vectors.define(node, [self.vectors.from_stored(node, next(remaining)) for _ in range(pieces)])

    def _branch(self, branch: Branch) -> None:
        code, outside = self.code, self.vectors.heat
        labels, after = (code.fresh("then"), code.fresh("else")), code.fresh("after")
        code.branch(self.vectors.scalar(branch.condition), *labels, RARELY if branch.heat is Heat.RARE else "")
        incoming = []
        for side, self.vectors.heat in enumerate(branch.heats(outside)):
            code.start(labels[side])
            with self.vectors.scope():
                self._block(branch.arms[side])
                values = self._values([join[1 + side] for join in branch.joins])
                end = code.jump(after)
            incoming.append([(value, end) for value in values])
        self.vectors.heat = outside
        code.start(after)
        self._define_joined(branch.joins, [code.phi(*pair) for pair in zip(*incoming, strict=True)])

    def _loop(self, loop: Loop) -> None:
        code, vectors = self.code, self.vectors
        trips, work = vectors.scalar(loop.trips), 1 + sum(1 for _ in walk(loop.body))
        initial = [vectors.scalar(loop.first), *self._values([join.first for join in loop.joins])]
        head, body, after = code.fresh("loop"), code.fresh("body"), code.fresh("after")
        before = code.jump(head)
        code.start(head)
        place = len(code.lines)
        counter, *carried = phis = [value.named(code.fresh()) for value in initial]
        vectors.define(loop.counter, [counter])
        self._define_joined(loop.joins, carried)
        code.branch(code.binary("icmp ne", counter, trips), body, after)
        code.start(body)
        outside, self.loop_exit = vectors.heat, after
        vectors.heat = min(outside, loop.heat)
        with vectors.scope():
            if loop.index is not None:
                code.store(vectors.scalar(loop.index), self._word(frame.INDICES + loop.level))
            if not loop.is_brief:
                self._look_for_interrupt(loop, counter, work)
            self._block(loop.body)
            following = [code.binary("add", counter, 1), *self._values([join.second for join in loop.joins])]
            latch = code.jump(head)
        code.lines[place:place] = [
            f"{phi.name} = phi {phi.type} [{first.name}, %{before}], [{second.name}, %{latch}]"
            for phi, first, second in zip(phis, initial, following, strict=True)
        ]
        vectors.heat = outside
        code.start(after)
        if loop.level and loop.index is not None:
            self._charge(code.binary("mul", trips, work))

    def _look_for_interrupt(self, loop: Loop, counter: Val, work: int) -> None:
        """An innermost loop pays for one test of its counter, and is charged to the budget when it ends."""
        code = self.code
        if any(isinstance(statement, Loop) for statement in walk(loop.body)):
            early = code.binary("icmp sge", self._charge(i64(work)), 0)
        else:
            stride = 1 << max(frame.FULL_BUDGET // work, 2).bit_length() - 1
            early = code.binary("icmp ne", code.binary("and", code.binary("add", counter, 1), stride - 1), 0)
        with code.unless(early):
            code.leave_unless(code.call("vf_keep_going", FRAME, returns=Val("", "i1")), STOP)

    def _charge(self, work: Val) -> Val:
        budget = self._word(frame.BUDGET)
        left = self.code.binary("sub", self.code.load(budget, "i64"), work)
        self.code.store(left, budget)
        return left
