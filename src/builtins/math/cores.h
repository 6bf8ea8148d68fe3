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
    U step;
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

HELPER T within(T x, T limit)
{
    return at_most(at_least(x, -limit), limit);
}

/* x * 2^n, rounded once, for an x near 1 and a whole n within EXP2_LIMIT. The low bits of `biased`
 * are n + 2 * BIAS. A target with an instruction for this puts that in its place. */
UNEXPANDED CLEAT_PURE T __scale(T x, T n, U biased);

/* False, unless a target that can hold a table of STEPS doubles in registers says otherwise. */
UNEXPANDED CLEAT_PURE int __has_quick_tables(void);

#define USES_TABLES (BITS == 64 && __has_quick_tables())

/* Adding this rounds an exponent: to a multiple of 1 / STEPS with tables, and else to a whole
 * number. It also adds the biases for __scale. */
#define EXPONENT_ROUNDER ((USES_TABLES ? ROUNDER / STEPS : ROUNDER) + 2 * BIAS)

/* (1 + rest * slope) * 2^n, given n + EXPONENT_ROUNDER. */
HELPER T times_power(T rest, T slope, T rounded)
{
    T n = rounded - EXPONENT_ROUNDER;
    if (!USES_TABLES)
        return __scale(multiply_add(slope, rest, (T)1), n, AS(U, rounded));
    U step = AS(U, rounded) % STEPS;
    T power = powers_of_two[step];
    T excess = multiply_add(slope, rest, (T)power_corrections[step]);
    return __scale(multiply_add(power, excess, power), FLOOR(n), AS(U, rounded) / STEPS);
}

/* function(rest) * 2^n, for exp, exp2 or exp10. */
#define EXPONENTIAL(function, rest, rounded)                                                       \
    times_power(                                                                                   \
        rest, USES_TABLES ? (T)short_##function##_polynomial(rest) : function##_polynomial(rest),  \
        rounded)

/* e^(x.high + x.low) * 2^shift, for an x within EXP_LIMIT. */
HELPER T bounded_exp(DoubleWord x, int shift)
{
    T rounded = multiply_add(x.high, (T)M_LOG2E, EXPONENT_ROUNDER + shift);
    T n = rounded - (EXPONENT_ROUNDER + shift);
    T rest = multiply_add(n, -CONSTANT(LN2_1), x.high);
    rest = multiply_add(n, -CONSTANT(LN2_2), rest) + x.low;
    return EXPONENTIAL(exp, rest, rounded);
}

/* Adding -0 changes nothing, so the low part costs nothing. */
HELPER T shifted_exp(T x, int shift)
{
    return bounded_exp((DoubleWord){within(x, EXP_LIMIT), -0.0f}, shift);
}

HELPER Split split_normal(T x, U lowest, int point)
{
#if BITS == 32
    U shifted = AS(U, x) - lowest;
    T exponent = (S)shifted >> FRACTION_BITS;
#else
    /* Most vector units cannot convert 64-bit integers. */
    U shifted = AS(U, x) + (AS(U, (T)1) - lowest);
    T rounder = ROUNDER / (1 << point);
    T exponent = AS(T, shifted >> (FRACTION_BITS - point) | AS(U, rounder)) - (rounder + BIAS);
#endif
    return (Split){exponent, AS(T, (shifted & FRACTION_MASK) + lowest),
                   shifted >> (FRACTION_BITS - point)};
}

/* x = 2^exponent * fraction, with a fraction from `lowest` to twice that. Where the logarithm of x
 * is infinite or NaN, so is the exponent, and it carries that through the sums that follow.
 *
 * A double's exponent may get `point` more bits, the first of those that the fraction is above
 * `lowest`. They are also the low bits of `step`. */
HELPER Split split_from(T x, T lowest, int point)
{
    Split split = split_normal(x, AS(U, lowest), point);
    if (RARELY(!is_between(x, SMALLEST_NORMAL, (T)INFINITY))) {
        split = split_normal(x * POWER_OF_TWO(DIGITS), AS(U, lowest), point);
        T offset = x < 1 ? -DIGITS : x;
        offset = x == 0 ? -INFINITY : offset;
        split.exponent += x < 0 ? NAN : offset;
    }
    return split;
}

/* x = 2^exponent * (1 + fraction), with 1 + fraction from sqrt(1/2) to sqrt(2). */
HELPER Split split_for_log(T x)
{
    Split split = split_from(x, (T)M_SQRT1_2, 0);
    split.fraction -= 1;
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
