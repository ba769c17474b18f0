"""Builds a graph that runs many table variants, each on its own operands from memory."""

import random
from typing import NamedTuple

import numpy as np

from tests.isa import operands
from vfruntime.dtypes import int64, integer, uint8, uint16, uint32
from vfruntime.enums import GatherMaskMode, LoadDist, Settings
from vfruntime.ir.graph import For, Graph, Op, Parameter, Region, Value
from vfruntime.isa import TABLE
from vfruntime.types import MASK, Kind, pointer_type, scalar_type

ARRAYS = ("inputs", "outputs", "memory")

# An op that continues a stream runs within one, in the place of the last entry with its key.
_SQUEEZES = "ClearSpr Squeeze StoreUnAlign.ar Squeeze StoreUnAlign.ar"
SCRIPTS = {
    key: script.split()
    for keys, script in {
        "LoadUnAlignPre LoadUnAlign": "LoadUnAlignPre LoadUnAlign LoadUnAlign",
        "LoadUnAlign.post": "LoadUnAlignPre LoadUnAlign.post LoadUnAlign.post LoadUnAlign",
        "LoadUnAlignPre.addr LoadUnAlign.addr": "LoadUnAlignPre.addr LoadUnAlign.addr LoadUnAlign.addr",
        "StoreUnAlign.post StoreUnAlignPost.post": "StoreUnAlign.post StoreUnAlign.post StoreUnAlignPost.post",
        "StoreUnAlign.addr StoreUnAlignPost.addr": "StoreUnAlign.addr StoreUnAlign.addr StoreUnAlignPost.addr",
        "StoreUnAlign.mask": "StoreUnAlign.mask StoreUnAlign.mask StoreUnAlignPost.post",
        "StoreUnAlign.ar ClearSpr asc_storealign_squeeze_status": f"{_SQUEEZES} asc_storealign_squeeze_status",
        "StoreUnAlignPost.ar": f"{_SQUEEZES} StoreUnAlignPost.ar",
        "undefined.load_stream": "undefined.load_stream LoadUnAlign",
        "undefined.store_stream": "undefined.store_stream StoreUnAlign.post StoreUnAlignPost.post",
    }.items()
    for key in keys.split()
}


def script_for(variant):
    key, dtype = variant.instruction.key, variant.attrs.get("T", uint32)
    if variant.attrs.get("store") is GatherMaskMode.STORE_REG:
        rest = [TABLE[name].variant(T=dtype) for name in ("StoreUnAlign.ar", "StoreUnAlignPost.ar")]
        return [TABLE["ClearSpr"].variants()[0], variant, *rest]
    keys = SCRIPTS.get(key, [key])
    position = len(keys) - 1 - keys[::-1].index(key)
    return [variant if k == position else _companion(name, dtype) for k, name in enumerate(keys)]


def _companion(key, dtype):
    if key == "Squeeze":
        return TABLE[key].variant(T=integer(min(dtype.size, 4), signed=False), store=GatherMaskMode.STORE_REG)
    return TABLE[key].variants()[0] if key == "ClearSpr" else TABLE[key].variant(T=dtype)


class Slot(NamedTuple):
    """Part of an array, the variant that it serves, and a function from a Random to its first contents."""

    offset: int
    size: int
    variant: object
    name: str
    fill: object

    def read(self, array):
        return array[self.offset : self.offset + self.size]


class Harness:
    """`graph` takes the three `ARRAYS`. If `looped`, it also takes a number of rounds, each on fresh slots."""

    def __init__(self, variants, settings=None, *, looped=False):
        self.slots = {array: [] for array in ARRAYS}
        self.sizes = dict.fromkeys(ARRAYS, 0)
        self._nodes, self._masks = [], {}
        self._bases = {array: Value(pointer_type(uint8), array) for array in ARRAYS}
        for self._variant in variants:
            shared = {}
            for step in script_for(self._variant):
                self._run(step, shared)
        values = self._loop() if looped else self._bases.values()
        parameters = [Parameter(value.name, (value,)) for value in values]
        self.graph = Graph("variants", parameters, Region(nodes=self._nodes), settings or Settings())

    def arrays(self, seed, rounds=1):
        rng = random.Random(seed)
        return [
            np.frombuffer(bytearray().join(slot.fill(rng).ljust(slot.size, b"\0") for slot in slots * rounds), np.uint8)
            for slots in self.slots.values()
        ]

    def _emit(self, variant, *values):
        results = [Value(type_) for type_ in variant.result_types]
        self._nodes.append(Op(variant, values, results))
        return results

    def _op(self, key, *values, **attrs):
        return next(iter(self._emit(TABLE[key].variant(**attrs), *values)), None)

    def _constant(self, number, dtype=int64):
        return self._op("const", T=dtype, bits=number)

    def _view(self, at, dtype):
        return at if at.type.dtype is dtype else self._op("view.pointer", at, T=dtype, U=at.type.dtype)

    def _slot(self, array, name, size, dtype=uint8, fill=None):
        offset, size = self.sizes[array], -(-size // 32) * 32
        self.slots[array].append(Slot(offset, size, self._variant, name, fill or (lambda rng: rng.randbytes(size))))
        self.sizes[array] += size
        return self._view(self._op("offset", self._bases[array], self._constant(offset), T=uint8), dtype)

    def _run(self, step, shared):
        """The steps of a script share their pointer, AddrReg and stream."""
        values = []
        for param, type_ in zip(step.operands, step.operand_types, strict=True):
            value = shared.get(type_.kind) or self._operand(step, param, type_)
            if type_.kind not in (Kind.REG, Kind.MASK, Kind.SCALAR):
                shared[type_.kind] = value
            values.append(value)
        for param, value in zip(step.results, self._emit(step, *values), strict=True):
            if value.type.kind not in (Kind.REG, Kind.MASK, Kind.SCALAR):
                shared[value.type.kind] = value
            self._observe(param.name, value)

    def _operand(self, step, param, type_):
        if type_.kind is Kind.STORE_STREAM:
            return self._op("undefined.store_stream")
        if type_.kind is Kind.ADDRESS:
            stride = self._load(step, param, scalar_type(uint32))
            return self._op("CreateAddrReg", self._constant(1, uint16), stride, T=uint8)
        if type_.kind is Kind.POINTER:
            start = self._slot("memory", param.name, operands.MEMORY_BYTES)
            distance = self._load(step, param._replace(name="pointer"), scalar_type(int64))
            return self._view(self._op("offset", start, distance, T=uint8), type_.dtype)
        if type_ == MASK and step is self._variant:
            # Loading a mask takes longer to compile than most ops do, so the variants share theirs.
            if param.name not in self._masks:
                self._masks[param.name] = self._load(step, param, type_)
            return self._masks[param.name]
        return self._load(step, param, type_)

    def _load(self, step, param, type_):
        fill = operands.source(self._variant, step, param, type_)
        at = self._slot("inputs", param.name, operands.size_of(type_), type_.dtype or uint8, fill)
        key = {Kind.REG: "LoadAlign", Kind.MASK: "LoadAlign.mask", Kind.SCALAR: "load"}[type_.kind]
        return self._op(key, at, T=at.type.dtype, trait=type_.trait)

    def _observe(self, name, value):
        """A pointer or an AddrReg shows in what a load through it gives."""
        kind = value.type.kind
        if kind is Kind.ADDRESS:
            start = self._slot("memory", name, operands.MEMORY_BYTES)
            if self._variant.instruction.name == "undefined":
                start = self._op("offset", start, self._constant(2**64 - 2**32 + 1), T=uint8)
            value = self._op("LoadAlign.addr", start, value, T=uint8, dist=LoadDist.DIST_BRC_B8)
        elif kind is Kind.POINTER:
            value = self._op("load", self._view(value, uint8), T=uint8)
        elif kind in (Kind.LOAD_STREAM, Kind.STORE_STREAM):
            return
        type_ = value.type
        at = self._slot("outputs", name, operands.size_of(type_), type_.dtype or uint8)
        if type_.kind is Kind.REG:
            attrs = {"T": type_.dtype, "trait": type_.trait}
            self._op("StoreAlign", at, value, self._op("CreateMask", **attrs), **attrs)
        else:
            self._op("StoreAlign.mask" if type_ == MASK else "store", at, value, T=at.type.dtype)

    def _loop(self):
        """Moves the nodes so far into a loop, and returns the graph's inputs."""
        inputs = [*(Value(pointer_type(uint8), array) for array in ARRAYS), Value(scalar_type(int64), "rounds")]
        index, work, self._nodes = Value(scalar_type(int64), "i"), self._nodes, []
        for array, start in zip(ARRAYS, inputs, strict=False):
            step = self._op("mul", index, self._constant(self.sizes[array]), T=int64)
            self._nodes.append(Op(TABLE["offset"].variant(T=uint8), [start, step], [self._bases[array]]))
        body, self._nodes = Region([index], self._nodes + work), []
        bounds = [self._constant(0), inputs[-1], self._constant(1)]
        self._nodes.append(For(bounds, [], body, []))
        return inputs


def first_difference(harness, actual, expected):
    """Names the variant whose slot differs first, and shows its operands. None if the memories are equal."""
    for array, got, wanted in zip(ARRAYS, actual, expected, strict=True):
        for slot in harness.slots[array] if got != wanted else ():
            if slot.read(got) != slot.read(wanted):
                own = [s for s in harness.slots["inputs"] if s.variant is slot.variant or s.name == "mask"]
                rows = [("got", slot.read(got)), ("expected", slot.read(wanted))]
                rows += [(other.name, other.read(actual[0])) for other in own]
                return "\n".join(
                    [f"{slot.name} of {slot.variant}", *(f"{name:>9} {data.hex()}" for name, data in rows)]
                )
    return None
