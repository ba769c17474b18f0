"""The processors that native code is made for."""

from functools import cache
from typing import NamedTuple

import llvmlite.binding as llvm


class Target(NamedTuple):
    triple: str
    cpu: str
    features: frozenset[str]

    @property
    def is_x86(self) -> bool:
        return self.triple.startswith("x86_64")

    @property
    def has_neon(self) -> bool:
        return self.triple.startswith(("aarch64", "arm64"))

    @property
    def has_avx512(self) -> bool:
        return self.features >= _AVX512

    @property
    def permutes_bytes(self) -> bool:
        """Across a whole 64-byte vector."""
        return self.has_avx512 and self.features >= {"avx512vbmi", "avx512vbmi2"}

    @property
    def converts_half(self) -> bool:
        return self.has_neon or "f16c" in self.features

    @property
    def gathers_quickly(self) -> bool:
        """Elsewhere the gather instruction, if there is one, is slower than a load for each lane."""
        return self.has_avx512 and not self.cpu.startswith("znver")

    @property
    def vector_bytes(self) -> int:
        return 64 if self.has_avx512 else 32 if "avx2" in self.features else 16

    @property
    def runs_here(self) -> bool:
        here = host()
        return (self.is_x86, self.has_neon) == (here.is_x86, here.has_neon) and self.features <= here.features


_AVX2 = frozenset({"ssse3", "sse4.1", "sse4.2", "popcnt", "avx", "avx2", "f16c", "fma", "bmi", "bmi2"})
_AVX512 = _AVX2 | {"avx512f", "avx512bw", "avx512dq", "avx512vl"}


@cache
def host() -> Target:
    features = frozenset(name for name, present in llvm.get_host_cpu_features().items() if present)
    return Target(llvm.get_process_triple(), llvm.get_host_cpu_name(), features)


def _triple(architecture: str) -> str:
    """The host's own where it can be, so that the code can be linked and run."""
    here = llvm.get_process_triple()
    return here if here.replace("arm64", "aarch64").startswith(architecture) else f"{architecture}-unknown-linux-gnu"


# One of each family that has its own lowering of some primitive.
TARGETS = {
    "x86-64": Target(_triple("x86_64"), "x86-64", frozenset()),
    "avx2": Target(_triple("x86_64"), "haswell", _AVX2),
    "avx512": Target(_triple("x86_64"), "skylake-avx512", _AVX512),
    "avx512-vbmi2": Target(_triple("x86_64"), "icelake-server", _AVX512 | {"avx512vbmi", "avx512vbmi2"}),
    "aarch64": Target(_triple("aarch64"), "generic", frozenset()),
}
