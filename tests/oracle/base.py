"""What the oracles share.

A register is a list with the bits of each element, a mask a list of 256 bits, and a scalar its bits.
An oracle takes a `Call` and the operands, and returns the results: one, or a tuple of several.
"""

import struct
from enum import Enum
from typing import NamedTuple

from tests.oracle import casts
from tests.oracle.floats import FORMATS

ORACLES = {}
PARTS = {"complex32": "half", "complex64": "float32"}
_STRUCT_CODES = {1: "B", 2: "H", 4: "I", 8: "Q"}


def oracle(*keys):
    def enter(function):
        assert not ORACLES.keys() & keys, keys
        ORACLES.update(dict.fromkeys(keys, function))
        return function

    return enter


class Stop(Exception):
    """The device would fault or hang here."""


class Near(int):
    """The best bits for a result that the device gives only approximately. Any of `allowed` will do."""

    allowed = frozenset()


class Core:
    """The state that outlives an op."""

    def __init__(self, vector_mask):
        self.ar = 0
        self.squeezed = None
        self.vector_mask = vector_mask
        self.exact = True  # whether every result so far is specified to the bit
        self.stored_near = []  # the address, size and value of each stored Near


class Call(NamedTuple):
    """`kept` is the destination's old value under MERGING. The types are those of the operands and results."""

    name: str
    attrs: dict
    sources: list
    targets: list
    kept: list | None
    settings: object
    core: Core

    @property
    def ctrl(self):
        return self.settings.ctrl

    @property
    def options(self):
        """The template arguments, with traits and specific modes taken apart."""
        return [part for value in self.attrs.values() for part in (value if isinstance(value, tuple) else [value])]

    def choice(self, enum):
        """The name of the chosen member of the enum whose name ends so, if there is one."""
        members = (value for value in self.options if isinstance(value, Enum))
        return next((member.name for member in members if type(member).__name__.endswith(enum)), None)

    def numbers(self, dtype=None):
        """The arithmetic of a dtype: by default that of the first operand."""
        return Numbers((dtype or self.sources[0].dtype).name, self.ctrl)

    def govern(self, mask, compute, *registers):
        """`compute` on each active lane. The others are zero, or keep their value under MERGING."""
        count = len(registers[0])
        lanes = zip(active(mask, count), self.kept or [0] * count, *registers, strict=True)
        return [compute(*operands) if on else old for on, old, *operands in lanes]


class Numbers:
    """Converts between the bits and the values of a real dtype, as its arithmetic does."""

    def __init__(self, name, ctrl):
        self.name = name
        self.format = FORMATS.get(name)
        self.bits = self.format.bits if self.format else casts.INTEGER_BITS[name]
        self.saturates = name == "half" and half_saturates(ctrl)

    def value(self, code):
        return casts.decode(self.name, code)

    def code(self, value):
        return self.format.encode(value, saturate=self.saturates) if self.format else value % 2**self.bits

    def round(self, value):
        return self.value(self.code(value))


def half_saturates(ctrl):
    """Bit 48 counts only while bit 60 is set."""
    return ctrl.bit60 and not ctrl.bit48


def active(mask, count):
    """Whether each of `count` lanes is active."""
    return mask[:: 256 // count]


def to_mask(flags):
    """Only the lowest bit of each lane is set."""
    mask = [0] * 256
    mask[:: 256 // len(flags)] = map(int, flags)
    return mask


def to_bytes(lanes, size):
    return struct.pack(f"<{len(lanes)}{_STRUCT_CODES[size]}", *lanes)


def from_bytes(data, size):
    return list(struct.unpack(f"<{len(data) // size}{_STRUCT_CODES[size]}", data))


def to_bits(data):
    return [byte >> k & 1 for byte in data for k in range(8)]


def from_bits(bits):
    return bytes(sum(bit << k for k, bit in enumerate(bits[i : i + 8])) for i in range(0, len(bits), 8))


def padded(lanes, count):
    return lanes + [0] * (count - len(lanes))


def repeated(items, times):
    return [item for item in items for _ in range(times)]


def zipped(*lists):
    return [item for group in zip(*lists, strict=True) for item in group]
