/* The range reductions and the extended precision that several functions share. There is no guard:
 * it is included once for each T. Every result holds with and without a fused multiply-add. */
#include "builtins/math/coefficients.h"

#define Pair JOIN(Pair_, T)
#define Split JOIN(Split_, T)

/* The unevaluated sum of two numbers, with about twice the digits of one. */
typedef struct Pair {
    T high;
    T low;
} Pair;

/* The parts of a number that a range reduction leaves. */
typedef struct Split {
    T exponent;
    T fraction;
} Split;

/* Flips the sign of x if `sign` has its top bit set. */
HELPER T flip_sign(T x, U sign)
{
    return AS(T, AS(U, x) ^ (sign & SIGN_BIT));
}

/* `larger` must be 0 or have no less magnitude than `smaller`. */
HELPER Pair exact_sum(T larger, T smaller)
{
    T sum = larger + smaller;
    return (Pair){sum, (larger - sum) + smaller};
}

HELPER T upper_digits(T x)
{
    return AS(T, AS(U, x) & ~(U)0 << (DIGITS + 1) / 2);
}

HELPER Pair exact_product(T x, T y)
{
    T product = x * y;
    if (__cleat_has_fma())
        return (Pair){product, FMA(x, y, -product)};
    T x_high = upper_digits(x), x_low = x - x_high;
    T y_high = upper_digits(y), y_low = y - y_high;
    return (Pair){product,
                  x_high * y_high - product + x_high * y_low + x_low * y_high + x_low * y_low};
}

HELPER Pair pair_product(Pair x, T y)
{
    Pair product = exact_product(x.high, y);
    return (Pair){product.high, multiply_add(x.low, y, product.low)};
}

HELPER Pair pair_product(Pair x, Pair y)
{
    Pair product = pair_product(x, y.high);
    return (Pair){product.high, multiply_add(x.high, y.low, product.low)};
}

/* Past this, in either direction, 2^x is 0 or infinite; so is half of it. */
#define EXP2_LIMIT ((T)(BIAS + DIGITS + 1))
#define EXP_LIMIT ((T)((BIAS + DIGITS + 1) * M_LN2))

/* A rounder that also adds the biases of the two factors of `scale`. */
#define EXPONENT_ROUNDER (ROUNDER + 2 * BIAS)

HELPER T within(T x, T limit)
{
    return at_most(at_least(x, -limit), limit);
}

/* x * 2^n, given n + EXPONENT_ROUNDER. Two factors reach the denormals and infinity. */
HELPER T scale(T x, T rounded)
{
    U first = AS(U, rounded) >> 1 << FRACTION_BITS;
    U second = (AS(U, rounded) << FRACTION_BITS) - first;
    return x * AS(T, first) * AS(T, second);
}

/* e^(x.high + x.low) * 2^shift, for an x within EXP_LIMIT. */
HELPER T bounded_exp(Pair x, int shift)
{
    T rounded = multiply_add(x.high, (T)M_LOG2E, EXPONENT_ROUNDER + shift);
    T n = rounded - (EXPONENT_ROUNDER + shift);
    T rest = multiply_add(n, -CONSTANT(LN2_1), x.high);
    rest = multiply_add(n, -CONSTANT(LN2_2), rest) + x.low;
    return scale(multiply_add(exp_polynomial(rest), rest, (T)1), rounded);
}

/* Adding -0 changes nothing, so the low part costs nothing. */
HELPER T shifted_exp(T x, int shift)
{
    return bounded_exp((Pair){within(x, EXP_LIMIT), -0.0f}, shift);
}

HELPER T pair_exp(Pair x)
{
    return bounded_exp((Pair){within(x.high, EXP_LIMIT), FABS(x.high) < EXP_LIMIT ? x.low : 0}, 0);
}

/* x = 2^exponent * (1 + fraction), with 1 + fraction from sqrt(1/2) to sqrt(2). Where the logarithm
 * of x is infinite or NaN, so is the exponent, and it carries that through the sums that follow. */
HELPER Split split_for_log(T x)
{
    T offset = -0.0f;
    if (RARELY(AS(U, x) - AS(U, SMALLEST_NORMAL) >= INFINITY_BITS - AS(U, SMALLEST_NORMAL))) {
        offset = x < 1 ? -DIGITS : x;
        offset = x == 0 ? -INFINITY : offset;
        offset = x < 0 ? NAN : offset;
        x *= POWER_OF_TWO(DIGITS);
    }
    U lowest = AS(U, (T)M_SQRT1_2);
    U shifted = AS(U, x) + (AS(U, (T)1) - lowest);
#if BITS == 32
    T exponent = (int)(shifted >> FRACTION_BITS) - BIAS;
#else
    /* Most vector units cannot convert 64-bit integers. */
    T exponent = AS(T, shifted >> FRACTION_BITS | AS(U, ROUNDER)) - (ROUNDER + BIAS);
#endif
    return (Split){exponent + offset, AS(T, (shifted & FRACTION_MASK) + lowest) - 1};
}
