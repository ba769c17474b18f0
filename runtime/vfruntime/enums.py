"""The compile-time options of `AscendC::Reg`, under the vendor's names, and a kernel's own settings."""

from enum import Enum
from typing import Literal, NamedTuple


class Choice(Enum):
    """An enum that shows as it is written in a kernel."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name}"


class RegTrait(Choice):
    """Whether a 64-bit or complex32 RegTensor is one register or two."""

    RegTraitNumOne = 1
    RegTraitNumTwo = 2


class MaskPattern(Choice):
    """The lanes that CreateMask makes active."""

    ALL = 0
    VL1 = 1
    VL2 = 2
    VL3 = 3
    VL4 = 4
    VL8 = 5
    VL16 = 6
    VL32 = 7
    VL64 = 8
    VL128 = 9
    M3 = 10
    M4 = 11
    H = 12
    Q = 13
    ALLF = 15


class MaskMergeMode(Choice):
    """Whether inactive lanes keep the destination's value or become zero."""

    UNKNOWN = 0
    MERGING = 1
    ZEROING = 2


class PostLiteral(Choice):
    """Whether an access moves its pointer afterwards."""

    POST_MODE_NORMAL = 0
    POST_MODE_UPDATE = 1


class LoadDist(Choice):
    """How a load spreads memory over lanes."""

    DIST_NORM = 0
    DIST_BRC_B8 = 1
    DIST_BRC_B16 = 2
    DIST_BRC_B32 = 3
    DIST_US_B8 = 6
    DIST_US_B16 = 7
    DIST_DS_B8 = 8
    DIST_DS_B16 = 9
    DIST_BDINTLV = 10
    DIST_DINTLV_B8 = 11
    DIST_DINTLV_B16 = 12
    DIST_UNPACK_B8 = 13
    DIST_UNPACK_B16 = 14
    DIST_BLK = 15
    DIST_E2B_B16 = 16
    DIST_E2B_B32 = 17
    DIST_UNPACK_B32 = 18
    DIST_DINTLV_B32 = 19
    DIST_UNPACK4_B8 = 20
    DIST_SPLT4CHN_B8 = 21
    DIST_SPLT2CHN_B8 = 22
    DIST_SPLT2CHN_B16 = 23


class StoreDist(Choice):
    """How a store lays lanes out in memory."""

    DIST_NORM_B8 = 0
    DIST_NORM_B16 = 1
    DIST_NORM_B32 = 2
    DIST_FIRST_ELEMENT_B8 = 3
    DIST_FIRST_ELEMENT_B16 = 4
    DIST_FIRST_ELEMENT_B32 = 5
    DIST_PACK_B16 = 6
    DIST_PACK_B32 = 7
    DIST_INTLV_B8 = 8
    DIST_INTLV_B16 = 9
    DIST_PACK_B64 = 10
    DIST_INTLV_B32 = 11
    DIST_PACK4_B32 = 12
    DIST_MRG4CHN_B8 = 13
    DIST_MRG2CHN_B8 = 14
    DIST_MRG2CHN_B16 = 15
    DIST_NORM = 16


class MaskDist(Choice):
    """How a mask's bits map to memory. US and DS are for loads, PACK is for stores."""

    DIST_NORM = 0
    DIST_US = 1
    DIST_DS = 2
    DIST_PACK = 3


class DataCopyMode(Choice):
    """Selects the block-strided form of a load or store."""

    DATA_BLOCK_COPY = 0


class MemType(Choice):
    """The classes of access that LocalMemBar orders."""

    VEC_STORE = 0
    VEC_LOAD = 1
    SCALAR_STORE = 2
    SCALAR_LOAD = 3
    VEC_ALL = 4
    SCALAR_ALL = 5


class GatherMaskMode(Choice):
    """Whether Squeeze leaves its byte count for the next store through AR."""

    NO_STORE_REG = 0
    STORE_REG = 1


class SpecialPurposeReg(Choice):
    """The core registers that ClearSpr and GetSpr reach."""

    AR = 0


class RegLayout(Choice):
    """Which lane of each group holds the narrow side of a cast."""

    UNKNOWN = -1
    ZERO = 0
    ONE = 1
    TWO = 2
    THREE = 3


class SatMode(Choice):
    """Whether a cast clamps what does not fit."""

    UNKNOWN = -1
    NO_SAT = 0
    SAT = 1


class RoundMode(Choice):
    """How a cast or Truncate rounds."""

    CAST_NONE = 0
    CAST_RINT = 1
    CAST_FLOOR = 2
    CAST_CEIL = 3
    CAST_ROUND = 4
    CAST_TRUNC = 5
    CAST_ODD = 6
    CAST_HYBRID = 7
    UNKNOWN = 255


class CMPMODE(Choice):
    """The relation that Compare tests."""

    LT = 0
    GT = 1
    EQ = 2
    LE = 3
    GE = 4
    NE = 5


class ReduceType(Choice):
    """What a reduction computes."""

    SUM = 0
    MAX = 1
    MIN = 2


class PairReduce(Choice):
    """What PairReduceElem computes."""

    SUM = 0


class HighLowPart(Choice):
    """A half, or an end, of a register."""

    LOWEST = 0
    HIGHEST = 1


class IndexOrder(Choice):
    """The direction of Arange."""

    INCREASE_ORDER = 0
    DECREASE_ORDER = 1


class HistogramsBinType(Choice):
    """Which 128 of the 256 byte values a histogram counts."""

    BIN0 = 0
    BIN1 = 1


class HistogramsType(Choice):
    """Whether a bin counts its own value, or all values up to it."""

    FREQUENCY = 0
    ACCUMULATE = 1


class ExpAlgo(Choice):
    """The algorithm of Exp."""

    INTRINSIC = 0
    PRECISION_1ULP_FTZ_TRUE = 1
    PRECISION_1ULP_FTZ_FALSE = 2


class LnAlgo(Choice):
    """The algorithm of Ln."""

    INTRINSIC = 0
    PRECISION_1ULP_FTZ_TRUE = 1
    PRECISION_1ULP_FTZ_FALSE = 2


class LogAlgo(Choice):
    """The algorithm of Log."""

    INTRINSIC = 0
    PRECISION_1ULP_FTZ_TRUE = 1
    PRECISION_1ULP_FTZ_FALSE = 2


class Log2Algo(Choice):
    """The algorithm of Log2."""

    INTRINSIC = 0
    PRECISION_1ULP_FTZ_TRUE = 1
    PRECISION_1ULP_FTZ_FALSE = 2


class Log10Algo(Choice):
    """The algorithm of Log10."""

    INTRINSIC = 0
    PRECISION_1ULP_FTZ_TRUE = 1
    PRECISION_1ULP_FTZ_FALSE = 2


class SqrtAlgo(Choice):
    """The algorithm of Sqrt."""

    INTRINSIC = 0
    FAST_INVERSE = 1
    PRECISION_1ULP_FTZ_TRUE = 2
    PRECISION_0ULP_FTZ_FALSE = 3
    PRECISION_1ULP_FTZ_FALSE = 4


class DivAlgo(Choice):
    """The algorithm of Div."""

    INTRINSIC = 0
    DIFF_COMPENSATION = 1
    PRECISION_1ULP_FTZ_TRUE = 2
    PRECISION_0ULP_FTZ_TRUE = 3
    PRECISION_0ULP_FTZ_FALSE = 4
    PRECISION_1ULP_FTZ_FALSE = 5


RegTraitNumOne = RegTrait.RegTraitNumOne
RegTraitNumTwo = RegTrait.RegTraitNumTwo


class CastTrait(NamedTuple):
    """The options of a Cast. One that the pair of types does not use is ignored."""

    layoutMode: RegLayout = RegLayout.UNKNOWN
    satMode: SatMode = SatMode.UNKNOWN
    mrgMode: MaskMergeMode = MaskMergeMode.UNKNOWN
    roundMode: RoundMode = RoundMode.UNKNOWN


class ExpSpecificMode(NamedTuple):
    mrgMode: MaskMergeMode = MaskMergeMode.ZEROING
    algo: ExpAlgo = ExpAlgo.INTRINSIC


class LnSpecificMode(NamedTuple):
    mrgMode: MaskMergeMode = MaskMergeMode.ZEROING
    algo: LnAlgo = LnAlgo.INTRINSIC


class LogSpecificMode(NamedTuple):
    mrgMode: MaskMergeMode = MaskMergeMode.ZEROING
    algo: LogAlgo = LogAlgo.INTRINSIC


class Log2SpecificMode(NamedTuple):
    mrgMode: MaskMergeMode = MaskMergeMode.ZEROING
    algo: Log2Algo = Log2Algo.INTRINSIC


class Log10SpecificMode(NamedTuple):
    mrgMode: MaskMergeMode = MaskMergeMode.ZEROING
    algo: Log10Algo = Log10Algo.INTRINSIC


class SqrtSpecificMode(NamedTuple):
    mrgMode: MaskMergeMode = MaskMergeMode.ZEROING
    precisionMode: bool = False
    algo: SqrtAlgo = SqrtAlgo.INTRINSIC


class DivSpecificMode(NamedTuple):
    mrgMode: MaskMergeMode = MaskMergeMode.ZEROING
    precisionMode: bool = False
    algo: DivAlgo = DivAlgo.INTRINSIC


class Ctrl(NamedTuple):
    """The saturation bits of the core's CTRL register. The defaults are the state others measured on a board."""

    bit48: bool = True  # clear, while bit 60 is set: half arithmetic and casts between floats saturate
    bit50: bool = False  # set: a saturating cast to fp8 keeps NaN
    bit53: bool = False  # set: integer Add, Sub and Mul saturate
    bit59: bool = False  # set: casts to integers wrap
    bit60: bool = True  # set: Cast obeys bits 48 and 59 rather than its own SatMode


class Settings(NamedTuple):
    """What `@simd_vf(...)` chose. With no choice, a signed left shift keeps the sign."""

    signed_shift: Literal["keep_sign", "wrap"] | None = None
    ctrl: Ctrl = Ctrl()
