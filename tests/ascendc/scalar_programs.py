"""Random kernels of scalars alone, which g++ can run: every integer type, loops of every shape, branches and swaps."""

import random

import numpy as np

from vfruntime.dtypes import INTEGERS

_NAMES = {f"{dtype}_{copy}": dtype for dtype in INTEGERS for copy in "ab"}
_EDGES = [0, 1, 2, 3, 7, 100, *(2**bits + near for bits in (7, 8, 15, 16, 31, 32, 63) for near in (-2, -1, 0))]


def arguments(seed):
    """`out` and `src`, with numbers near each type's limits."""
    rng = random.Random(seed)
    numbers = [rng.choice([1, -1]) * rng.choice([*_EDGES, rng.getrandbits(63)]) % 2**64 for _ in _NAMES]
    return np.zeros(len(_NAMES) + 1, np.int64), np.array(numbers, np.uint64).view(np.int64)


class Program:
    def __init__(self, seed):
        self.rng, self.indices = random.Random(seed), []
        self.names = [name for name, dtype in _NAMES.items() if dtype in INTEGERS[seed % 8 :: 1 + seed % 3]]
        lines = [f"{name}: {_NAMES[name]} = src[{k}]" for k, name in enumerate(self.names)]
        lines += self.block(6, depth=0)
        lines += [f"out[{k + 1}] = {name}" for k, name in enumerate(self.names)]
        head = f"from vfcompile import *\n@simd_vf\ndef program_{seed}(out: UBuf[int64], src: UBuf[int64]):"
        self.source = "\n    ".join([head, *lines]) + "\n"

    def number(self, depth=2):
        rng = self.rng
        if not depth or rng.random() < 0.15:
            return rng.choice([*self.names, *self.indices * 3, "out[0]"])
        a, b, small = self.number(depth - 1), self.number(depth - 1), rng.choice([1, 2, 3, 8, 31])
        forms = [
            f"({a} {rng.choice('+-*&|^')} {rng.choice([b, b, small])})",
            f"({a} {rng.choice(['//', '%'])} {rng.choice([f'({b} | 1)', small])})",
            f"({a} {rng.choice(['<<', '>>'])} {rng.choice([f'({b} & 31)', small])})",
            f"{rng.choice(['-', '~', 'abs', *map(str, INTEGERS)])}({a})",
            f"{rng.choice(['min', 'max', 'CeilDivision'])}({a}, {rng.choice([b, small])})",
            f"({a} if {self.test(depth - 1)} else {b})",
            f"({self.test(depth - 1)})",
        ]
        return rng.choices(forms, [6, 2, 2, 4, 2, 1, 1])[0]

    def test(self, depth=1):
        test = f"{self.number(depth)} {self.rng.choice(['<', '<=', '==', '!=', '>', '>='])} {self.number(0)}"
        return self.rng.choice([test, test, f"not {test}", f"{test} {self.rng.choice(['and', 'or'])} {self.number(0)}"])

    def bounds(self):
        """Few trips, though the types may allow many, and the index may be near a limit."""
        rng, a = self.rng, self.rng.choice(self.names)
        few, near = f"{rng.choice(INTEGERS)}({self.number(1)} & 3)", f"({a} | 3)"
        step = rng.choice([1, 2, 3, f"{few} + 1"])
        return rng.choice(
            [
                few,
                f"int32({few}) - 1",
                f"{near} - 3, {near}, {step}",
                f"{near}, {near} - 3, {rng.choice([-1, -2, f'-1 - int32({few})'])}",
                f"int8({a}) // 64, {few}, int32({few}) * 2 - 3",
                rng.choice(["3", "1, 4, 2", "2, -1, -1", "65533, 65536", "0"]),
            ]
        )

    def block(self, length, depth):
        rng, lines = self.rng, []
        for kind in rng.choices("=sm" + "fi" * (depth < 3), [4, 2, 1, 2, 2][: 5 if depth < 3 else 3], k=length):
            name = rng.choice(self.names)
            if kind == "=":
                lines.append(f"{name} = {self.number()}")
            elif kind == "s":
                a, b = f"{name[:-1]}a", f"{name[:-1]}b"
                lines.append(rng.choice([f"{a}, {b} = {b}, {a}", f"{a}, {b} = {b}, {a} + {b}", f"{a} = {b}"]))
            elif kind == "m":
                lines.append(f"{name}, out[0] = out[0], out[0] * 3 + {self.number(1)}")
            elif kind == "f":
                lines.append(f"for i{depth} in range({self.bounds()}):")
                self.indices.append(f"i{depth}")
                lines += [f"    {line}" for line in self.block(rng.randint(1, 3), depth + 1)]
                self.indices.pop()
            else:
                for head in [f"if {self.test()}:", "else:"][: rng.randint(1, 2)]:
                    lines += [head, *(f"    {line}" for line in self.block(rng.randint(1, 2), depth + 1))]
        return lines
