/* Integer functions, with cl_khr_extended_bit_ops. */
#include "builtins/types.h"

#define DEFINE_UNARY(Result, name, expression)                                                     \
    BUILTIN Result name(T x)                                                                       \
    {                                                                                              \
        return expression;                                                                         \
    }
#define DEFINE_BINARY(Result, name, expression)                                                    \
    BUILTIN Result name(T x, T y)                                                                  \
    {                                                                                              \
        return expression;                                                                         \
    }

/* Sums and products are unsigned throughout, so that they wrap. */
DEFINE_UNARY(U, abs, x < 0 ? -(U)x : x)
DEFINE_UNARY(T, clz, __builtin_clzg((U)x, BITS))
DEFINE_UNARY(T, ctz, __builtin_ctzg((U)x, BITS))
DEFINE_UNARY(T, popcount, __builtin_popcountg((U)x))
DEFINE_UNARY(T, bit_reverse, __builtin_elementwise_bitreverse(x))
DEFINE_BINARY(T, min, MIN(x, y))
DEFINE_BINARY(T, max, MAX(x, y))
DEFINE_BINARY(U, abs_diff, (U)MAX(x, y) - (U)MIN(x, y))
DEFINE_BINARY(T, add_sat, __builtin_elementwise_add_sat(x, y))
DEFINE_BINARY(T, sub_sat, __builtin_elementwise_sub_sat(x, y))
DEFINE_BINARY(T, hadd, (x & y) + ((x ^ y) >> 1))
DEFINE_BINARY(T, rhadd, (x | y) - ((x ^ y) >> 1))
DEFINE_BINARY(T, rotate, __builtin_elementwise_fshl(x, x, y))

BUILTIN T clamp(T x, T low, T high)
{
    return MIN(MAX(x, low), high);
}

#if BITS < 64
#define WIDER_char short
#define WIDER_uchar ushort
#define WIDER_short int
#define WIDER_ushort uint
#define WIDER_int long
#define WIDER_uint ulong
#define WIDER JOIN(WIDER_, T)

DEFINE_BINARY(T, mul_hi, (WIDER)x *y >> BITS)

BUILTIN WIDER upsample(T high, U low)
{
    return (UNSIGNED_OF(WIDER))(U)high << BITS | low;
}

BUILTIN T mad_sat(T x, T y, T addend)
{
    WIDER sum = (WIDER)x * y + addend;
    return MIN(MAX(sum, (WIDER)SMALLEST_OF(T)), (WIDER)LARGEST_OF(T));
}
#else
/* Vector units multiply 32-bit halves. */
BUILTIN T mul_hi(T x, T y)
{
    ulong x_low = (uint)x, x_high = (ulong)x >> 32;
    ulong y_low = (uint)y, y_high = (ulong)y >> 32;
    ulong first = x_high * y_low + (x_low * y_low >> 32);
    ulong second = x_low * y_high + (uint)first;
    ulong high = x_high * y_high + (first >> 32) + (second >> 32);
    return high - (x < 0 ? y : 0) - (y < 0 ? x : 0);
}

BUILTIN T mad_sat(T x, T y, T addend)
{
    ulong low = (ulong)x * y + addend;
    T high = (ulong)mul_hi(x, y) + (low < (ulong)addend) - (addend < 0);
    if (high == -(T)((T)low < 0))
        return low;
    return high < 0 ? (T)SMALLEST_OF(T) : (T)LARGEST_OF(T);
}
#endif

BUILTIN T mad_hi(T x, T y, T addend)
{
    return (U)mul_hi(x, y) + (U)addend;
}

#if BITS == 32
DEFINE_BINARY(T, mul24, (U)x *(U)y)

BUILTIN T mad24(T x, T y, T addend)
{
    return (U)x * (U)y + (U)addend;
}
#endif

/* Shifts take their count modulo the width, so a field of every bit is a case of its own. */
BUILTIN T bitfield_insert(T base, T insert, uint offset, uint count)
{
    U mask = count >= BITS ? ~(U)0 : (((U)1 << count) - 1) << offset;
    return (base & ~mask) | ((U)insert << offset & mask);
}

BUILTIN U bitfield_extract_unsigned(T base, uint offset, uint count)
{
    return count == 0 ? 0 : (U)((U)base << (BITS - offset - count)) >> (BITS - count);
}

BUILTIN S bitfield_extract_signed(T base, uint offset, uint count)
{
    return count == 0 ? 0 : (S)((U)base << (BITS - offset - count)) >> (BITS - count);
}
