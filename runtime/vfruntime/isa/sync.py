"""Barriers, and the AR register."""

from vfruntime import lanes as L
from vfruntime.enums import MemType, SpecialPurposeReg
from vfruntime.isa.addressing import ANY_DTYPE, require_aligned
from vfruntime.isa.spec import Attrs, Context, Effect, Illegal, instruction, option, pointer
from vfruntime.lanes import U32, U64, Core, Pointer

# For each class of earlier access, the classes of later access that a barrier can hold back.
BARRIERS = {
    MemType.VEC_STORE: (MemType.VEC_LOAD, MemType.VEC_STORE, MemType.SCALAR_LOAD, MemType.SCALAR_STORE),
    MemType.VEC_LOAD: (MemType.VEC_STORE, MemType.SCALAR_STORE),
    MemType.SCALAR_STORE: (MemType.VEC_LOAD, MemType.VEC_STORE),
    MemType.SCALAR_LOAD: (MemType.VEC_STORE,),
    MemType.VEC_ALL: (MemType.VEC_ALL, MemType.SCALAR_ALL),
    MemType.SCALAR_ALL: (MemType.VEC_ALL,),
}
_SCALAR_BARRIERS = (
    (MemType.SCALAR_ALL, MemType.SCALAR_ALL),
    (MemType.SCALAR_STORE, MemType.SCALAR_LOAD),
    (MemType.SCALAR_LOAD, MemType.SCALAR_STORE),
    (MemType.SCALAR_STORE, MemType.SCALAR_STORE),
)


def _check_barrier(attrs: Attrs) -> None:
    earlier, later = attrs["src"], attrs["dst"]
    if later not in BARRIERS[earlier]:
        hint = f"after {earlier!r}, `dst` may be {', '.join(map(repr, BARRIERS[earlier]))}"
        raise Illegal(f"there is no barrier from {earlier!r} to {later!r}", hint, "dst")


@instruction(
    "LocalMemBar",
    [option("src", MemType), option("dst", MemType)],
    [],
    effects=Effect.BARRIER,
    check=_check_barrier,
    example="StoreAlign(dst, x, mask)\nLocalMemBar[MemType.VEC_STORE, MemType.VEC_LOAD]()\nLoadAlign(y, dst)",
)
def _barrier(op: Context) -> None:
    """Make later accesses of class `dst` wait for all earlier ones of class `src`.

    The device orders instructions by their registers, never by their addresses, so two accesses to the same bytes
    need a barrier if one is a store. It changes no value here; `check` finds the missing ones.
    """


def _check_scalar_barrier(attrs: Attrs) -> None:
    if (attrs["src"], attrs["dst"]) not in _SCALAR_BARRIERS:
        hint = "`src` and `dst` are both SCALAR_ALL, or one is SCALAR_STORE and the other that or SCALAR_LOAD"
        raise Illegal(f"there is no barrier from {attrs['src']!r} to {attrs['dst']!r}", hint, "dst")


@instruction(
    "asc_mem_bar",
    [option("src", MemType), option("dst", MemType)],
    [],
    effects=Effect.BARRIER,
    check=_check_scalar_barrier,
)
def _scalar_barrier(op: Context) -> None:
    """Make later scalar accesses wait for earlier ones: the kinds SS_ALL, ST_LD, LD_ST and ST_ST."""


@instruction(
    "ClearSpr", [option("spr", SpecialPurposeReg)], [], effects=Effect.CORE, example="ClearSpr[SpecialPurposeReg.AR]()"
)
def _clear(op: Context) -> None:
    """Set AR, the byte offset at which squeezed lanes are stored, to 0. Nothing else clears it, even between calls.

    It works on the host too.
    """
    op.write(Core.AR, L.const(0, U64))


@instruction("asc_storealign_squeeze_status", [ANY_DTYPE], [pointer("dst")], effects=Effect.STORE | Effect.CORE)
def _store_status(op: Context, dst: Pointer) -> None:
    """Write AR, in bytes, as a uint32 at `dst`, which must be a multiple of 4."""
    require_aligned(op, dst, U32.size)
    op.store(dst, L.splat(op.read(Core.AR).to(U32), 1))
