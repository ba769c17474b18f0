// What the device's compiler provides without a declaration, as far as g++ needs it to read emitted code.
#include <cstdint>
#include <cstdio>
#include <cstring>

#define __aicore__
#define __gm__
#define __simd_callee__
#define __simd_vf__
#define __ubuf__

using half = _Float16;

struct bfloat16_t {
    uint16_t bits;
    bfloat16_t() = default;
    explicit bfloat16_t(float number)
    {
        uint32_t word;
        std::memcpy(&word, &number, 4);
        bits = number != number ? 0x7FFF : (word + 0x7FFF + (word >> 16 & 1)) >> 16;
    }
    explicit operator float() const
    {
        uint32_t word = uint32_t{bits} << 16;
        float number;
        std::memcpy(&number, &word, 4);
        return number;
    }
};

template <int>
struct Byte {
    uint8_t bits;
};
using hifloat8_t = Byte<0>;
using float8_e4m3_t = Byte<1>;
using float8_e5m2_t = Byte<2>;
using float8_e8m0_t = Byte<3>;
using float4_e2m1x2_t = Byte<4>;
using float4_e1m2x2_t = Byte<5>;
using int4x2_t = Byte<6>;

// Each is a type of its own, so that overloads tell them apart.
struct vector_u8 {}; struct vector_u16 {}; struct vector_u32 {}; struct vector_u64 {};
struct vector_s8 {}; struct vector_s16 {}; struct vector_s32 {}; struct vector_s64 {};
struct vector_f16 {}; struct vector_bf16 {}; struct vector_f32 {}; struct vector_hif8 {};
struct vector_f8e4m3 {}; struct vector_f8e5m2 {}; struct vector_f8e8m0 {};
struct vector_f4e2m1x2 {}; struct vector_f4e1m2x2 {}; struct vector_s4x2 {};
struct vector_bool {}; struct vector_align {}; struct vector_address {};

enum pipe_t { PIPE_ALL };
enum ub_addr8_t {};
enum Barrier { SS_ALL, ST_LD, LD_ST, ST_ST };
void mem_bar(Barrier);

// The parts of the toolkit that its definitions of complex numbers and enums sit beside.
#define GM_ADDR uint8_t*
namespace AscendC {
enum class TPosition { MAX };
}
