/* The range reductions and the extended precision that several functions share. There is no guard:
 * it is included once for each T. Every result holds with and without a fused multiply-add. */
#include "builtins/math/coefficients.h"

#define DoubleWord JOIN(DoubleWord_, T)
#define Split JOIN(Split_, T)

/* The unevaluated sum of two numbers, with about twice the digits of one: "double-double". */
typedef struct DoubleWord {
    T high;
    T low;
} DoubleWord;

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
HELPER DoubleWord fast_two_sum(T larger, T smaller)
{
    T sum = larger + smaller;
    return (DoubleWord){sum, (larger - sum) + smaller};
}

HELPER T upper_digits(T x)
{
    return AS(T, AS(U, x) & ~(U)0 << (DIGITS + 1) / 2);
}

HELPER DoubleWord two_product(T x, T y)
{
    T product = x * y;
    if (__cleat_has_fma())
        return (DoubleWord){product, FMA(x, y, -product)};
    T x_high = upper_digits(x), x_low = x - x_high;
    T y_high = upper_digits(y), y_low = y - y_high;
    return (DoubleWord){product, x_high * y_high - product + x_high * y_low + x_low * y_high +
                                     x_low * y_low};
}

/* For a sum that cancels, so that the product must not be rounded. */
HELPER T exact_multiply_add(T x, T y, T addend)
{
    if (__cleat_has_fma())
        return FMA(x, y, addend);
    DoubleWord product = two_product(x, y);
    return product.high + addend + product.low;
}

HELPER DoubleWord double_word_product(DoubleWord x, T y)
{
    DoubleWord product = two_product(x.high, y);
    return (DoubleWord){product.high, multiply_add(x.low, y, product.low)};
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

/* x * 2^n, rounded once, for an x near 1 and a whole n within EXP2_LIMIT. `rounded` is
 * n + EXPONENT_ROUNDER. A target with an instruction for this puts that in its place. */
UNEXPANDED CLEAT_PURE T __scale(T x, T n, T rounded);

/* e^(x.high + x.low) * 2^shift, for an x within EXP_LIMIT. */
HELPER T bounded_exp(DoubleWord x, int shift)
{
    T rounded = multiply_add(x.high, (T)M_LOG2E, EXPONENT_ROUNDER + shift);
    T n = rounded - (EXPONENT_ROUNDER + shift);
    T rest = multiply_add(n, -CONSTANT(LN2_1), x.high);
    rest = multiply_add(n, -CONSTANT(LN2_2), rest) + x.low;
    return __scale(multiply_add(exp_polynomial(rest), rest, (T)1), rounded - EXPONENT_ROUNDER,
                   rounded);
}

/* Adding -0 changes nothing, so the low part costs nothing. */
HELPER T shifted_exp(T x, int shift)
{
    return bounded_exp((DoubleWord){within(x, EXP_LIMIT), -0.0f}, shift);
}

HELPER Split split_normal(T x)
{
    U lowest = AS(U, (T)M_SQRT1_2);
#if BITS == 32
    U shifted = AS(U, x) - lowest;
    T exponent = (S)shifted >> FRACTION_BITS;
#else
    /* Most vector units cannot convert 64-bit integers. */
    U shifted = AS(U, x) + (AS(U, (T)1) - lowest);
    T exponent = AS(T, shifted >> FRACTION_BITS | AS(U, ROUNDER)) - (ROUNDER + BIAS);
#endif
    return (Split){exponent, AS(T, (shifted & FRACTION_MASK) + lowest) - 1};
}

/* x = 2^exponent * (1 + fraction), with 1 + fraction from sqrt(1/2) to sqrt(2). Where the logarithm
 * of x is infinite or NaN, so is the exponent, and it carries that through the sums that follow. */
HELPER Split split_for_log(T x)
{
    Split split = split_normal(x);
    if (RARELY(!is_between(x, SMALLEST_NORMAL, (T)INFINITY))) {
        split = split_normal(x * POWER_OF_TWO(DIGITS));
        T offset = x < 1 ? -DIGITS : x;
        offset = x == 0 ? -INFINITY : offset;
        split.exponent += x < 0 ? NAN : offset;
    }
    return split;
}

/* log(1 + fraction) / 2 = s + s^3 / 3 + ..., with s = fraction / (2 + fraction). The low part holds
 * the later terms, so it is up to 1% of the high one in a float, and 0.02% in a double. */
HELPER DoubleWord half_log1p(T fraction)
{
    T inverse = 1 / (2 + fraction);
    T ratio = fraction * inverse;
    T ratio_low =
        exact_multiply_add(-ratio, fraction, multiply_add(ratio, (T)-2, fraction)) * inverse;
    DoubleWord square = two_product(ratio, ratio);
#if BITS == 32
    T series = multiply_add(ratio, atanh_polynomial(square.high), ratio_low);
    return (DoubleWord){ratio, multiply_add(square.high, series, ratio_low)};
#else
    /* An exponent of up to 745 magnifies the error of the cubic term too. */
    DoubleWord cube = double_word_product(square, ratio);
    T high = multiply_add(cube.high, CONSTANT(THIRD_1), ratio);
    T low = exact_multiply_add(cube.high, CONSTANT(THIRD_1), ratio - high);
    low +=
        multiply_add(cube.low, CONSTANT(THIRD_1), multiply_add(ratio_low, square.high, ratio_low));
    T series = multiply_add(square.high, fine_atanh_polynomial(square.high), CONSTANT(THIRD_2));
    return (DoubleWord){high, multiply_add(cube.high, series, low)};
#endif
}

/* For a finite x above 0. */
HELPER DoubleWord double_word_log(T x)
{
    Split split = split_for_log(x);
    DoubleWord part = half_log1p(split.fraction);
    DoubleWord sum = fast_two_sum(split.exponent * CONSTANT(LN2_1), 2 * part.high);
    T low = multiply_add(split.exponent, CONSTANT(LN2_2), sum.low);
    return fast_two_sum(sum.high, multiply_add(part.low, (T)2, low));
}
