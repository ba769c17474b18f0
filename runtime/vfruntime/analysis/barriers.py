"""The classes of memory access, and which of them a LocalMemBar orders."""

from vfruntime.analysis.flow import of_kind
from vfruntime.enums import MemType
from vfruntime.ir.graph import Op
from vfruntime.isa.spec import Effect
from vfruntime.types import Kind

STORES = (MemType.VEC_STORE, MemType.SCALAR_STORE)
SCALARS = (MemType.SCALAR_LOAD, MemType.SCALAR_STORE)
_CLASSES = {
    Effect.STORE: MemType.VEC_STORE,
    Effect.LOAD: MemType.VEC_LOAD,
    Effect.SCALAR_STORE: MemType.SCALAR_STORE,
    Effect.SCALAR_LOAD: MemType.SCALAR_LOAD,
}
_MEMBERS = {MemType.VEC_ALL: (MemType.VEC_LOAD, MemType.VEC_STORE), MemType.SCALAR_ALL: SCALARS}
Pair = tuple[MemType, MemType]


def access_class(op: Op) -> MemType | None:
    return next((kind for effect, kind in _CLASSES.items() if effect in op.variant.effects), None)


def ordered_pairs(op: Op) -> list[Pair]:
    """The (earlier, later) classes that a barrier keeps in order. Any other op orders none."""
    if Effect.BARRIER not in op.variant.effects:
        return []
    earlier, later = (_MEMBERS.get(kind, (kind,)) for kind in op.attrs.values())
    return [(first, second) for first in earlier for second in later]


def share_register(first: Op, second: Op) -> bool:
    """Whether two accesses move the same variable, which the vendor says keeps them in order."""
    a, b = (of_kind(op.operands if access_class(op) in STORES else op.results, Kind.REG) for op in (first, second))
    return bool(a and b and a[0].name and a[0].name == b[0].name)


def verb(kind: MemType) -> str:
    return "store" if kind in STORES else "load"


def describe_race(earlier: MemType, later: MemType, array: str, *, at_earlier: bool = False) -> tuple[str, str]:
    """The message and the hint for two accesses that lack their barrier, as shown at one of them."""
    second, first = ("a later", "this") if at_earlier else ("this", "an earlier")
    message = f"{second} {verb(later)} may overtake {first} {verb(earlier)} of the same bytes of `{array}`"
    return message, f"put `LocalMemBar[{earlier!r}, {later!r}]()` between them"
