/* The floating-point operations that every target does in an instruction or two, and the layout of
 * a real type T. */
#ifndef CLEAT_BUILTINS_MATH_ARITHMETIC_H
#define CLEAT_BUILTINS_MATH_ARITHMETIC_H

#include "builtins/types.h"

#define FABS __builtin_elementwise_abs
#define FLOOR __builtin_elementwise_floor
#define CEIL __builtin_elementwise_ceil
#define TRUNC __builtin_elementwise_trunc
#define RINT __builtin_elementwise_rint
#define SQRT __builtin_elementwise_sqrt
#define COPYSIGN __builtin_elementwise_copysign
#define FMA __builtin_elementwise_fma
#define FMIN __builtin_elementwise_minnum
#define FMAX __builtin_elementwise_maxnum

#define FRACTION_BITS (DIGITS - 1)
#define BIAS ((1 << (BITS - DIGITS - 1)) - 1)
#define FRACTION_MASK (((U)1 << FRACTION_BITS) - 1)
#define INFINITY_BITS ((U)(2 * BIAS + 1) << FRACTION_BITS)

/* 2^exponent, which must be a normal number. */
#define POWER_OF_TWO(exponent) AS(T, (U)((U)((exponent) + BIAS) << FRACTION_BITS))
#define SMALLEST_NORMAL POWER_OF_TWO(1 - BIAS)

/* Adding this rounds a smaller number to an integer, which then lies in the sum's low bits. */
#define ROUNDER ((T)(3L << (FRACTION_BITS - 1)))

/* A constant of coefficients.h. */
#define CONSTANT(name) JOIN3(name, _, T)

/* `at_least` and `at_most` keep a NaN in x, and are one instruction each. `is_between` takes
 * positive bounds, of which it includes the lower. */
#define DEFINE_ARITHMETIC(type)                                                                    \
    HELPER type multiply_add(type x, type y, type addend)                                          \
    {                                                                                              \
        _Pragma("OPENCL FP_CONTRACT ON") return x * y + addend;                                    \
    }                                                                                              \
    HELPER type at_least(type x, type bound)                                                       \
    {                                                                                              \
        return bound > x ? bound : x;                                                              \
    }                                                                                              \
    HELPER type at_most(type x, type bound)                                                        \
    {                                                                                              \
        return bound < x ? bound : x;                                                              \
    }                                                                                              \
    HELPER bool is_between(type x, type low, type high)                                            \
    {                                                                                              \
        typedef UNSIGNED_OF(type) Bits;                                                            \
        return (Bits)(AS(Bits, x) - AS(Bits, low)) < AS(Bits, high) - AS(Bits, low);               \
    }                                                                                              \
    HELPER bool has_sign_bit(type x)                                                               \
    {                                                                                              \
        return AS(SIGNED_OF(type), x) < 0;                                                         \
    }

DEFINE_ARITHMETIC(half)
DEFINE_ARITHMETIC(float)
DEFINE_ARITHMETIC(double)

#endif
