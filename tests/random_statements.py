"""Writes the statements of a random kernel. Ops that only compute are drawn from the instruction table."""

from collections import defaultdict
from contextlib import contextmanager
from functools import cache

from vfruntime import dtypes as D
from vfruntime.enums import MaskPattern, RegTraitNumTwo
from vfruntime.isa import TABLE
from vfruntime.isa.spec import Access, Effect, Role
from vfruntime.types import MASK, Kind, register_type

AUX_BYTES = 8192  # `aux` has the first values of variables in its first half, and takes last values in its second
OPERATORS = {"Add": "+", "Sub": "-", "Mul": "*", "Div": "/", "And": "&", "Or": "|", "Xor": "^", "Adds": "+"}
OPERATORS |= {"Muls": "*", "ShiftLefts": "<<", "ShiftRights": ">>", "And.mask": "&", "Or.mask": "|", "Compare": "=="}
FAVOURITES = {"Cast": 14, "Add": 4, "Mul": 4, "Muls": 4, "Adds": 3, "Select": 3, "Compare": 3, "Compares": 3, "Max": 2}
NOT_IN_PLACE = ("MulsCast", "ExpSub", "Abs.complex")


def spelled(value):
    return "bool_" if value is D.bool_ else repr(value)


@cache
def computations():
    """The variants of each entry, by the type of the first register that they read, or else that they write."""
    found = defaultdict(lambda: defaultdict(list))
    for key, entry in TABLE.items():
        kinds = {param.kind for param in entry.params}
        if not key[0].isupper() or not kinds or kinds - {Kind.REG, Kind.MASK, Kind.SCALAR} or key == "UpdateMask":
            continue
        for variant in entry.variants():
            params = sorted(entry.params, key=lambda param: param.access is not Access.IN)
            first = next((param.type(variant.attrs) for param in params if param.kind is Kind.REG), MASK)
            if variant.effects in (Effect.NONE, Effect.FAULT) or key == "MoveMask":
                found[first][key].append(variant)
    return found


class Statements:
    """`latest` is the type and name of the register written last, which the next op is likely to read."""

    def __init__(self, rng, source_dtype):
        self.rng, self.source_dtype = rng, source_dtype
        self.declarations, self.lines = [], []
        self.variables = defaultdict(list)
        self.indices, self.depth = [], 1
        self.tail = self.widths = None  # a pipeline's mask, and the element sizes that it can store
        self.latest = register_type(source_dtype), None

    def chance(self, probability):
        return self.rng.random() < probability

    def line(self, text):
        self.lines.append("    " * self.depth + text)

    def declare(self, name, value):
        if not any(line.startswith(f"    {name} = ") for line in self.declarations):
            self.declarations.append(f"    {name} = {value}")
        return name

    @contextmanager
    def nested(self, heading):
        self.line(heading)
        self.depth += 1
        yield
        self.depth -= 1

    @contextmanager
    def loop(self, bounds):
        self.indices.append(f"i{len(self.lines)}")
        with self.nested(f"for {self.indices[-1]} in range({bounds}):"):
            yield self.indices[-1]
        self.indices.pop()

    def variable(self, type_, avoid=()):
        names = [name for name in self.variables[type_] if name not in avoid]
        if names and self.chance(0.75):
            return self.rng.choice(names)
        name, at = f"{'m' if type_ == MASK else 'x'}{len(self.declarations)}", f"aux + {32 * self.rng.randrange(100)}"
        if type_ == MASK and self.chance(0.5):
            pattern = self.rng.choice([MaskPattern.ALL] * 5 + list(MaskPattern))
            self.declare(name, f"CreateMask[{spelled(self.latest[0].dtype)}, {pattern!r}]()")
        else:
            self.declare(name, f"{spelled(type_).replace('[bool]', '[bool_]')}()")
            at = at if type_ == MASK else f"({at}).view({spelled(type_.dtype)})"
            self.declarations.append(f"    LoadAlign({name}, {at})")
        self.variables[type_].append(name)
        return name

    def destination(self, type_, avoid=()):
        name = self.variable(type_, avoid)
        if type_ != MASK and (not self.widths or self.storable(type_)):
            self.latest = type_, name
        return name

    def storable(self, type_):
        return type_.dtype.size in self.widths and type_.trait is not RegTraitNumTwo

    def register(self, type_, eagerness=0.85):
        """The latest register if it can be read as this type, most of the time."""
        latest_type, latest = self.latest
        if latest and self.chance(eagerness):
            if latest_type == type_:
                return latest
            if RegTraitNumTwo not in (type_.trait, latest_type.trait):
                return f"{latest}.view({spelled(type_.dtype)})"
        return self.variable(type_)

    def mask(self):
        return self.tail if self.tail and self.chance(0.7) else self.variable(MASK)

    def integer(self):
        """An int32 from 0 to 3."""
        index = self.rng.choice(self.indices or ["k"])
        return self.rng.choice(["1", "(k & 3)", f"(int32({index}) & 3)", f"((int32({index}) * 3 + k) % 4)"])

    def scalar(self, dtype, key):
        if key.startswith("Shift"):
            return self.rng.choice(["0", "1", "3", "7", "16", "33", f"int16({self.integer()})"])
        if dtype in D.FLOATS and self.chance(0.85):
            return self.rng.choice(["0.0", "-0.0", "1.0", "-1.0", "0.5", "3.25", "1000.0", f"{dtype}(scale)"])
        if dtype.is_integer and self.chance(0.85):
            return self.rng.choice(["0", "1", "2", "127", f"{dtype}(k)", f"{dtype}({self.integer()})"])
        return f"aux.view({spelled(dtype)})[{self.rng.randrange(200)}]"

    def choose_variant(self):
        type_ = self.latest[0]
        if self.chance(0.12):
            type_ = self.rng.choice([t for t in computations() if t == MASK or not self.widths or self.storable(t)])
        entries = computations()[MASK if self.chance(0.08) else type_]
        weights = [FAVOURITES.get(key, 0.4 if self.widths and TABLE[key].moves_lanes else 1) for key in entries]
        variants = entries[self.rng.choices(list(entries), weights)[0]]
        if self.widths and self.chance(0.8):
            plain = [v for v in variants if all(t == MASK or self.storable(t) for t in v.result_types)]
            variants = [v for v in plain if "RegLayout.ZERO" in repr(v)] or plain or variants
        return self.rng.choice(variants)

    def compute(self):
        variant = self.choose_variant()
        entry, texts = variant.instruction, {}
        for param in (param for param in entry.params if param.access is Access.IN):
            type_ = param.type(variant.attrs)
            if param.kind is Kind.SCALAR:
                texts[param] = self.scalar(type_.dtype, entry.key)
            else:
                texts[param] = self.mask() if type_ == MASK else self.register(type_, 0.2 if texts else 0.9)
        taken = [text.partition(".")[0] for text in texts.values()] if entry.key in NOT_IN_PLACE else []
        for param, type_ in zip(variant.results, variant.result_types, strict=True):
            texts[param] = self.destination(type_, taken)
            taken.append(texts[param])
        self.line(self.call(variant, texts))

    def call(self, variant, texts):
        """As a statement, a value or an operator."""
        entry, attrs = variant.instruction, variant.attrs
        inputs = [param for param in entry.params if param.access is Access.IN]
        scalars = {param.name: param.type(attrs).dtype for param in inputs}
        written = [scalars[t.scalar] if t.scalar else attrs[t.name] for t in entry.templates if t.written]
        name = entry.name + (f"[{', '.join(map(spelled, written))}]" if written else "")
        defaults = all(t.default in (None, attrs[t.name]) for t in entry.attributes if t.written)
        deduced = defaults and len(written) <= 3 and {t.name for t in entry.attributes} <= {"T", "mode", "trait"}
        deduced = deduced and any(param.kind is Kind.REG for param in inputs)
        name = entry.name if deduced and self.chance(0.7) else name
        returns = variant.results[0].access is Access.RETURN
        makes_pair = attrs.get("trait") is RegTraitNumTwo and not deduced
        reads_destination = len(variant.operands) > len(inputs)
        if not returns and (reads_destination or makes_pair or entry.key.endswith("carry") or self.chance(0.5)):
            return f"{name}({', '.join(texts[param] for param in entry.params)})"
        targets = ", ".join(texts[param] for param in variant.results)
        if entry.key in OPERATORS and defaults and self.chance(0.5):
            return f"{targets} = {texts[inputs[0]]} {OPERATORS[entry.key]} {texts[inputs[1]]}"
        if inputs and inputs[-1].role is not Role.DATA and not entry.name.startswith(("Dup", "Move")):
            inputs = inputs[: len(inputs) - self.chance(0.5)]
        return f"{targets} = {name}({', '.join(texts[param] for param in inputs)})"

    def show_some(self, share):
        """Stores the last values of this share of the variables. The compiler may drop the others."""
        named = [(type_, name) for type_, names in self.variables.items() for name in names if self.chance(share)]
        for position, (type_, name) in enumerate(named[-8:]):
            at = f"aux + {AUX_BYTES // 2 + 512 * position}"
            if type_ == MASK:
                self.line(f"StoreAlign({at}, {name})")
            else:
                self.line(f"StoreAlign(({at}).view({spelled(type_.dtype)}), {name}, CreateMask[uint8]())")

    def block(self, length):
        simple = {self.compute: 9, self.load: 3, self.store: 4, self.update_mask: 1, self.copy: 1, self.scalars: 1}
        simple |= {self.squeeze: 1, self.stream: 1, self.indexed: 1}
        kinds = simple | ({self.repeat: 4, self.branch: 2} if self.depth < 4 else {})
        for write in self.rng.choices(list(kinds), list(kinds.values()), k=length):
            write()

    def repeat(self):
        with self.loop(self.rng.choice(["repeats", "repeats", "3", "1, 4, 2", "2, -1, -1", self.integer()])):
            self.block(self.rng.randint(2, 4))

    def branch(self):
        with self.nested(f"if {self.rng.choice(['count > 100', 'k < 2', 'scale > 0', f'{self.integer()} == 1'])}:"):
            self.block(self.rng.randint(1, 2))
        if self.chance(0.5):
            with self.nested("else:"):
                self.block(self.rng.randint(1, 2))

    def pointer(self, array, dtype, aligned=True):
        """Somewhere in the first half of an array, and now and then misaligned."""
        steps = [f"{index} * {self.rng.choice([32, 256, 256]) // dtype.size}" for index in self.indices[-2:]]
        start = self.rng.randrange(16) * 32 // dtype.size if aligned and self.chance(0.98) else self.rng.randrange(60)
        return " + ".join([f"{array}.view({spelled(dtype)})", str(start), *steps])

    def array(self, usual):
        return usual if self.chance(0.8) else self.rng.choice(["src", "dst"])

    def access(self, key, array):
        """A variant of a plain load or store: its type, its templates, and its pointer with any stride."""
        type_ = self.latest[0] if self.chance(0.8) else register_type(self.rng.choice(D.INTEGERS + D.FLOATS))
        dists = [v.attrs["dist"] for v in accesses(key) if type_ in (*v.operand_types, *v.result_types)]
        dist = self.rng.choice([d for d in dists if d.name == "DIST_NORM"] if self.chance(0.5) else dists)
        dtype = spelled(type_.dtype)
        if self.chance(0.7):
            return type_, f"{key}[{dtype}, {dist!r}]", self.pointer(array, type_.dtype), []
        moving = self.declare(f"{array}_{dtype}", f"{array}.view({dtype})")
        stride = self.rng.choice([0, 32, 64, 256]) // type_.dtype.size
        return type_, f"{key}[{dtype}, PostLiteral.POST_MODE_UPDATE, {dist!r}]", moving, [str(stride)]

    def load(self):
        type_, name, at, stride = self.access("LoadAlign", self.array("src"))
        self.line(f"{name}({', '.join([self.destination(type_), at, *stride])})")

    def store(self):
        type_, name, at, stride = self.access("StoreAlign", self.array("dst"))
        self.line(f"{name}({', '.join([at, self.register(type_), *stride, self.mask()])})")

    def update_mask(self):
        self.line(f"{self.destination(MASK)} = UpdateMask[{spelled(self.latest[0].dtype)}](count)")

    def copy(self):
        type_ = self.rng.choice([MASK, self.latest[0]])
        first, second = self.variable(type_), self.variable(type_)
        self.line(
            f"{first} = {second}" if self.chance(0.5) or first == second else f"{first}, {second} = {second}, {first}"
        )

    def scalars(self):
        operator = self.rng.choice(["+", "-", "*", "^", "//", "%", "<<", ">>"])
        statements = [
            f"k = k {operator} ({self.integer()} + {int(self.chance(0.9))})",
            f"count = count + uint32({self.integer()} * 50)",
            f"scale = scale * 0.5 + float32({self.integer()})",
            f"k = src.view(int32)[{self.integer()}] if k > 2 else min(k + 5, 6)",
            f"dst.view(int32)[{self.integer()} + 60] = k",
            "LocalMemBar[MemType.VEC_STORE, MemType.VEC_LOAD]()",
        ]
        self.line(self.rng.choice(statements))

    def plain_type(self, choices=(*D.INTEGERS[:6], D.half, D.float32)):
        return register_type(self.latest[0].dtype if self.latest[0].dtype in choices else self.rng.choice(choices))

    def squeeze(self):
        type_, held = self.plain_type(), self.declare("held", "UnalignRegForStore()")
        out = self.declare(f"squeezed_{type_.dtype}", f"dst.view({type_.dtype}) + {self.rng.randrange(40)}")
        self.line("ClearSpr[SpecialPurposeReg.AR]()")
        with self.loop("repeats"):
            for _ in range(self.rng.randrange(3)):
                self.rng.choice([self.compute, self.load, self.update_mask])()
            value, mask, result = self.register(type_), self.mask(), self.destination(type_)
            self.line(f"Squeeze[{type_.dtype}, GatherMaskMode.STORE_REG]({result}, {value}, {mask})")
            self.line(f"StoreUnAlign({out}, {result if self.chance(0.8) else self.variable(type_)}, {held})")
        self.line(f"StoreUnAlignPost({out}, {held})")

    def stream(self):
        type_ = self.plain_type(D.INTEGERS + D.FLOATS)
        dtype, length = type_.dtype, self.rng.choice([type_.lanes, self.rng.randrange(type_.lanes), "uint32(k & 31)"])
        source, target = (self.pointer(self.array(name), dtype, aligned=False) for name in ("src", "dst"))
        if self.chance(0.3):
            self.line(f"Load({self.destination(type_)}, {source})")
            self.line(f"Store({target}, {self.register(type_)}, {length})")
            return
        ahead, held = self.declare("ahead", "UnalignRegForLoad()"), self.declare("held", "UnalignRegForStore()")
        reader, writer = (self.declare(f"{name}_{dtype}", f"dst.view({dtype})") for name in ("reader", "writer"))
        for line in (f"{reader} = {source}", f"{writer} = {target}", f"LoadUnAlignPre({ahead}, {reader})"):
            self.line(line)
        with self.loop("repeats"):
            self.line(f"LoadUnAlign({self.destination(type_)}, {ahead}, {reader}, {length})")
            if self.chance(0.5):
                self.compute()
            self.line(f"StoreUnAlign({writer}, {self.register(type_)}, {held}, {length})")
        self.line(f"StoreUnAlignPost({writer}, {held}, 0)")

    def indexed(self):
        type_ = self.plain_type((D.int16, D.half, D.uint32, D.float32))
        dtype, unsigned = type_.dtype, register_type(D.integer(type_.dtype.size, signed=False))
        index = f"{self.register(unsigned)} >> {8 * dtype.size - self.rng.choice([3, 8, 8, 8, 11])}"
        blocks, stride = (
            f"[{dtype}, DataCopyMode.DATA_BLOCK_COPY]",
            self.rng.choice(["1", "2", f"uint32({self.integer()})"]),
        )
        if self.chance(0.5):
            at, value, mask = self.pointer(self.array("dst"), dtype), self.register(type_), self.mask()
            choices = f"Scatter({at}, {value}, {index}, {mask})", f"StoreAlign{blocks}({at}, {value}, {stride}, {mask})"
        else:
            at, mask, value = self.pointer(self.array("src"), dtype), self.mask(), self.destination(type_)
            choices = f"Gather({value}, {at}, {index}, {mask})", f"LoadAlign{blocks}({value}, {at}, {stride}, {mask})"
        self.line(self.rng.choice(choices))


@cache
def accesses(key):
    return TABLE[key].variants()
