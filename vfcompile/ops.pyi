# Written by `python -m tools.generate`.
# ruff: noqa
# fmt: off
# The compiler tells overloads apart by whether a call's value is used, which a type checker cannot.
# mypy: disable-error-code="overload-overlap, overload-cannot-match"
# pyright: reportOverlappingOverload=false
from typing import Any, TypeAlias, overload
from vfcompile.kernel_types import *
from vfcompile.kernel_types import Op

_Reg: TypeAlias = RegTensor[Any, Any]

class _ClearSpr(Op):
    def __call__(self) -> None:
        """Set AR, the byte offset at which squeezed lanes are stored, to 0."""

ClearSpr: _ClearSpr
"""
```py
ClearSpr[spr]()  # give spr
```

Set AR, the byte offset at which squeezed lanes are stored, to 0. Nothing else clears it, even between calls.

It works on the host too.

- `spr`: `SpecialPurposeReg.AR`
"""

class _GetSpr(Op):
    def __call__(self) -> int: ...

GetSpr: _GetSpr
"""
This thread's AR: the bytes that squeezes have kept since it was cleared.

Host only: `GetSpr[SpecialPurposeReg.AR]()`.
"""

class _SetVectorMask(Op):
    @overload
    def __call__(self, high: int, low: int) -> None: ...
    @overload
    def __call__(self, count: int, /) -> None: ...

SetVectorMask: _SetVectorMask
"""
Set the 128 bits that MoveMask reads, as two uint64 halves or as a count of low bits.

Host only: `SetVectorMask(high, low)` or `SetVectorMask(count)`.
"""

class _Add(Op):
    @overload
    def __call__(self, a: _Reg, b: _Reg, mask: MaskReg = ...) -> Any:
        """Add: `dst[i] = a[i] + b[i]`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, b: _Reg, mask: MaskReg) -> None:
        """Add: `dst[i] = a[i] + b[i]`."""
    @overload
    def __call__(self, carry: MaskReg, dst: _Reg, a: _Reg, b: _Reg, mask: MaskReg) -> None:
        """Add, and report the carry: `dst[i] = a[i] + b[i]`, wrapped."""

Add: _Add
"""
```py
Add[T, mode](dst, a, b, mask)
dst = Add[T, mode](a, b, mask=all)
```

Add: `dst[i] = a[i] + b[i]`.

Integers wrap. Floats round to nearest even and keep subnormals. Complex numbers add part by part. Inactive lanes become
0, so give an accumulator MERGING, under which they keep `dst`.

- `T`: all eight integer types, half, bfloat16, float32, complex32, complex64
- `mode`: `MaskMergeMode.ZEROING` (default) or `MERGING`
- Takes register pairs too

```py
Add[T](carry, dst, a, b, mask)
carry, dst = Add[T](a, b, mask=all)
```

Add, and report the carry: `dst[i] = a[i] + b[i]`, wrapped.

`carry` is set where the sum of the lanes, read as unsigned, reaches `2**32`. Inactive lanes become 0 in both.

- `T`: int32, uint32
"""

class _Sub(Op):
    @overload
    def __call__(self, a: _Reg, b: _Reg, mask: MaskReg = ...) -> Any:
        """Subtract: `dst[i] = a[i] - b[i]`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, b: _Reg, mask: MaskReg) -> None:
        """Subtract: `dst[i] = a[i] - b[i]`."""
    @overload
    def __call__(self, carry: MaskReg, dst: _Reg, a: _Reg, b: _Reg, mask: MaskReg) -> None:
        """Subtract, and report the carry: `dst[i] = a[i] - b[i]`, wrapped."""

Sub: _Sub
"""
```py
Sub[T, mode](dst, a, b, mask)
dst = Sub[T, mode](a, b, mask=all)
```

Subtract: `dst[i] = a[i] - b[i]`.

Integers wrap. Floats round to nearest even and keep subnormals. Inactive lanes become 0.

- `T`: all eight integer types, half, bfloat16, float32, complex32, complex64
- Takes register pairs too

```py
Sub[T](carry, dst, a, b, mask)
carry, dst = Sub[T](a, b, mask=all)
```

Subtract, and report the carry: `dst[i] = a[i] - b[i]`, wrapped.

`carry` is set where there is no borrow: where `a[i] >= b[i]` as unsigned. Inactive lanes become 0 in both.

- `T`: int32, uint32
"""

class _Mul(Op):
    @overload
    def __call__(self, a: _Reg, b: _Reg, mask: MaskReg = ...) -> _Reg:
        """Multiply: `dst[i] = a[i] * b[i]`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, b: _Reg, mask: MaskReg) -> None:
        """Multiply: `dst[i] = a[i] * b[i]`."""

Mul: _Mul
"""
```py
Mul[T, mode](dst, a, b, mask)
dst = Mul[T, mode](a, b, mask=all)
```

Multiply: `dst[i] = a[i] * b[i]`.

Integers keep the product's low bits. Floats round to nearest even and keep subnormals. For complex numbers
`(p + qi)(u + vi)` is `(pu - qv) + (qu + pv)i`, rounded at every step. Inactive lanes become 0.

- `T`: any type of 2, 4 or 8 bytes
- Takes register pairs too
"""

class _Max(Op):
    @overload
    def __call__(self, a: _Reg, b: _Reg, mask: MaskReg = ...) -> _Reg:
        """The larger: `dst[i] = max(a[i], b[i])`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, b: _Reg, mask: MaskReg) -> None:
        """The larger: `dst[i] = max(a[i], b[i])`."""

Max: _Max
"""
```py
Max[T, mode](dst, a, b, mask)
dst = Max[T, mode](a, b, mask=all)
```

The larger: `dst[i] = max(a[i], b[i])`.

NaN if either is NaN, and +0 is larger than -0. Inactive lanes become 0, or keep `dst` under MERGING.

- `T`: all eight integer types, half, bfloat16, float32
- `mode`: `MaskMergeMode.ZEROING` (default) or `MERGING`
- Takes register pairs too
"""

class _Min(Op):
    @overload
    def __call__(self, a: _Reg, b: _Reg, mask: MaskReg = ...) -> _Reg:
        """The smaller: `dst[i] = min(a[i], b[i])`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, b: _Reg, mask: MaskReg) -> None:
        """The smaller: `dst[i] = min(a[i], b[i])`."""

Min: _Min
"""
```py
Min[T, mode](dst, a, b, mask)
dst = Min[T, mode](a, b, mask=all)
```

The smaller: `dst[i] = min(a[i], b[i])`.

NaN if either is NaN, and -0 is smaller than +0. Inactive lanes become 0, or keep `dst` under MERGING.

- `T`: all eight integer types, half, bfloat16, float32
- `mode`: `MaskMergeMode.ZEROING` (default) or `MERGING`
- Takes register pairs too
"""

class _Abs(Op):
    @overload
    def __call__(self, a: _Reg, mask: MaskReg = ...) -> _Reg:
        """The absolute value: `dst[i] = |a[i]|`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, mask: MaskReg) -> None:
        """The absolute value: `dst[i] = |a[i]|`."""

Abs: _Abs
"""
```py
Abs[T, mode](dst, a, mask)
dst = Abs[T, mode](a, mask=all)
```

The absolute value: `dst[i] = |a[i]|`.

A float loses its sign bit and keeps the rest. The lowest integer stays as it is. Inactive lanes become 0.

- `T`: int8, int16, int32, int64, half, float32
- Takes register pairs too

```py
Abs[T, U, mode](dst, a, mask)
dst = Abs[T, U, mode](a, mask=all)
```

The magnitude of complex numbers: `dst[i] = sqrt(p * p + q * q)` for `a[i] = p + qi`.

Every step rounds to the part type. The mask selects lanes of `a`. All other lanes of `dst` become 0.

- `T`, `U`: (half, complex32) or (float32, complex64)
- Takes register pairs too
"""

class _Neg(Op):
    @overload
    def __call__(self, a: _Reg, mask: MaskReg = ...) -> _Reg:
        """Negate: `dst[i] = -a[i]`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, mask: MaskReg) -> None:
        """Negate: `dst[i] = -a[i]`."""

Neg: _Neg
"""
```py
Neg[T, mode](dst, a, mask)
dst = Neg[T, mode](a, mask=all)
```

Negate: `dst[i] = -a[i]`.

A float's sign bit flips and the rest stays. The lowest integer stays as it is. Inactive lanes become 0.

- `T`: int8, int16, int32, int64, half, float32
- Takes register pairs too
"""

class _Relu(Op):
    @overload
    def __call__(self, a: _Reg, mask: MaskReg = ...) -> _Reg:
        """The rectifier: `dst[i] = max(a[i], 0)`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, mask: MaskReg) -> None:
        """The rectifier: `dst[i] = max(a[i], 0)`."""

Relu: _Relu
"""
```py
Relu[T, mode](dst, a, mask)
dst = Relu[T, mode](a, mask=all)
```

The rectifier: `dst[i] = max(a[i], 0)`.

-0 gives +0, and NaN gives NaN. Inactive lanes become 0.

- `T`: int32, int64, half, float32
- Takes register pairs too
"""

class _Prelu(Op):
    @overload
    def __call__(self, a: _Reg, b: _Reg, mask: MaskReg = ...) -> _Reg:
        """The rectifier with a slope for each lane: `dst[i] = a[i] * b[i]` if the sign bit of `a[i]` is set, else `a[i]`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, b: _Reg, mask: MaskReg) -> None:
        """The rectifier with a slope for each lane: `dst[i] = a[i] * b[i]` if the sign bit of `a[i]` is set, else `a[i]`."""

Prelu: _Prelu
"""
```py
Prelu[T, mode](dst, a, b, mask)
dst = Prelu[T, mode](a, b, mask=all)
```

The rectifier with a slope for each lane: `dst[i] = a[i] * b[i]` if the sign bit of `a[i]` is set, else `a[i]`.

So +0 passes whatever the slope, and -0 is multiplied. Inactive lanes become 0.

- `T`: half, float32
"""

class _Adds(Op):
    @overload
    def __call__(self, a: _Reg, scalar: Any, mask: MaskReg = ...) -> _Reg:
        """Add a scalar: `dst[i] = a[i] + scalar`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, scalar: Any, mask: MaskReg) -> None:
        """Add a scalar: `dst[i] = a[i] + scalar`."""

Adds: _Adds
"""
```py
Adds[T, mode](dst, a, scalar, mask)
dst = Adds[T, mode](a, scalar, mask=all)
```

Add a scalar: `dst[i] = a[i] + scalar`.

It wraps and rounds as Add does. Inactive lanes become 0.

- `T`: all eight integer types, half, bfloat16, float32, complex32, complex64
- Takes register pairs too
"""

class _Muls(Op):
    @overload
    def __call__(self, a: _Reg, scalar: Any, mask: MaskReg = ...) -> _Reg:
        """Multiply by a scalar: `dst[i] = a[i] * scalar`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, scalar: Any, mask: MaskReg) -> None:
        """Multiply by a scalar: `dst[i] = a[i] * scalar`."""

Muls: _Muls
"""
```py
Muls[T, mode](dst, a, scalar, mask)
dst = Muls[T, mode](a, scalar, mask=all)
```

Multiply by a scalar: `dst[i] = a[i] * scalar`.

It wraps and rounds as Mul does. Inactive lanes become 0.

- `T`: int16, uint16, int32, uint32, int64, uint64, half, float32, complex32, complex64
- Takes register pairs too
"""

class _Maxs(Op):
    @overload
    def __call__(self, a: _Reg, scalar: Any, mask: MaskReg = ...) -> _Reg:
        """Bound from below: `dst[i] = max(a[i], scalar)`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, scalar: Any, mask: MaskReg) -> None:
        """Bound from below: `dst[i] = max(a[i], scalar)`."""

Maxs: _Maxs
"""
```py
Maxs[T, mode](dst, a, scalar, mask)
dst = Maxs[T, mode](a, scalar, mask=all)
```

Bound from below: `dst[i] = max(a[i], scalar)`.

NaN if either is NaN; +0 is above -0. Inactive lanes become 0.

- `T`: all eight integer types, half, bfloat16, float32
- Takes register pairs too
"""

class _Mins(Op):
    @overload
    def __call__(self, a: _Reg, scalar: Any, mask: MaskReg = ...) -> _Reg:
        """Bound from above: `dst[i] = min(a[i], scalar)`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, scalar: Any, mask: MaskReg) -> None:
        """Bound from above: `dst[i] = min(a[i], scalar)`."""

Mins: _Mins
"""
```py
Mins[T, mode](dst, a, scalar, mask)
dst = Mins[T, mode](a, scalar, mask=all)
```

Bound from above: `dst[i] = min(a[i], scalar)`.

NaN if either is NaN; -0 is below +0. Inactive lanes become 0.

- `T`: all eight integer types, half, bfloat16, float32
- Takes register pairs too
"""

class _LeakyRelu(Op):
    @overload
    def __call__(self, a: _Reg, scalar: Any, mask: MaskReg = ...) -> _Reg:
        """The rectifier with one slope: `dst[i] = a[i] * scalar` if the sign bit of `a[i]` is set, else `a[i]`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, scalar: Any, mask: MaskReg) -> None:
        """The rectifier with one slope: `dst[i] = a[i] * scalar` if the sign bit of `a[i]` is set, else `a[i]`."""

LeakyRelu: _LeakyRelu
"""
```py
LeakyRelu[T, mode](dst, a, scalar, mask)
dst = LeakyRelu[T, mode](a, scalar, mask=all)
```

The rectifier with one slope: `dst[i] = a[i] * scalar` if the sign bit of `a[i]` is set, else `a[i]`.

So +0 passes whatever the slope, and -0 is multiplied. Inactive lanes become 0.

- `T`: half, float32
"""

class _And(Op):
    @overload
    def __call__(self, a: _Reg, b: _Reg, mask: MaskReg = ...) -> _Reg:
        """Bitwise and: `dst[i] = a[i] & b[i]`."""
    @overload
    def __call__(self, src0: MaskReg, src1: MaskReg, mask: MaskReg = ...) -> MaskReg:
        """`dst = src0 & src1 & mask`, on all 256 bits."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, b: _Reg, mask: MaskReg) -> None:
        """Bitwise and: `dst[i] = a[i] & b[i]`."""
    @overload
    def __call__(self, dst: MaskReg, src0: MaskReg, src1: MaskReg, mask: MaskReg) -> None:
        """`dst = src0 & src1 & mask`, on all 256 bits."""

And: _And
"""
```py
And[T, mode](dst, a, b, mask)
dst = And[T, mode](a, b, mask=all)
```

Bitwise and: `dst[i] = a[i] & b[i]`. Inactive lanes become 0.

- `T`: bool, all eight integer types, half, bfloat16, float32, fp8_e4m3fn, fp8_e5m2
- Takes register pairs too

```py
And(dst, src0, src1, mask)
dst = And(src0, src1, mask=all)
```

`dst = src0 & src1 & mask`, on all 256 bits.
"""

class _Or(Op):
    @overload
    def __call__(self, a: _Reg, b: _Reg, mask: MaskReg = ...) -> _Reg:
        """Bitwise or: `dst[i] = a[i] | b[i]`."""
    @overload
    def __call__(self, src0: MaskReg, src1: MaskReg, mask: MaskReg = ...) -> MaskReg:
        """`dst = (src0 | src1) & mask`, on all 256 bits."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, b: _Reg, mask: MaskReg) -> None:
        """Bitwise or: `dst[i] = a[i] | b[i]`."""
    @overload
    def __call__(self, dst: MaskReg, src0: MaskReg, src1: MaskReg, mask: MaskReg) -> None:
        """`dst = (src0 | src1) & mask`, on all 256 bits."""

Or: _Or
"""
```py
Or[T, mode](dst, a, b, mask)
dst = Or[T, mode](a, b, mask=all)
```

Bitwise or: `dst[i] = a[i] | b[i]`. Inactive lanes become 0.

- `T`: bool, all eight integer types, half, float32
- Takes register pairs too

```py
Or(dst, src0, src1, mask)
dst = Or(src0, src1, mask=all)
```

`dst = (src0 | src1) & mask`, on all 256 bits.
"""

class _Xor(Op):
    @overload
    def __call__(self, a: _Reg, b: _Reg, mask: MaskReg = ...) -> _Reg:
        """Bitwise exclusive or: `dst[i] = a[i] ^ b[i]`."""
    @overload
    def __call__(self, src0: MaskReg, src1: MaskReg, mask: MaskReg = ...) -> MaskReg:
        """`dst = (src0 ^ src1) & mask`, on all 256 bits."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, b: _Reg, mask: MaskReg) -> None:
        """Bitwise exclusive or: `dst[i] = a[i] ^ b[i]`."""
    @overload
    def __call__(self, dst: MaskReg, src0: MaskReg, src1: MaskReg, mask: MaskReg) -> None:
        """`dst = (src0 ^ src1) & mask`, on all 256 bits."""

Xor: _Xor
"""
```py
Xor[T, mode](dst, a, b, mask)
dst = Xor[T, mode](a, b, mask=all)
```

Bitwise exclusive or: `dst[i] = a[i] ^ b[i]`. Inactive lanes become 0.

- `T`: bool, all eight integer types
- Takes register pairs too

```py
Xor(dst, src0, src1, mask)
dst = Xor(src0, src1, mask=all)
```

`dst = (src0 ^ src1) & mask`, on all 256 bits.
"""

class _Not(Op):
    @overload
    def __call__(self, a: _Reg, mask: MaskReg = ...) -> _Reg:
        """Flip every bit: `dst[i] = ~a[i]`."""
    @overload
    def __call__(self, src: MaskReg, mask: MaskReg = ...) -> MaskReg:
        """`dst = ~src & mask`, on all 256 bits."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, mask: MaskReg) -> None:
        """Flip every bit: `dst[i] = ~a[i]`."""
    @overload
    def __call__(self, dst: MaskReg, src: MaskReg, mask: MaskReg) -> None:
        """`dst = ~src & mask`, on all 256 bits."""

Not: _Not
"""
```py
Not[T, mode](dst, a, mask)
dst = Not[T, mode](a, mask=all)
```

Flip every bit: `dst[i] = ~a[i]`. Inactive lanes become 0.

- `T`: all eight integer types, half, float32
- Takes register pairs too

```py
Not(dst, src, mask)
dst = Not(src, mask=all)
```

`dst = ~src & mask`, on all 256 bits.
"""

class _ShiftLefts(Op):
    @overload
    def __call__(self, a: _Reg, scalar: Any, mask: MaskReg = ...) -> _Reg:
        """Shift left by a scalar: `dst[i] = a[i] << scalar`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, scalar: Any, mask: MaskReg) -> None:
        """Shift left by a scalar: `dst[i] = a[i] << scalar`."""

ShiftLefts: _ShiftLefts
"""
```py
ShiftLefts[T, mode](dst, a, scalar, mask)
dst = ShiftLefts[T, mode](a, scalar, mask=all)
```

Shift left by a scalar: `dst[i] = a[i] << scalar`.

A signed lane keeps its sign bit, so int16 0xAAAA << 1 is 0xD554; `@simd_vf(signed_shift="wrap")` discards it and gives
0x5554. A count of the width or more gives 0, and a negative one is an error. Inactive lanes become 0.

- `T`: all eight integer types
- Takes register pairs too
"""

class _ShiftRights(Op):
    @overload
    def __call__(self, a: _Reg, scalar: Any, mask: MaskReg = ...) -> _Reg:
        """Shift right by a scalar: `dst[i] = a[i] >> scalar`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, scalar: Any, mask: MaskReg) -> None:
        """Shift right by a scalar: `dst[i] = a[i] >> scalar`."""

ShiftRights: _ShiftRights
"""
```py
ShiftRights[T, mode](dst, a, scalar, mask)
dst = ShiftRights[T, mode](a, scalar, mask=all)
```

Shift right by a scalar: `dst[i] = a[i] >> scalar`.

Signed lanes fill with their sign and unsigned lanes with 0, so a count of the width or more gives -1 or 0. A negative
count is an error. Inactive lanes become 0.

- `T`: all eight integer types
- Takes register pairs too
"""

class _ShiftLeft(Op):
    @overload
    def __call__(self, a: _Reg, b: _Reg, mask: MaskReg = ...) -> _Reg:
        """Shift left by a count for each lane: `dst[i] = a[i] << b[i]`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, b: _Reg, mask: MaskReg) -> None:
        """Shift left by a count for each lane: `dst[i] = a[i] << b[i]`."""

ShiftLeft: _ShiftLeft
"""
```py
ShiftLeft[T, U, mode](dst, a, b, mask)
dst = ShiftLeft[T, U, mode](a, b, mask=all)
```

Shift left by a count for each lane: `dst[i] = a[i] << b[i]`.

`b` has the signed type of `a`'s width; of a 64-bit count only the low 32 bits are read. The sign bit and long counts
are as in ShiftLefts. A negative count, which the manual leaves undefined, shifts right. Inactive lanes become 0.

- `T`, `U`: (int8, int8), (uint8, int8), (int16, int16), (uint16, int16), (int32, int32), (uint32, int32), (int64,
  int64) or (uint64, int64)
- Takes register pairs too
"""

class _ShiftRight(Op):
    @overload
    def __call__(self, a: _Reg, b: _Reg, mask: MaskReg = ...) -> _Reg:
        """Shift right by a count for each lane: `dst[i] = a[i] >> b[i]`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, b: _Reg, mask: MaskReg) -> None:
        """Shift right by a count for each lane: `dst[i] = a[i] >> b[i]`."""

ShiftRight: _ShiftRight
"""
```py
ShiftRight[T, U, mode](dst, a, b, mask)
dst = ShiftRight[T, U, mode](a, b, mask=all)
```

Shift right by a count for each lane: `dst[i] = a[i] >> b[i]`.

`b` has the signed type of `a`'s width; of a 64-bit count only the low 32 bits are read. The fill and long counts are as
in ShiftRights. A negative count, which the manual leaves undefined, shifts left. Inactive lanes become 0.

- `T`, `U`: (int8, int8), (uint8, int8), (int16, int16), (uint16, int16), (int32, int32), (uint32, int32), (int64,
  int64) or (uint64, int64)
- Takes register pairs too
"""

class _AddC(Op):
    @overload
    def __call__(self, a: _Reg, b: _Reg, carry_in: MaskReg, mask: MaskReg = ...) -> tuple[MaskReg, _Reg]:
        """Add with a carry in and out: `dst[i] = a[i] + b[i] + carry_in[i]`, wrapped."""
    @overload
    def __call__(self, carry: MaskReg, dst: _Reg, a: _Reg, b: _Reg, carry_in: MaskReg, mask: MaskReg) -> None:
        """Add with a carry in and out: `dst[i] = a[i] + b[i] + carry_in[i]`, wrapped."""

AddC: _AddC
"""
```py
AddC[T](carry, dst, a, b, carry_in, mask)
carry, dst = AddC[T](a, b, carry_in, mask=all)
```

Add with a carry in and out: `dst[i] = a[i] + b[i] + carry_in[i]`, wrapped.

`carry` is set where that sum, read as unsigned, reaches `2**32`. Inactive lanes become 0 in both.

- `T`: int32, uint32
"""

class _SubC(Op):
    @overload
    def __call__(self, a: _Reg, b: _Reg, carry_in: MaskReg, mask: MaskReg = ...) -> tuple[MaskReg, _Reg]:
        """Subtract with a carry in and out: `dst[i] = a[i] + ~b[i] + carry_in[i]`, wrapped."""
    @overload
    def __call__(self, carry: MaskReg, dst: _Reg, a: _Reg, b: _Reg, carry_in: MaskReg, mask: MaskReg) -> None:
        """Subtract with a carry in and out: `dst[i] = a[i] + ~b[i] + carry_in[i]`, wrapped."""

SubC: _SubC
"""
```py
SubC[T](carry, dst, a, b, carry_in, mask)
carry, dst = SubC[T](a, b, carry_in, mask=all)
```

Subtract with a carry in and out: `dst[i] = a[i] + ~b[i] + carry_in[i]`, wrapped.

A set carry, in or out, means no borrow. Inactive lanes become 0 in both results.

- `T`: int32, uint32
"""

class _Mull(Op):
    @overload
    def __call__(self, a: _Reg, b: _Reg, mask: MaskReg = ...) -> tuple[_Reg, _Reg]:
        """The full product: `low[i]` and `high[i]` are the two words of the 64-bit `a[i] * b[i]`."""
    @overload
    def __call__(self, low: _Reg, high: _Reg, a: _Reg, b: _Reg, mask: MaskReg) -> None:
        """The full product: `low[i]` and `high[i]` are the two words of the 64-bit `a[i] * b[i]`."""

Mull: _Mull
"""
```py
Mull[T](low, high, a, b, mask)
low, high = Mull[T](a, b, mask=all)
```

The full product: `low[i]` and `high[i]` are the two words of the 64-bit `a[i] * b[i]`.

It is signed for int32. Inactive lanes become 0 in both.

- `T`: int32, uint32
"""

class _Compare(Op):
    @overload
    def __call__(self, a: _Reg, b: _Reg, mask: MaskReg = ...) -> MaskReg:
        """Compare two registers: lane i of the mask `dst` is active if `a[i] <mode> b[i]`."""
    @overload
    def __call__(self, dst: MaskReg, a: _Reg, b: _Reg, mask: MaskReg) -> None:
        """Compare two registers: lane i of the mask `dst` is active if `a[i] <mode> b[i]`."""

Compare: _Compare
"""
```py
Compare[T, mode](dst, a, b, mask)
dst = Compare[T, mode](a, b, mask=all)
```

Compare two registers: lane i of the mask `dst` is active if `a[i] <mode> b[i]`.

-0 equals +0, and only NE holds of a NaN. Inactive lanes, and all but the lowest bit of each lane, become 0.

- `T`: all eight integer types, half, bfloat16, float32
- `mode`: `CMPMODE.LT`, `GT`, `EQ` (default), `LE`, `GE` or `NE`
- Takes register pairs too
"""

class _Compares(Op):
    @overload
    def __call__(self, a: _Reg, scalar: Any, mask: MaskReg = ...) -> MaskReg:
        """Compare with a scalar: lane i of the mask `dst` is active if `a[i] <mode> scalar`."""
    @overload
    def __call__(self, dst: MaskReg, a: _Reg, scalar: Any, mask: MaskReg) -> None:
        """Compare with a scalar: lane i of the mask `dst` is active if `a[i] <mode> scalar`."""

Compares: _Compares
"""
```py
Compares[T, mode](dst, a, scalar, mask)
dst = Compares[T, mode](a, scalar, mask=all)
```

Compare with a scalar: lane i of the mask `dst` is active if `a[i] <mode> scalar`.

-0 equals +0, and only NE holds of a NaN. Inactive lanes, and all but the lowest bit of each lane, become 0.

- `T`: all eight integer types, half, bfloat16, float32
- `mode`: `CMPMODE.LT`, `GT`, `EQ` (default), `LE`, `GE` or `NE`
- Takes register pairs too
"""

class _Select(Op):
    @overload
    def __call__(self, a: _Reg, b: _Reg, mask: MaskReg) -> _Reg:
        """Choose by a mask: `dst[i] = a[i]` where lane i is active, else `b[i]`."""
    @overload
    def __call__(self, src0: MaskReg, src1: MaskReg, mask: MaskReg) -> MaskReg:
        """Bit k of `dst` is bit k of `src0` if bit k of `mask` is set, else bit k of `src1`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, b: _Reg, mask: MaskReg) -> None:
        """Choose by a mask: `dst[i] = a[i]` where lane i is active, else `b[i]`."""
    @overload
    def __call__(self, dst: MaskReg, src0: MaskReg, src1: MaskReg, mask: MaskReg) -> None:
        """Bit k of `dst` is bit k of `src0` if bit k of `mask` is set, else bit k of `src1`."""

Select: _Select
"""
```py
Select[T](dst, a, b, mask)
dst = Select[T](a, b, mask)
```

Choose by a mask: `dst[i] = a[i]` where lane i is active, else `b[i]`. Bits move unchanged.

- `T`: any type
- Takes register pairs too

```py
Select(dst, src0, src1, mask)
dst = Select(src0, src1, mask)
```

Bit k of `dst` is bit k of `src0` if bit k of `mask` is set, else bit k of `src1`.
"""

class _Cast(Op):
    @overload
    def __call__(self, a: _Reg, mask: MaskReg = ...) -> _Reg:
        """Convert lanes of type U to type T, rounding once by the trait's `roundMode`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, mask: MaskReg) -> None:
        """Convert lanes of type U to type T, rounding once by the trait's `roundMode`."""

Cast: _Cast
"""
```py
Cast[T, U, cast_trait](dst, a, mask)  # give cast_trait
dst = Cast[T, U, cast_trait](a, mask=all)  # give T, cast_trait
```

Convert lanes of type U to type T, rounding once by the trait's `roundMode`.

With r the ratio of the two widths and k the layout, a widening cast is `dst[i] = a[r * i + k]` and a narrowing one is
`dst[r * i + k] = a[i]`. Equal widths, and a 64-bit side with RegTraitNumTwo, give `dst[i] = a[i]`. For a 4-bit type,
the low and high nibble of byte `4 * g + k` go with 16-bit lanes `2 * g` and `2 * g + 1`.

The mask is read at the source lane; two nibbles obey the bit of the first. Whatever is not written becomes 0. MERGING
then keeps `dst` in the lanes that the mask leaves inactive at the destination's width; it allows no 4-bit type, and no
layout but ZERO.

Under the default CTRL, `satMode` is ignored: casts to integers clamp, with NaN giving 0, and casts to floats overflow
to infinity. With `Ctrl(bit60=False)`, SAT clamps and turns NaN into 0, and NO_SAT keeps an integer's low bits. int16 to
uint32 and half to int32 always clamp.

- `cast_trait`: a `CastTrait(layoutMode, satMode, mrgMode, roundMode)`. `mrgMode` must be given
- Takes register pairs too
"""

class _Truncate(Op):
    @overload
    def __call__(self, a: _Reg, mask: MaskReg = ...) -> _Reg:
        """Round to a whole number of the same type: `dst[i] = round(a[i])` by `roundMode`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, mask: MaskReg) -> None:
        """Round to a whole number of the same type: `dst[i] = round(a[i])` by `roundMode`."""

Truncate: _Truncate
"""
```py
Truncate[T, roundMode, mode](dst, a, mask)
dst = Truncate[T, roundMode, mode](a, mask=all)
```

Round to a whole number of the same type: `dst[i] = round(a[i])` by `roundMode`.

The default, CAST_NONE, rounds to nearest even; CAST_TRUNC rounds toward zero. Infinities and NaN pass, and zero keeps
its sign. Inactive lanes become 0.

- `T`: half, bfloat16, float32
- `roundMode`: `RoundMode.CAST_NONE` (default), `CAST_RINT`, `CAST_ROUND`, `CAST_FLOOR`, `CAST_CEIL` or `CAST_TRUNC`
"""

class _Div(Op):
    @overload
    def __call__(self, a: _Reg, b: _Reg, mask: MaskReg = ...) -> _Reg:
        """Divide: `dst[i] = a[i] / b[i]`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, b: _Reg, mask: MaskReg) -> None:
        """Divide: `dst[i] = a[i] / b[i]`."""

Div: _Div
"""
```py
Div[T, mode](dst, a, b, mask)
dst = Div[T, mode](a, b, mask=all)
```

Divide: `dst[i] = a[i] / b[i]`.

Floats are correctly rounded here, and within 1 ULP of that on the device. Subnormal operands and results count as zero,
unless a `DivSpecificMode` names an FTZ_FALSE algorithm. Integers round toward zero, and `x / 0` has all bits set.
Complex numbers use Smith's method, rounded at every step. Inactive lanes become 0.

- `T`: int16, uint16, int32, uint32, int64, uint64, half, float32, complex32, complex64
- `mode`: `MaskMergeMode.ZEROING` (default); or `DivSpecificMode(algo=...)` with `DivAlgo.INTRINSIC`,
  `DIFF_COMPENSATION`, `PRECISION_1ULP_FTZ_TRUE`, `PRECISION_0ULP_FTZ_TRUE`, `PRECISION_0ULP_FTZ_FALSE` or
  `PRECISION_1ULP_FTZ_FALSE`
- Takes register pairs too
"""

class _Sqrt(Op):
    @overload
    def __call__(self, a: _Reg, mask: MaskReg = ...) -> _Reg:
        """The square root: `dst[i] = sqrt(a[i])`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, mask: MaskReg) -> None:
        """The square root: `dst[i] = sqrt(a[i])`."""

Sqrt: _Sqrt
"""
```py
Sqrt[T, mode](dst, a, mask)
dst = Sqrt[T, mode](a, mask=all)
```

The square root: `dst[i] = sqrt(a[i])`.

It is correctly rounded here, and within 1 ULP of that on the device. -0 gives -0, and other negatives NaN. A subnormal
counts as zero, unless a `SqrtSpecificMode` has `precisionMode` or an FTZ_FALSE algorithm. Inactive lanes become 0.

- `T`: half, float32
- `mode`: `MaskMergeMode.ZEROING` (default); or `SqrtSpecificMode(algo=...)` with `SqrtAlgo.INTRINSIC`, `FAST_INVERSE`,
  `PRECISION_1ULP_FTZ_TRUE`, `PRECISION_0ULP_FTZ_FALSE` or `PRECISION_1ULP_FTZ_FALSE`
"""

class _Exp(Op):
    @overload
    def __call__(self, a: _Reg, mask: MaskReg = ...) -> _Reg:
        """The exponential: `dst[i] = e ** a[i]`, within 1 ULP."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, mask: MaskReg) -> None:
        """The exponential: `dst[i] = e ** a[i]`, within 1 ULP."""

Exp: _Exp
"""
```py
Exp[T, mode](dst, a, mask)
dst = Exp[T, mode](a, mask=all)
```

The exponential: `dst[i] = e ** a[i]`, within 1 ULP.

A subnormal result becomes 0. With PRECISION_1ULP_FTZ_FALSE in an `ExpSpecificMode` it is the square of `Exp(a[i] / 2)`
instead. Inactive lanes become 0.

- `T`: half, float32
- `mode`: `MaskMergeMode.ZEROING` (default); or `ExpSpecificMode(algo=...)` with `ExpAlgo.INTRINSIC`,
  `PRECISION_1ULP_FTZ_TRUE` or `PRECISION_1ULP_FTZ_FALSE`
"""

class _Ln(Op):
    @overload
    def __call__(self, a: _Reg, mask: MaskReg = ...) -> _Reg:
        """The natural logarithm: `dst[i] = ln(a[i])`, within 1 ULP."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, mask: MaskReg) -> None:
        """The natural logarithm: `dst[i] = ln(a[i])`, within 1 ULP."""

Ln: _Ln
"""
```py
Ln[T, mode](dst, a, mask)
dst = Ln[T, mode](a, mask=all)
```

The natural logarithm: `dst[i] = ln(a[i])`, within 1 ULP. Ln and Log are one instruction.

Zero gives -inf, and a negative number NaN. A subnormal counts as zero, unless the mode names PRECISION_1ULP_FTZ_FALSE.
Inactive lanes become 0.

- `T`: half, float32
- `mode`: `MaskMergeMode.ZEROING` (default); or `LnSpecificMode(algo=...)` with `LnAlgo.INTRINSIC`,
  `PRECISION_1ULP_FTZ_TRUE` or `PRECISION_1ULP_FTZ_FALSE`; or `LogSpecificMode(algo=...)` with `LogAlgo.INTRINSIC`,
  `PRECISION_1ULP_FTZ_TRUE` or `PRECISION_1ULP_FTZ_FALSE`
"""
Log: _Ln
"""
```py
Log[T, mode](dst, a, mask)
dst = Log[T, mode](a, mask=all)
```

The natural logarithm: `dst[i] = ln(a[i])`, within 1 ULP. Ln and Log are one instruction.

Zero gives -inf, and a negative number NaN. A subnormal counts as zero, unless the mode names PRECISION_1ULP_FTZ_FALSE.
Inactive lanes become 0.

- `T`: half, float32
- `mode`: `MaskMergeMode.ZEROING` (default); or `LogSpecificMode(algo=...)` with `LogAlgo.INTRINSIC`,
  `PRECISION_1ULP_FTZ_TRUE` or `PRECISION_1ULP_FTZ_FALSE`; or `LnSpecificMode(algo=...)` with `LnAlgo.INTRINSIC`,
  `PRECISION_1ULP_FTZ_TRUE` or `PRECISION_1ULP_FTZ_FALSE`
"""

class _Log2(Op):
    @overload
    def __call__(self, a: _Reg, mask: MaskReg = ...) -> _Reg:
        """The logarithm to base 2: `dst[i] = Ln(a[i]) * (1 / ln 2)`, both steps in float32."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, mask: MaskReg) -> None:
        """The logarithm to base 2: `dst[i] = Ln(a[i]) * (1 / ln 2)`, both steps in float32."""

Log2: _Log2
"""
```py
Log2[T, mode](dst, a, mask)
dst = Log2[T, mode](a, mask=all)
```

The logarithm to base 2: `dst[i] = Ln(a[i]) * (1 / ln 2)`, both steps in float32.

A float32 subnormal counts as zero, unless the mode names PRECISION_1ULP_FTZ_FALSE. Inactive lanes become 0.

- `T`: half, float32
- `mode`: `MaskMergeMode.ZEROING` (default); or `Log2SpecificMode(algo=...)` with `Log2Algo.INTRINSIC`,
  `PRECISION_1ULP_FTZ_TRUE` or `PRECISION_1ULP_FTZ_FALSE`
"""

class _Log10(Op):
    @overload
    def __call__(self, a: _Reg, mask: MaskReg = ...) -> _Reg:
        """The logarithm to base 10: `dst[i] = Ln(a[i]) * (1 / ln 10)`, both steps in float32."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, mask: MaskReg) -> None:
        """The logarithm to base 10: `dst[i] = Ln(a[i]) * (1 / ln 10)`, both steps in float32."""

Log10: _Log10
"""
```py
Log10[T, mode](dst, a, mask)
dst = Log10[T, mode](a, mask=all)
```

The logarithm to base 10: `dst[i] = Ln(a[i]) * (1 / ln 10)`, both steps in float32.

A float32 subnormal counts as zero, unless the mode names PRECISION_1ULP_FTZ_FALSE. Inactive lanes become 0.

- `T`: half, float32
- `mode`: `MaskMergeMode.ZEROING` (default); or `Log10SpecificMode(algo=...)` with `Log10Algo.INTRINSIC`,
  `PRECISION_1ULP_FTZ_TRUE` or `PRECISION_1ULP_FTZ_FALSE`
"""

class _Duplicate(Op):
    @overload
    def __call__(self, scalar: Any) -> _Reg:
        """Fill a register: `dst[i] = scalar` in every lane."""
    @overload
    def __call__(self, scalar: Any, mask: MaskReg = ...) -> _Reg:
        """Fill the active lanes: `dst[i] = scalar`."""
    @overload
    def __call__(self, a: _Reg, mask: MaskReg = ...) -> _Reg:
        """Broadcast one lane: `dst[i] = a[0]`, or the last lane of `a` with HIGHEST, whether or not that lane is active."""
    @overload
    def __call__(self, dst: _Reg, scalar: Any) -> None:
        """Fill a register: `dst[i] = scalar` in every lane."""
    @overload
    def __call__(self, dst: _Reg, scalar: Any, mask: MaskReg) -> None:
        """Fill the active lanes: `dst[i] = scalar`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, mask: MaskReg) -> None:
        """Broadcast one lane: `dst[i] = a[0]`, or the last lane of `a` with HIGHEST, whether or not that lane is active."""

Duplicate: _Duplicate
"""
```py
Duplicate[T](dst, scalar)
dst = Duplicate[T](scalar)  # give T
```

Fill a register: `dst[i] = scalar` in every lane.

- `T`: bool, all eight integer types, half, bfloat16, float32, hifloat8, fp8_e4m3fn, fp8_e5m2, fp8_e8m0, fp4x2_e2m1,
  fp4x2_e1m2, complex32, complex64
- Takes register pairs too

```py
Duplicate[T, mode](dst, scalar, mask)
dst = Duplicate[T, mode](scalar, mask=all)  # give T
```

Fill the active lanes: `dst[i] = scalar`. Inactive lanes become 0, or keep `dst` under MERGING.

- `T`: bool, all eight integer types, half, bfloat16, float32, hifloat8, fp8_e4m3fn, fp8_e5m2, fp8_e8m0, fp4x2_e2m1,
  fp4x2_e1m2, complex32, complex64
- `mode`: `MaskMergeMode.ZEROING` (default) or `MERGING`
- Takes register pairs too

```py
Duplicate[T, pos, mode](dst, a, mask)
dst = Duplicate[T, pos, mode](a, mask=all)
```

Broadcast one lane: `dst[i] = a[0]`, or the last lane of `a` with HIGHEST, whether or not that lane is active.

Inactive lanes become 0, or keep `dst` under MERGING.

- `T`: bool, all eight integer types, half, bfloat16, float32, hifloat8, fp8_e4m3fn, fp8_e5m2, fp8_e8m0, fp4x2_e2m1,
  fp4x2_e1m2, complex32, complex64
- `pos`: `HighLowPart.LOWEST` (default) or `HIGHEST`
- `mode`: `MaskMergeMode.ZEROING` (default) or `MERGING`
- Takes register pairs too
"""

class _Arange(Op):
    @overload
    def __call__(self, scalar: Any) -> _Reg:
        """Count across the lanes: `dst[i] = scalar + i`."""
    @overload
    def __call__(self, dst: _Reg, scalar: Any) -> None:
        """Count across the lanes: `dst[i] = scalar + i`."""

Arange: _Arange
"""
```py
Arange[T, order](dst, scalar)
dst = Arange[T, order](scalar)  # give T
```

Count across the lanes: `dst[i] = scalar + i`.

DECREASE_ORDER gives the same values reversed, so the last lane holds `scalar`. Integers wrap, and each float is rounded
once.

- `T`: int8, int16, int32, int64, half, float32
- `order`: `IndexOrder.INCREASE_ORDER` (default) or `DECREASE_ORDER`
- Takes register pairs too
"""

class _Move(Op):
    @overload
    def __call__(self, a: _Reg) -> _Reg:
        """Copy a register: `dst = a`."""
    @overload
    def __call__(self, src: MaskReg) -> MaskReg:
        """`dst = src`, on all 256 bits."""
    @overload
    def __call__(self, src: MaskReg, mask: MaskReg) -> MaskReg:
        """`dst = src & mask`, on all 256 bits."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, mask: MaskReg) -> None:
        """Copy the active lanes: `dst[i] = a[i]`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg) -> None:
        """Copy a register: `dst = a`."""
    @overload
    def __call__(self, dst: MaskReg, src: MaskReg) -> None:
        """`dst = src`, on all 256 bits."""
    @overload
    def __call__(self, dst: MaskReg, src: MaskReg, mask: MaskReg) -> None:
        """`dst = src & mask`, on all 256 bits."""

Move: _Move
"""
```py
Move[T, mode](dst, a, mask)
```

Copy the active lanes: `dst[i] = a[i]`. Inactive lanes keep `dst`; there is no ZEROING form.

- `T`: bool, all eight integer types, half, bfloat16, float32
- `mode`: `MaskMergeMode.MERGING` (default)
- Takes register pairs too

```py
Move[T](dst, a)
dst = Move[T](a)
```

Copy a register: `dst = a`.

- `T`: bool, all eight integer types, half, bfloat16, float32
- Takes register pairs too

```py
Move(dst, src)
dst = Move(src)
```

`dst = src`, on all 256 bits.

```py
Move(dst, src, mask)
dst = Move(src, mask)
```

`dst = src & mask`, on all 256 bits. Unlike the Move of registers, it clears what is inactive.
"""

class _MulAddDst(Op):
    def __call__(self, dst: _Reg, a: _Reg, b: _Reg, mask: MaskReg) -> None:
        """Add a product to the destination: `dst[i] = a[i] * b[i] + dst[i]`."""

MulAddDst: _MulAddDst
"""
```py
MulAddDst[T, mode](dst, a, b, mask)
```

Add a product to the destination: `dst[i] = a[i] * b[i] + dst[i]`.

Floats round once, and integers wrap. Inactive lanes become 0, so a tail mask wipes part of an accumulator.

- `T`: int16, uint16, int32, uint32, int64, uint64, half, bfloat16, float32
- Takes register pairs too
"""

class _Axpy(Op):
    def __call__(self, dst: _Reg, a: _Reg, scalar: Any, mask: MaskReg) -> None:
        """Add a multiple to the destination: `dst[i] = a[i] * scalar + dst[i]`."""

Axpy: _Axpy
"""
```py
Axpy[T, mode](dst, a, scalar, mask)
```

Add a multiple to the destination: `dst[i] = a[i] * scalar + dst[i]`.

Floats round once, and integers wrap. Inactive lanes become 0, so a tail mask wipes part of an accumulator.

- `T`: int64, uint64, half, float32
- Takes register pairs too
"""

class _MulDstAdd(Op):
    def __call__(self, dst: _Reg, a: _Reg, b: _Reg, mask: MaskReg) -> None:
        """One step of Horner's rule: `dst[i] = dst[i] * a[i] + b[i]`, rounded once."""

MulDstAdd: _MulDstAdd
"""
```py
MulDstAdd[T, mode](dst, a, b, mask)
```

One step of Horner's rule: `dst[i] = dst[i] * a[i] + b[i]`, rounded once. Inactive lanes become 0.

- `T`: half, bfloat16, float32
"""

class _AbsSub(Op):
    @overload
    def __call__(self, a: _Reg, b: _Reg, mask: MaskReg = ...) -> _Reg:
        """The distance: `dst[i] = |a[i] - b[i]|`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, b: _Reg, mask: MaskReg) -> None:
        """The distance: `dst[i] = |a[i] - b[i]|`."""

AbsSub: _AbsSub
"""
```py
AbsSub[T, mode](dst, a, b, mask)
dst = AbsSub[T, mode](a, b, mask=all)
```

The distance: `dst[i] = |a[i] - b[i]|`. An int64 difference wraps first. Inactive lanes become 0.

- `T`: int64, half, float32
- Takes register pairs too
"""

class _ExpSub(Op):
    @overload
    def __call__(self, a: _Reg, b: _Reg, mask: MaskReg = ...) -> _Reg:
        """The step of softmax: `dst[i] = Exp(a[j] - b[j])`, computed in float32."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, b: _Reg, mask: MaskReg) -> None:
        """The step of softmax: `dst[i] = Exp(a[j] - b[j])`, computed in float32."""

ExpSub: _ExpSub
"""
```py
ExpSub[T, U, layout, mode](dst, a, b, mask)
dst = ExpSub[T, U, layout, mode](a, b, mask=all)
```

The step of softmax: `dst[i] = Exp(a[j] - b[j])`, computed in float32.

For float32 sources j is i. For half, j is `2 * i` with layout ZERO and `2 * i + 1` with ONE. The mask is read at source
lane j, and where that is inactive the result is 0.

- `T`, `U`: (float32, half) or (float32, float32)
- `layout`: `RegLayout.ZERO` (default) or `ONE`
"""

class _MulsCast(Op):
    @overload
    def __call__(self, a: _Reg, scalar: Any, mask: MaskReg = ...) -> _Reg:
        """Scale float32 and narrow it to half: `dst[2 * i + layout] = a[i] * scalar`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, scalar: Any, mask: MaskReg) -> None:
        """Scale float32 and narrow it to half: `dst[2 * i + layout] = a[i] * scalar`."""

MulsCast: _MulsCast
"""
```py
MulsCast[T, U, layout](dst, a, scalar, mask)
dst = MulsCast[T, U, layout](a, scalar, mask=all)
```

Scale float32 and narrow it to half: `dst[2 * i + layout] = a[i] * scalar`.

The exact product is rounded once, ties away from zero. The mask selects lanes of `a`. All other lanes of `dst` become
0.

- `T`, `U`: (half, float32)
- `layout`: `RegLayout.ZERO` (default) or `ONE`
"""

class _CreateMask(Op):
    def __call__(self) -> MaskReg:
        """A fixed mask for the N lanes of a `RegTensor[T, trait]`."""

CreateMask: _CreateMask
"""
```py
result = CreateMask[T, pattern, trait]()  # give T
```

A fixed mask for the N lanes of a `RegTensor[T, trait]`.

Lane i is active: always for ALL; never for ALLF; if `i < n` for VLn; if `i % 3 == 0` for M3 and `i % 4 == 0` for M4; if
`i < N / 2` for H and `i < N / 4` for Q. An active lane sets bit `i * 256 / N`; all other bits are 0.

- `T`: any type
- `pattern`: `MaskPattern.ALL` (default), `VL1`, `VL2`, `VL3`, `VL4`, `VL8`, `VL16`, `VL32`, `VL64`, `VL128`, `M3`,
  `M4`, `H`, `Q` or `ALLF`
- `trait`: `RegTrait.RegTraitNumOne` (default) or `RegTraitNumTwo`
"""

class _UpdateMask(Op):
    def __call__(self, count: Any) -> MaskReg:
        """The mask for the next register of `count` elements: of its N lanes, lane i is active if `i < count`."""

UpdateMask: _UpdateMask
"""
```py
result = UpdateMask[T, trait](count)  # give T; updates count
```

The mask for the next register of `count` elements: of its N lanes, lane i is active if `i < count`.

The variable `count` then becomes `max(count - N, 0)`. An active lane sets bit `i * 256 / N`; other bits are 0.

- `T`: any type
- `trait`: `RegTrait.RegTraitNumOne` (default) or `RegTraitNumTwo`
"""

class _Pack(Op):
    @overload
    def __call__(self, src: MaskReg) -> MaskReg:
        """A mask for lanes of half the width: bit `h + k` of `dst` is bit `2k` of `src`, for `k < 128`."""
    @overload
    def __call__(self, a: _Reg) -> _Reg:
        """Keep the low half of each lane, unclamped: `dst[i] = a[i]` in the lower half of `dst`, or with HIGHEST the upper."""
    @overload
    def __call__(self, dst: MaskReg, src: MaskReg) -> None:
        """A mask for lanes of half the width: bit `h + k` of `dst` is bit `2k` of `src`, for `k < 128`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg) -> None:
        """Keep the low half of each lane, unclamped: `dst[i] = a[i]` in the lower half of `dst`, or with HIGHEST the upper."""

Pack: _Pack
"""
```py
Pack[T, U, part](dst, a)
dst = Pack[T, U, part](a)
```

Keep the low half of each lane, unclamped: `dst[i] = a[i]` in the lower half of `dst`, or with HIGHEST the upper.

The other half becomes 0. The 64 lanes of a RegTraitNumTwo source fill all of `dst`.

- `T`, `U`: (uint8, int16), (uint8, uint16), (uint16, int32), (uint16, uint32), (uint32, int64) or (uint32, uint64)
- `part`: `HighLowPart.LOWEST` (default) or `HIGHEST`
- Takes register pairs too

```py
Pack[part](dst, src)
dst = Pack[part](src)
```

A mask for lanes of half the width: bit `h + k` of `dst` is bit `2k` of `src`, for `k < 128`.

`h` is 0 for LOWEST and 128 for HIGHEST. The other half of `dst` is 0.

- `part`: `HighLowPart.LOWEST` (default) or `HIGHEST`
"""

class _UnPack(Op):
    @overload
    def __call__(self, src: MaskReg) -> MaskReg:
        """A mask for lanes of twice the width: bit `2k` of `dst` is bit `h + k` of `src`, and odd bits are 0."""
    @overload
    def __call__(self, a: _Reg) -> _Reg:
        """Widen half of a register: `dst[i] = a[i]` from the lower half of `a`, or with HIGHEST the upper."""
    @overload
    def __call__(self, dst: MaskReg, src: MaskReg) -> None:
        """A mask for lanes of twice the width: bit `2k` of `dst` is bit `h + k` of `src`, and odd bits are 0."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg) -> None:
        """Widen half of a register: `dst[i] = a[i]` from the lower half of `a`, or with HIGHEST the upper."""

UnPack: _UnPack
"""
```py
UnPack[T, U, part](dst, a)
dst = UnPack[T, U, part](a)
```

Widen half of a register: `dst[i] = a[i]` from the lower half of `a`, or with HIGHEST the upper.

Signed lanes extend their sign. A RegTraitNumTwo destination takes all 64 lanes of `a`.

- `T`, `U`: (int16, int8), (uint16, uint8), (int32, int16), (uint32, uint16), (int64, int32) or (uint64, uint32)
- `part`: `HighLowPart.LOWEST` (default) or `HIGHEST`
- Takes register pairs too

```py
UnPack[part](dst, src)
dst = UnPack[part](src)
```

A mask for lanes of twice the width: bit `2k` of `dst` is bit `h + k` of `src`, and odd bits are 0.

`h` is 0 for LOWEST and 128 for HIGHEST.

- `part`: `HighLowPart.LOWEST` (default) or `HIGHEST`
"""

class _Interleave(Op):
    @overload
    def __call__(self, src0: MaskReg, src1: MaskReg) -> tuple[MaskReg, MaskReg]:
        """Alternate the groups of `sizeof(T)` bits of `src0` and `src1`."""
    @overload
    def __call__(self, a: _Reg, b: _Reg) -> tuple[_Reg, _Reg]:
        """Alternate the lanes of two registers: `dst0` and then `dst1` hold `a[0], b[0], a[1], b[1], ...`."""
    @overload
    def __call__(self, dst0: MaskReg, dst1: MaskReg, src0: MaskReg, src1: MaskReg) -> None:
        """Alternate the groups of `sizeof(T)` bits of `src0` and `src1`."""
    @overload
    def __call__(self, dst0: _Reg, dst1: _Reg, a: _Reg, b: _Reg) -> None:
        """Alternate the lanes of two registers: `dst0` and then `dst1` hold `a[0], b[0], a[1], b[1], ...`."""

Interleave: _Interleave
"""
```py
Interleave[T](dst0, dst1, a, b)
dst0, dst1 = Interleave[T](a, b)
```

Alternate the lanes of two registers: `dst0` and then `dst1` hold `a[0], b[0], a[1], b[1], ...`.

The destinations must differ. A 64-bit type needs RegTraitNumTwo.

- `T`: any type
- Takes register pairs too

```py
Interleave[T](dst0, dst1, src0, src1)  # give T
dst0, dst1 = Interleave[T](src0, src1)  # give T
```

Alternate the groups of `sizeof(T)` bits of `src0` and `src1`. `dst0` gets the first half, `dst1` the rest.

- `T`: any type of 1, 2 or 4 bytes
"""

class _DeInterleave(Op):
    @overload
    def __call__(self, src0: MaskReg, src1: MaskReg) -> tuple[MaskReg, MaskReg]:
        """Of the groups of `sizeof(T)` bits of `src0` and then `src1`, `dst0` gets the even ones and `dst1` the odd."""
    @overload
    def __call__(self, a: _Reg, b: _Reg) -> tuple[_Reg, _Reg]:
        """Undo Interleave: of `a` followed by `b`, `dst0` gets the even lanes and `dst1` the odd ones."""
    @overload
    def __call__(self, dst0: MaskReg, dst1: MaskReg, src0: MaskReg, src1: MaskReg) -> None:
        """Of the groups of `sizeof(T)` bits of `src0` and then `src1`, `dst0` gets the even ones and `dst1` the odd."""
    @overload
    def __call__(self, dst0: _Reg, dst1: _Reg, a: _Reg, b: _Reg) -> None:
        """Undo Interleave: of `a` followed by `b`, `dst0` gets the even lanes and `dst1` the odd ones."""

DeInterleave: _DeInterleave
"""
```py
DeInterleave[T](dst0, dst1, a, b)
dst0, dst1 = DeInterleave[T](a, b)
```

Undo Interleave: of `a` followed by `b`, `dst0` gets the even lanes and `dst1` the odd ones.

The destinations must differ. A 64-bit type needs RegTraitNumTwo.

- `T`: any type
- Takes register pairs too

```py
DeInterleave[T](dst0, dst1, src0, src1)  # give T
dst0, dst1 = DeInterleave[T](src0, src1)  # give T
```

Of the groups of `sizeof(T)` bits of `src0` and then `src1`, `dst0` gets the even ones and `dst1` the odd.

- `T`: any type of 1, 2 or 4 bytes
"""

class _MaskGenWithRegTensor(Op):
    @overload
    def __call__(self, src: _Reg) -> MaskReg:
        """Expand packed bits: of the N lanes of `T`, lane i is active if bit `offset * N + i` of `src` is set."""
    @overload
    def __call__(self, dst: MaskReg, src: _Reg) -> None:
        """Expand packed bits: of the N lanes of `T`, lane i is active if bit `offset * N + i` of `src` is set."""

MaskGenWithRegTensor: _MaskGenWithRegTensor
"""
```py
MaskGenWithRegTensor[T, offset](dst, src)  # give offset
dst = MaskGenWithRegTensor[T, offset](src)  # give offset
```

Expand packed bits: of the N lanes of `T`, lane i is active if bit `offset * N + i` of `src` is set.

An active lane sets all its `sizeof(T)` bits. `offset` is below 16 for a 16-bit type, and below 32 for a 32-bit one.

- `T`: any type of 2 or 4 bytes
- `offset`: 0 to 31
"""

class _MoveMask(Op):
    def __call__(self) -> MaskReg:
        """The mask that the host gave to `SetVectorMask`: lane i is active if bit i of its 128 bits is set."""

MoveMask: _MoveMask
"""
```py
result = MoveMask[T]()  # give T
```

The mask that the host gave to `SetVectorMask`: lane i is active if bit i of its 128 bits is set.

An active lane sets all its `sizeof(T)` bits. Before any `SetVectorMask`, every lane is active.

- `T`: any type of 2 or 4 bytes
"""

class _CreateAddrReg(Op):
    @overload
    def __call__(self, index0: Any, stride0: Any) -> AddrReg:
        """An AddrReg with the byte offset `sizeof(T) * (index0 * stride0 + index1 * stride1 + ...)`, modulo `2**32`."""
    @overload
    def __call__(self, index0: Any, stride0: Any, index1: Any, stride1: Any) -> AddrReg:
        """An AddrReg with the byte offset `sizeof(T) * (index0 * stride0 + index1 * stride1 + ...)`, modulo `2**32`."""
    @overload
    def __call__(self, index0: Any, stride0: Any, index1: Any, stride1: Any, index2: Any, stride2: Any) -> AddrReg:
        """An AddrReg with the byte offset `sizeof(T) * (index0 * stride0 + index1 * stride1 + ...)`, modulo `2**32`."""
    @overload
    def __call__(self, index0: Any, stride0: Any, index1: Any, stride1: Any, index2: Any, stride2: Any, index3: Any, stride3: Any) -> AddrReg:
        """An AddrReg with the byte offset `sizeof(T) * (index0 * stride0 + index1 * stride1 + ...)`, modulo `2**32`."""

CreateAddrReg: _CreateAddrReg
"""
```py
result = CreateAddrReg[T](index0, stride0)  # give T
result = CreateAddrReg[T](index0, stride0, index1, stride1)  # give T
result = CreateAddrReg[T](index0, stride0, index1, stride1, index2, stride2)  # give T
result = CreateAddrReg[T](index0, stride0, index1, stride1, index2, stride2, index3, stride3)  # give T
```

An AddrReg with the byte offset `sizeof(T) * (index0 * stride0 + index1 * stride1 + ...)`, modulo `2**32`.

The device ignores the indices and uses the counters of the innermost loops, outermost first: pass those.

- `T`: any type
"""

class _LoadAlign(Op):
    @overload
    def __call__(self, src: UBuf[Any], block_stride: Any, mask: MaskReg = ...) -> Any:
        """Load eight blocks of 32 bytes: block j of `dst` comes from `32 * j * block_stride` bytes after `src`."""
    @overload
    def __call__(self, src: UBuf[Any], block_stride: Any, repeat_stride: Any, mask: MaskReg = ...) -> _Reg:
        """Load eight blocks of 32 bytes, `block_stride` blocks apart."""
    @overload
    def __call__(self, src: UBuf[Any]) -> Any:
        """Load a register."""
    @overload
    def __call__(self, src: UBuf[Any], stride: Any) -> Any:
        """Load a register."""
    @overload
    def __call__(self, src: UBuf[Any], offset: AddrReg) -> Any:
        """Load a register."""
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any], block_stride: Any, mask: MaskReg) -> None:
        """Load eight blocks of 32 bytes: block j of `dst` comes from `32 * j * block_stride` bytes after `src`."""
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any], block_stride: Any, repeat_stride: Any, mask: MaskReg) -> None:
        """Load eight blocks of 32 bytes, `block_stride` blocks apart."""
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any]) -> None:
        """Load a register."""
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any], stride: Any) -> None:
        """Load a register."""
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any], offset: AddrReg) -> None:
        """Load a register."""
    @overload
    def __call__(self, dst0: _Reg, dst1: _Reg, src: UBuf[Any]) -> None:
        """Load 512 bytes from a multiple of 32: the even elements into `dst0`, and the odd ones into `dst1`."""
    @overload
    def __call__(self, dst0: _Reg, dst1: _Reg, src: UBuf[Any], stride: Any) -> None:
        """Load 512 bytes from a multiple of 32: the even elements into `dst0`, and the odd ones into `dst1`."""
    @overload
    def __call__(self, dst0: _Reg, dst1: _Reg, src: UBuf[Any], offset: AddrReg) -> None:
        """Load 512 bytes from a multiple of 32: the even elements into `dst0`, and the odd ones into `dst1`."""
    @overload
    def __call__(self, dst: MaskReg, src: UBuf[Any]) -> None:
        """Load a mask."""
    @overload
    def __call__(self, dst: MaskReg, src: UBuf[Any], stride: Any) -> None:
        """Load a mask."""
    @overload
    def __call__(self, dst: MaskReg, src: UBuf[Any], offset: AddrReg) -> None:
        """Load a mask."""

LoadAlign: _LoadAlign
"""
```py
LoadAlign[T, dist](dst, src)
dst = LoadAlign[T, dist](src)
LoadAlign[T, postMode, dist](dst, src, stride)  # give postMode; updates src
dst = LoadAlign[T, postMode, dist](src, stride)  # give postMode; updates src
LoadAlign[T, dist](dst, src, offset)
dst = LoadAlign[T, dist](src, offset)
```

Load a register. With `M[j]` the j-th element in memory, lane i of `dst` is, for each `dist`:

- NORM: `M[i]`, from 256 bytes (512 for a pair).
- BRC: `M[0]`.
- US: `M[i // 2]`, from 128 bytes.
- DS: `M[2 * i]`, from 512 bytes.
- UNPACK: `M[i // 2]` in even lanes and 0 in odd ones, from 128 bytes. So it zero-extends, signed types too.
- UNPACK4: `M[i // 4]` in every fourth lane and 0 in the rest, from 64 bytes.
- BLK: the first 32 bytes, eight times over.
- E2B: `M[j]` throughout the j-th block of 32 bytes, from 8 elements.

The suffix of `dist`, not `T`, gives the size of these elements and lanes. The address must be a multiple of 32, or of
the bytes read if those are fewer. A 64-bit type or a pair allows only NORM. Lanes from beyond the array are undefined.

With no `stride` or `offset`, the address is `src`. With `stride`, the address is `src`, which then moves by that many
elements of `T`: zero or negative too. With an AddrReg, the address is `src` plus `offset` bytes.

- `T`: any type
- `dist`: `LoadDist.DIST_NORM` (default), `DIST_BRC_B8`, `DIST_BRC_B16`, `DIST_BRC_B32`, `DIST_US_B8`, `DIST_US_B16`,
  `DIST_DS_B8`, `DIST_DS_B16`, `DIST_UNPACK_B8`, `DIST_UNPACK_B16`, `DIST_UNPACK_B32`, `DIST_UNPACK4_B8`, `DIST_BLK`,
  `DIST_E2B_B16` or `DIST_E2B_B32`
- `postMode`: `PostLiteral.POST_MODE_UPDATE`
- Takes register pairs too

```py
LoadAlign[T, dataMode](dst, src, block_stride, mask)  # give dataMode
dst = LoadAlign[T, dataMode](src, block_stride, mask=all)  # give dataMode
```

Load eight blocks of 32 bytes: block j of `dst` comes from `32 * j * block_stride` bytes after `src`.

It is read whole if any of mask bits `32j` to `32j + 31` is set; otherwise it is 0 and is not accessed. `src` must be a
multiple of 32. Only the low 16 bits of the stride count, and 0 repeats one block.

- `T`: any type of 1, 2 or 4 bytes
- `dataMode`: `DataCopyMode.DATA_BLOCK_COPY`

```py
LoadAlign[T, dataMode, postMode](dst, src, block_stride, repeat_stride, mask)  # give dataMode, postMode; updates src
# give dataMode, postMode; updates src
dst = LoadAlign[T, dataMode, postMode](src, block_stride, repeat_stride, mask=all)
```

Load eight blocks of 32 bytes, `block_stride` blocks apart. One with none of its 32 mask bits set is 0.

POST_MODE_UPDATE starts at `src`, and then moves it by the low 16 bits of `repeat_stride`, in blocks. POST_MODE_NORMAL
starts `repeat_stride` blocks after `src`, and leaves it.

- `T`: any type of 1, 2 or 4 bytes
- `dataMode`: `DataCopyMode.DATA_BLOCK_COPY`
- `postMode`: `PostLiteral.POST_MODE_NORMAL` or `POST_MODE_UPDATE`

```py
LoadAlign[T, dist](dst0, dst1, src)  # give dist
dst0, dst1 = LoadAlign[T, dist](src)  # give dist
LoadAlign[T, postMode, dist](dst0, dst1, src, stride)  # give postMode, dist; updates src
dst0, dst1 = LoadAlign[T, postMode, dist](src, stride)  # give postMode, dist; updates src
LoadAlign[T, dist](dst0, dst1, src, offset)  # give dist
dst0, dst1 = LoadAlign[T, dist](src, offset)  # give dist
```

Load 512 bytes from a multiple of 32: the even elements into `dst0`, and the odd ones into `dst1`.

The suffix of `dist`, not `T`, gives the size of an element. Lanes from beyond the array are undefined.

With no `stride` or `offset`, the address is `src`. With `stride`, the address is `src`, which then moves by that many
elements of `T`: zero or negative too. With an AddrReg, the address is `src` plus `offset` bytes.

- `T`: any type
- `dist`: `LoadDist.DIST_DINTLV_B8`, `DIST_DINTLV_B16` or `DIST_DINTLV_B32`
- `postMode`: `PostLiteral.POST_MODE_UPDATE`

```py
LoadAlign[T, dist](dst, src)
dst = LoadAlign[T, dist](src)
LoadAlign[T, postMode, dist](dst, src, stride)  # give postMode; updates src
dst = LoadAlign[T, postMode, dist](src, stride)  # give postMode; updates src
LoadAlign[T, dist](dst, src, offset)
dst = LoadAlign[T, dist](src, offset)
```

Load a mask. With `B[k]` bit `k % 8` of byte `k // 8` in memory, bit k of `dst` is, for each `dist`:

- NORM: `B[k]`, from 32 bytes.
- US: `B[k // 2]`, from 16 bytes.
- DS: `B[2 * k]`, from 64 bytes.

The address must be a multiple of 32, or of 16 for US. `T` has no effect. The value form loads a mask only if `dist` is
written.

With no `stride` or `offset`, the address is `src`. With `stride`, the address is `src`, which then moves by that many
bytes: zero or negative too. With an AddrReg, the address is `src` plus `offset` bytes.

- `T`: any type
- `dist`: `MaskDist.DIST_NORM` (default), `DIST_US` or `DIST_DS`
- `postMode`: `PostLiteral.POST_MODE_UPDATE`
"""

class _StoreAlign(Op):
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, block_stride: Any, mask: MaskReg) -> None:
        """Store eight blocks of 32 bytes: block j of `src` goes `32 * j * block_stride` bytes after `dst`."""
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, block_stride: Any, repeat_stride: Any, mask: MaskReg) -> None:
        """Store the active lanes of eight blocks of 32 bytes, `block_stride` blocks apart."""
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, mask: MaskReg) -> None:
        """Store the active lanes of a register."""
    @overload
    def __call__(self, dst: UBuf[Any], src: MaskReg) -> None:
        """Store a mask: NORM writes bit k to bit `k % 8` of byte `k // 8`, and PACK does so for the even bits."""
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, stride: Any, mask: MaskReg) -> None:
        """Store the active lanes of a register."""
    @overload
    def __call__(self, dst: UBuf[Any], src: MaskReg, stride: Any) -> None:
        """Store a mask: NORM writes bit k to bit `k % 8` of byte `k // 8`, and PACK does so for the even bits."""
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, offset: AddrReg, mask: MaskReg) -> None:
        """Store the active lanes of a register."""
    @overload
    def __call__(self, dst: UBuf[Any], src: MaskReg, offset: AddrReg) -> None:
        """Store a mask: NORM writes bit k to bit `k % 8` of byte `k // 8`, and PACK does so for the even bits."""
    @overload
    def __call__(self, dst: UBuf[Any], src0: _Reg, src1: _Reg, mask: MaskReg) -> None:
        """Store 512 bytes at a multiple of 32: lane i of `src0` to element `2i`, and of `src1` to element `2i + 1`."""
    @overload
    def __call__(self, dst: UBuf[Any], src0: _Reg, src1: _Reg, offset: AddrReg, mask: MaskReg) -> None:
        """Store 512 bytes at a multiple of 32: lane i of `src0` to element `2i`, and of `src1` to element `2i + 1`."""

StoreAlign: _StoreAlign
"""
```py
StoreAlign[T, dist](dst, src, mask)
StoreAlign[T, postMode, dist](dst, src, stride, mask)  # give postMode; updates dst
StoreAlign[T, dist](dst, src, offset, mask)
```

Store the active lanes of a register. The bytes of an inactive lane stay; nothing closes up. For each `dist`:

- NORM: lane i goes to element i, over 256 bytes (512 for a pair).
- FIRST_ELEMENT: lane 0 alone is stored, whatever the mask.
- PACK: the low half of lane i goes to the i-th element of that half size, over 128 bytes. Nothing saturates.
- PACK4: the low byte of lane i goes to byte i, over 64 bytes.

The suffix of `dist`, if it has one, gives the size of a lane and the width at which the mask is read. The address must
be a multiple of 32, or of the element's size for FIRST_ELEMENT. A 64-bit type allows NORM and PACK_B64; a pair allows
only NORM.

With no `stride` or `offset`, the address is `dst`. With `stride`, the address is `dst`, which then moves by that many
elements of `T`: zero or negative too. The second 256 bytes of a pair go `stride` elements on if that is nearer than 256
bytes. With an AddrReg, the address is `dst` plus `offset` bytes.

- `T`: any type
- `dist`: `StoreDist.DIST_NORM` (default), `DIST_NORM_B8`, `DIST_NORM_B16`, `DIST_NORM_B32`, `DIST_PACK_B16`,
  `DIST_PACK_B32`, `DIST_PACK_B64`, `DIST_PACK4_B32`, `DIST_FIRST_ELEMENT_B8`, `DIST_FIRST_ELEMENT_B16` or
  `DIST_FIRST_ELEMENT_B32`
- `postMode`: `PostLiteral.POST_MODE_UPDATE`
- Takes register pairs too

```py
StoreAlign[T, dataMode](dst, src, block_stride, mask)  # give dataMode
```

Store eight blocks of 32 bytes: block j of `src` goes `32 * j * block_stride` bytes after `dst`.

Only active lanes are written. `dst` must be a multiple of 32, and only the low 16 bits of the stride count.

- `T`: any type of 1, 2 or 4 bytes
- `dataMode`: `DataCopyMode.DATA_BLOCK_COPY`

```py
StoreAlign[T, dataMode, postMode](dst, src, block_stride, repeat_stride, mask)  # give dataMode, postMode; updates dst
```

Store the active lanes of eight blocks of 32 bytes, `block_stride` blocks apart.

POST_MODE_UPDATE starts at `dst`, and then moves it by the low 16 bits of `repeat_stride`, in blocks. POST_MODE_NORMAL
starts `repeat_stride` blocks after `dst`, and leaves it.

- `T`: any type of 1, 2 or 4 bytes
- `dataMode`: `DataCopyMode.DATA_BLOCK_COPY`
- `postMode`: `PostLiteral.POST_MODE_NORMAL` or `POST_MODE_UPDATE`

```py
StoreAlign[T, dist](dst, src)
StoreAlign[T, postMode, dist](dst, src, stride)  # give postMode; updates dst
StoreAlign[T, dist](dst, src, offset)
```

Store a mask: NORM writes bit k to bit `k % 8` of byte `k // 8`, and PACK does so for the even bits.

That is 32 or 16 bytes, and the address must be a multiple of as many. `T` has no effect.

With no `stride` or `offset`, the address is `dst`. With `stride`, the address is `dst`, which then moves by that many
bytes: zero or negative too. With an AddrReg, the address is `dst` plus `offset` bytes.

- `T`: any type
- `dist`: `MaskDist.DIST_NORM` (default) or `DIST_PACK`
- `postMode`: `PostLiteral.POST_MODE_UPDATE`

```py
StoreAlign[T, dist](dst, src0, src1, mask)  # give dist
StoreAlign[T, dist](dst, src0, src1, offset, mask)  # give dist
```

Store 512 bytes at a multiple of 32: lane i of `src0` to element `2i`, and of `src1` to element `2i + 1`.

The mask is ignored. The suffix of `dist`, not `T`, gives the size of an element.

With no `stride` or `offset`, the address is `dst`. With an AddrReg, the address is `dst` plus `offset` bytes.

- `T`: any type
- `dist`: `StoreDist.DIST_INTLV_B8`, `DIST_INTLV_B16` or `DIST_INTLV_B32`
"""

class _GatherB(Op):
    @overload
    def __call__(self, src: UBuf[Any], index: _Reg, mask: MaskReg = ...) -> _Reg:
        """Gather eight blocks: block j of `dst` is the 32 bytes that lie `index[j]` bytes after `src`."""
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any], index: _Reg, mask: MaskReg) -> None:
        """Gather eight blocks: block j of `dst` is the 32 bytes that lie `index[j]` bytes after `src`."""

GatherB: _GatherB
"""
```py
GatherB[T](dst, src, index, mask)
dst = GatherB[T](src, index, mask=all)
```

Gather eight blocks: block j of `dst` is the 32 bytes that lie `index[j]` bytes after `src`.

The mask belongs to the indices: if 32-bit lane j is inactive, block j is 0 and is not accessed. Each active block must
start inside the array, at a multiple of 32.

- `T`: any type
"""

class _Gather(Op):
    @overload
    def __call__(self, src: UBuf[Any], index: _Reg, mask: MaskReg = ...) -> _Reg:
        """An active lane i of `dst` is `src[index[i]]`."""
    @overload
    def __call__(self, a: _Reg, index: _Reg) -> _Reg:
        """Look lanes up in a register: `dst[i] = a[index[i] % lanes]`."""
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any], index: _Reg, mask: MaskReg) -> None:
        """An active lane i of `dst` is `src[index[i]]`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, index: _Reg) -> None:
        """Look lanes up in a register: `dst[i] = a[index[i] % lanes]`."""

Gather: _Gather
"""
```py
Gather[T, U, I](dst, src, index, mask)
dst = Gather[T, U, I](src, index, mask=all)
```

An active lane i of `dst` is `src[index[i]]`. An inactive lane is 0, and its index is not used.

`T` is the type `U` of memory, except that 8-bit elements are zero-extended into 16-bit lanes, int8 too. The index type
`I` is uint16 for 8- and 16-bit elements, uint32 for 32-bit ones, and uint32 or uint64 (of which the low 32 bits count)
for 64-bit ones.

- `T`: any type of 2, 4 or 8 bytes
- `U`: any type
- `I`: uint16, uint32, uint64
- Takes register pairs too

```py
Gather[T, U](dst, a, index)
dst = Gather[T, U](a, index)
```

Look lanes up in a register: `dst[i] = a[index[i] % lanes]`. The index is unsigned and as wide as the data.

- `T`: any type of 1, 2 or 4 bytes
- `U`: uint8, uint16, uint32
"""

class _Scatter(Op):
    def __call__(self, dst: UBuf[Any], src: _Reg, index: _Reg, mask: MaskReg) -> None:
        """An active lane i of `src` is written to `dst[index[i]]`."""

Scatter: _Scatter
"""
```py
Scatter[T, I](dst, src, index, mask)
```

An active lane i of `src` is written to `dst[index[i]]`. The index types are those of Gather.

An 8-bit register has only 128 indices: lane `2i` goes to `dst[index[i]]`, under a 16-bit mask. Among equal indices the
device lets any lane win; here it is the highest.

- `T`: any type
- `I`: uint16, uint32, uint64
- Takes register pairs too
"""

class _Squeeze(Op):
    @overload
    def __call__(self, a: _Reg, mask: MaskReg) -> _Reg:
        """Compact: the active lanes of `a`, in order and with their bits unchanged, fill `dst` from lane 0."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, mask: MaskReg) -> None:
        """Compact: the active lanes of `a`, in order and with their bits unchanged, fill `dst` from lane 0."""

Squeeze: _Squeeze
"""
```py
Squeeze[T, store](dst, a, mask)
dst = Squeeze[T, store](a, mask)
```

Compact: the active lanes of `a`, in order and with their bits unchanged, fill `dst` from lane 0. The rest is 0.

STORE_REG also leaves their size in bytes for the next `StoreUnAlign(pointer, dst, stream)`, which stores that much and
adds it to AR. That store must come before the next STORE_REG Squeeze.

- `T`: int8, uint8, int16, uint16, int32, uint32, half, bfloat16, float32, hifloat8, fp8_e4m3fn, fp8_e5m2, fp8_e8m0
- `store`: `GatherMaskMode.NO_STORE_REG` (default) or `STORE_REG`
"""

class _Unsqueeze(Op):
    @overload
    def __call__(self, mask: MaskReg) -> _Reg:
        """Count active lanes: `dst[i]` is the number of them below lane i, for every i."""
    @overload
    def __call__(self, dst: _Reg, mask: MaskReg) -> None:
        """Count active lanes: `dst[i]` is the number of them below lane i, for every i."""

Unsqueeze: _Unsqueeze
"""
```py
Unsqueeze[T](dst, mask)
dst = Unsqueeze[T](mask)  # give T
```

Count active lanes: `dst[i]` is the number of them below lane i, for every i.

That is where Squeeze puts lane i, so `Gather` by it spreads squeezed data out again. int8 wraps past 127.

- `T`: int8, uint8, int16, uint16, int32, uint32
"""

class _Reduce(Op):
    @overload
    def __call__(self, a: _Reg, mask: MaskReg = ...) -> _Reg:
        """Reduce the active lanes of `a` into `dst[0]`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, mask: MaskReg) -> None:
        """Reduce the active lanes of `a` into `dst[0]`."""

Reduce: _Reduce
"""
```py
Reduce[type, T, U, mode](dst, a, mask)
dst = Reduce[type, T, U, mode](a, mask=all)
```

Reduce the active lanes of `a` into `dst[0]`.

SUM adds neighbours in a balanced tree, rounding each sum; 16-bit integers sum into 32 bits. MAX and MIN also put the
number of the first lane with that value in `dst[1]`, as unsigned bits. A NaN wins, and -0 is below +0. Inactive lanes
count as 0 for SUM, as the lowest value or -inf for MAX, and as the highest or +inf for MIN. All other lanes of `dst`
become 0.

- `T`, `U`: (int32, int16), (int32, int32), (uint32, uint16), (uint32, uint32), (int64, int64), (uint64, uint64), (half,
  half), (float32, float32), (int16, int16) or (uint16, uint16)
- `type`: `ReduceType.SUM` (default), `MAX` or `MIN`
- Takes register pairs too
"""

class _ReduceDataBlock(Op):
    @overload
    def __call__(self, a: _Reg, mask: MaskReg = ...) -> _Reg:
        """Reduce each 32-byte block: `dst[k]` comes from the active lanes of block k of `a`, for k below 8."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, mask: MaskReg) -> None:
        """Reduce each 32-byte block: `dst[k]` comes from the active lanes of block k of `a`, for k below 8."""

ReduceDataBlock: _ReduceDataBlock
"""
```py
ReduceDataBlock[type, T, mode](dst, a, mask)
dst = ReduceDataBlock[type, T, mode](a, mask=all)
```

Reduce each 32-byte block: `dst[k]` comes from the active lanes of block k of `a`, for k below 8.

The order, NaNs and inactive lanes are as in Reduce, but there is no lane number. All other lanes become 0.

- `T`: int16, uint16, int32, uint32, half, float32
- `type`: `ReduceType.SUM` (default), `MAX` or `MIN`

```py
ReduceDataBlock[type, T, U, mode](dst, a, mask)
dst = ReduceDataBlock[type, T, U, mode](a, mask=all)
```

Reduce each 32-byte block, naming both types: `dst[k]` comes from the active lanes of block k, for k below 8.

This form sums 16-bit integers into 32 bits. All other lanes become 0.

- `T`, `U`: (int32, int16), (int32, int32), (uint32, uint16), (uint32, uint32), (half, half), (float32, float32),
  (int16, int16) or (uint16, uint16)
- `type`: `ReduceType.SUM` (default), `MAX` or `MIN`
"""

class _PairReduceElem(Op):
    @overload
    def __call__(self, a: _Reg, mask: MaskReg = ...) -> _Reg:
        """Add neighbours: `dst[i] = a[2 * i] + a[2 * i + 1]`."""
    @overload
    def __call__(self, dst: _Reg, a: _Reg, mask: MaskReg) -> None:
        """Add neighbours: `dst[i] = a[2 * i] + a[2 * i + 1]`."""

PairReduceElem: _PairReduceElem
"""
```py
PairReduceElem[type, T, mode](dst, a, mask)
dst = PairReduceElem[type, T, mode](a, mask=all)
```

Add neighbours: `dst[i] = a[2 * i] + a[2 * i + 1]`.

Inactive lanes of `a` count as +0. The upper half of `dst` becomes 0.

- `T`: half, float32
- `type`: `PairReduce.SUM` (default)
"""

class _Histograms(Op):
    def __call__(self, dst: _Reg, a: _Reg, mask: MaskReg) -> None:
        """Count byte values: `dst[j]` grows by the number of active lanes of `a` that equal v."""

Histograms: _Histograms
"""
```py
Histograms[T, U, mode, type](dst, a, mask)  # give mode, type
```

Count byte values: `dst[j]` grows by the number of active lanes of `a` that equal v.

v is j for BIN0 and 128 + j for BIN1. ACCUMULATE counts the lanes that are at most v, from 0 in both cases. Counts wrap
at 65536. The mask selects lanes of `a` only. The source type is the first template argument.

- `T`, `U`: (uint8, uint16)
- `mode`: `HistogramsBinType.BIN0` or `BIN1`
- `type`: `HistogramsType.FREQUENCY` or `ACCUMULATE`
"""

class _LocalMemBar(Op):
    def __call__(self) -> None:
        """Make later accesses of class `dst` wait for all earlier ones of class `src`."""

LocalMemBar: _LocalMemBar
"""
```py
LocalMemBar[src, dst]()  # give src, dst
```

Make later accesses of class `dst` wait for all earlier ones of class `src`.

The device orders instructions by their registers, never by their addresses, so two accesses to the same bytes need a
barrier if one is a store. It changes no value here; `check` finds the missing ones.

- `src`: `MemType.VEC_STORE`, `VEC_LOAD`, `SCALAR_STORE`, `SCALAR_LOAD`, `VEC_ALL` or `SCALAR_ALL`
- `dst`: `MemType.VEC_STORE`, `VEC_LOAD`, `SCALAR_STORE`, `SCALAR_LOAD`, `VEC_ALL` or `SCALAR_ALL`
"""

class _LoadUnAlignPre(Op):
    @overload
    def __call__(self, src: UBuf[Any]) -> UnalignRegForLoad:
        """Start a stream of LoadUnAlign at `src`: `ureg` gets the aligned 32 bytes in which that address lies."""
    @overload
    def __call__(self, src: UBuf[Any], offset: AddrReg) -> UnalignRegForLoad:
        """Start a stream of LoadUnAlign at `src` plus the bytes of `offset`."""
    @overload
    def __call__(self, ureg: UnalignRegForLoad, src: UBuf[Any]) -> None:
        """Start a stream of LoadUnAlign at `src`: `ureg` gets the aligned 32 bytes in which that address lies."""
    @overload
    def __call__(self, ureg: UnalignRegForLoad, src: UBuf[Any], offset: AddrReg) -> None:
        """Start a stream of LoadUnAlign at `src` plus the bytes of `offset`."""

LoadUnAlignPre: _LoadUnAlignPre
"""
```py
LoadUnAlignPre[T](ureg, src)
ureg = LoadUnAlignPre[T](src)
```

Start a stream of LoadUnAlign at `src`: `ureg` gets the aligned 32 bytes in which that address lies.

- `T`: any type

```py
LoadUnAlignPre[T](ureg, src, offset)
ureg = LoadUnAlignPre[T](src, offset)
```

Start a stream of LoadUnAlign at `src` plus the bytes of `offset`. Repeat it for each new `offset`.

- `T`: any type
"""

class _LoadUnAlign(Op):
    @overload
    def __call__(self, ureg: UnalignRegForLoad, src: UBuf[Any]) -> _Reg:
        """Load the 256 bytes at `src`, and prime `ureg` for the next 256."""
    @overload
    def __call__(self, ureg: UnalignRegForLoad, src: UBuf[Any], stride: Any) -> _Reg:
        """Load a whole register at `src`; then move `src` by `stride` elements, and prime `ureg` for that address."""
    @overload
    def __call__(self, ureg: UnalignRegForLoad, src: UBuf[Any], offset: AddrReg, stride: Any) -> _Reg:
        """Load the 256 bytes at `src` plus `offset`; then add `stride` elements to `offset`, and prime `ureg` there."""
    @overload
    def __call__(self, dst: _Reg, ureg: UnalignRegForLoad, src: UBuf[Any]) -> None:
        """Load the 256 bytes at `src`, and prime `ureg` for the next 256."""
    @overload
    def __call__(self, dst: _Reg, ureg: UnalignRegForLoad, src: UBuf[Any], stride: Any) -> None:
        """Load a whole register at `src`; then move `src` by `stride` elements, and prime `ureg` for that address."""
    @overload
    def __call__(self, dst: _Reg, ureg: UnalignRegForLoad, src: UBuf[Any], offset: AddrReg, stride: Any) -> None:
        """Load the 256 bytes at `src` plus `offset`; then add `stride` elements to `offset`, and prime `ureg` there."""

LoadUnAlign: _LoadUnAlign
"""
```py
LoadUnAlign[T](dst, ureg, src)  # updates ureg
dst = LoadUnAlign[T](ureg, src)  # updates ureg
```

Load the 256 bytes at `src`, and prime `ureg` for the next 256.

The bytes before the first 32-byte boundary after `src` come from `ureg`, not from memory. They are stale unless
LoadUnAlignPre or the previous load primed it for this address.

- `T`: any type

```py
LoadUnAlign[T, postMode](dst, ureg, src, stride)  # updates ureg, src
dst = LoadUnAlign[T, postMode](ureg, src, stride)  # updates ureg, src
```

Load a whole register at `src`; then move `src` by `stride` elements, and prime `ureg` for that address.

The bytes before the first 32-byte boundary after `src` come from `ureg`, so start with LoadUnAlignPre. The second 256
bytes of a pair come from `stride` elements on if that is nearer than 256 bytes.

- `T`: any type
- `postMode`: `PostLiteral.POST_MODE_UPDATE` (default)
- Takes register pairs too

```py
LoadUnAlign[T](dst, ureg, src, offset, stride)  # updates ureg, offset
dst = LoadUnAlign[T](ureg, src, offset, stride)  # updates ureg, offset
```

Load the 256 bytes at `src` plus `offset`; then add `stride` elements to `offset`, and prime `ureg` there.

The bytes before the first 32-byte boundary come from `ureg`, so start with LoadUnAlignPre. For a 64-bit type the stride
counts 4 bytes, not 8.

- `T`: any type
"""

class _Load(Op):
    @overload
    def __call__(self, src: UBuf[Any]) -> _Reg:
        """Lane i of `dst` is `src[i]`, at any element's address."""
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any]) -> None:
        """Lane i of `dst` is `src[i]`, at any element's address."""

Load: _Load
"""
```py
Load[T](dst, src)
dst = Load[T](src)
```

Lane i of `dst` is `src[i]`, at any element's address. Lanes from beyond the array are undefined.

- `T`: any type
"""

class _StoreUnAlign(Op):
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, ureg: UnalignRegForStore, count: Any) -> None:
        """Append the first `count` lanes of `src` to the stream at `dst`, and move `dst` past them."""
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, ureg: UnalignRegForStore, offset: AddrReg) -> None:
        """Append all of `src` to the stream at `dst` plus the bytes of `offset`, and add 256 to `offset`."""
    @overload
    def __call__(self, dst: UBuf[Any], src: MaskReg, ureg: UnalignRegForStore) -> None:
        """Append one bit for each lane of `T` to the stream at `dst`, and move `dst` past them."""
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, ureg: UnalignRegForStore) -> None:
        """Append as many bytes of `src` as the last STORE_REG Squeeze kept, at `dst` plus the bytes of AR."""

StoreUnAlign: _StoreUnAlign
"""
```py
StoreUnAlign[T, postMode](dst, src, ureg, count)  # updates dst, ureg
```

Append the first `count` lanes of `src` to the stream at `dst`, and move `dst` past them.

Bytes after the last 32-byte boundary wait in `ureg` for the next store, or for StoreUnAlignPost; without that they are
never written. `count` may not exceed the lanes of `src`.

- `T`: any type
- `postMode`: `PostLiteral.POST_MODE_UPDATE` (default)
- Takes register pairs too

```py
StoreUnAlign[T, postMode](dst, src, ureg, offset)  # updates ureg, offset
```

Append all of `src` to the stream at `dst` plus the bytes of `offset`, and add 256 to `offset`.

Bytes after the last 32-byte boundary wait in `ureg` for the next store, or for StoreUnAlignPost.

- `T`: any type
- `postMode`: `PostLiteral.POST_MODE_UPDATE` (default)

```py
StoreUnAlign[T](dst, src, ureg)  # updates dst, ureg
```

Append one bit for each lane of `T` to the stream at `dst`, and move `dst` past them.

That is 16 bytes for a 16-bit type and 8 for a 32-bit one, and `dst` must be a multiple of as many. End with
StoreUnAlignPost.

- `T`: any type of 2 or 4 bytes

```py
StoreUnAlign[T, postMode](dst, src, ureg)  # updates ureg
```

Append as many bytes of `src` as the last STORE_REG Squeeze kept, at `dst` plus the bytes of AR.

POST_MODE_UPDATE then adds that count to AR. `dst` never moves, so pass the same one throughout. Each such Squeeze needs
exactly one such store. Start with ClearSpr, and end with StoreUnAlignPost.

- `T`: any type
- `postMode`: `PostLiteral.POST_MODE_NORMAL` or `POST_MODE_UPDATE` (default)
"""

class _StoreUnAlignPost(Op):
    @overload
    def __call__(self, dst: UBuf[Any], ureg: UnalignRegForStore, stride: Any) -> None:
        """Write the bytes that wait in `ureg`, and empty it."""
    @overload
    def __call__(self, dst: UBuf[Any], ureg: UnalignRegForStore, offset: AddrReg) -> None:
        """Write the bytes that wait in `ureg`, and empty it."""
    @overload
    def __call__(self, dst: UBuf[Any], ureg: UnalignRegForStore) -> None:
        """Write the bytes that wait in `ureg`, and empty it."""

StoreUnAlignPost: _StoreUnAlignPost
"""
```py
StoreUnAlignPost[T, postMode](dst, ureg, stride)  # updates dst, ureg
```

Write the bytes that wait in `ureg`, and empty it.

With POST_MODE_UPDATE the stream must end at `dst`, which then moves by `stride` elements. With POST_MODE_NORMAL it must
end at `dst + stride`, and `dst` stays.

- `T`: any type
- `postMode`: `PostLiteral.POST_MODE_NORMAL` or `POST_MODE_UPDATE` (default)

```py
StoreUnAlignPost[T](dst, ureg, offset)  # updates ureg
```

Write the bytes that wait in `ureg`, and empty it. The stream must end at `dst` plus the bytes of `offset`.

- `T`: any type

```py
StoreUnAlignPost[T](dst, ureg)  # updates ureg
```

Write the bytes that wait in `ureg`, and empty it. The stream must end at `dst` plus the bytes of AR.

- `T`: any type
"""

class _Store(Op):
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg) -> None:
        """Write 256 bytes of lanes at any element's address: `dst[i] = src[i]`."""
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, count: Any) -> None:
        """`dst[i] = src[i]` for `i < count`, at any element's address."""

Store: _Store
"""
```py
Store[T](dst, src)
```

Write 256 bytes of lanes at any element's address: `dst[i] = src[i]`. Of a pair, that is the first half.

- `T`: any type
- Takes register pairs too

```py
Store[T](dst, src, count)
```

`dst[i] = src[i]` for `i < count`, at any element's address. `count` may not exceed the lanes of `src`.

- `T`: any type
- Takes register pairs too
"""

__all__ = ['ClearSpr', 'GetSpr', 'SetVectorMask', 'Add', 'Sub', 'Mul', 'Max', 'Min', 'Abs', 'Neg', 'Relu', 'Prelu',
    'Adds', 'Muls', 'Maxs', 'Mins', 'LeakyRelu', 'And', 'Or', 'Xor', 'Not', 'ShiftLefts', 'ShiftRights', 'ShiftLeft',
    'ShiftRight', 'AddC', 'SubC', 'Mull', 'Compare', 'Compares', 'Select', 'Cast', 'Truncate', 'Div', 'Sqrt', 'Exp',
    'Ln', 'Log', 'Log2', 'Log10', 'Duplicate', 'Arange', 'Move', 'MulAddDst', 'Axpy', 'MulDstAdd', 'AbsSub', 'ExpSub',
    'MulsCast', 'CreateMask', 'UpdateMask', 'Pack', 'UnPack', 'Interleave', 'DeInterleave', 'MaskGenWithRegTensor',
    'MoveMask', 'CreateAddrReg', 'LoadAlign', 'StoreAlign', 'GatherB', 'Gather', 'Scatter', 'Squeeze', 'Unsqueeze',
    'Reduce', 'ReduceDataBlock', 'PairReduceElem', 'Histograms', 'LocalMemBar', 'LoadUnAlignPre', 'LoadUnAlign', 'Load',
    'StoreUnAlign', 'StoreUnAlignPost', 'Store']
