"""The compile-time arguments that only the C API has."""

from enum import Enum, auto

from vfruntime.enums import MemType, RegLayout


class _Bare(Enum):
    """C writes these members without their enum's name."""

    def __repr__(self) -> str:
        return self.name


class Position(_Bare):
    """Which lane of each two or four holds the narrow side of a conversion."""

    ASC_POSITION_EVEN = auto()
    ASC_POSITION_ODD = auto()
    ASC_DISPERSE_FIRST_QUARTER = auto()
    ASC_DISPERSE_SECOND_QUARTER = auto()
    ASC_DISPERSE_THIRD_QUARTER = auto()
    ASC_DISPERSE_FOURTH_QUARTER = auto()


class MEM_TYPE(_Bare):
    """The kinds of `asc_mem_bar`: the earlier accesses, and the later ones that wait for them."""

    VST_VLD = MemType.VEC_STORE, MemType.VEC_LOAD
    VST_VST = MemType.VEC_STORE, MemType.VEC_STORE
    VST_LD = MemType.VEC_STORE, MemType.SCALAR_LOAD
    VST_ST = MemType.VEC_STORE, MemType.SCALAR_STORE
    VLD_VST = MemType.VEC_LOAD, MemType.VEC_STORE
    VLD_ST = MemType.VEC_LOAD, MemType.SCALAR_STORE
    ST_VLD = MemType.SCALAR_STORE, MemType.VEC_LOAD
    ST_VST = MemType.SCALAR_STORE, MemType.VEC_STORE
    LD_VST = MemType.SCALAR_LOAD, MemType.VEC_STORE
    VV_ALL = MemType.VEC_ALL, MemType.VEC_ALL
    VS_ALL = MemType.VEC_ALL, MemType.SCALAR_ALL
    SV_ALL = MemType.SCALAR_ALL, MemType.VEC_ALL
    SS_ALL = MemType.SCALAR_ALL, MemType.SCALAR_ALL
    ST_LD = MemType.SCALAR_STORE, MemType.SCALAR_LOAD
    LD_ST = MemType.SCALAR_LOAD, MemType.SCALAR_STORE
    ST_ST = MemType.SCALAR_STORE, MemType.SCALAR_STORE


HALVES = {position: RegLayout(k) for k, position in enumerate(list(Position)[:2])}
QUARTERS = {position: RegLayout(k) for k, position in enumerate(list(Position)[2:])}
