/* Logarithms, and the inverse hyperbolic functions. */
#include "builtins/math/cores.h"

/* log(1 + fraction) - fraction + addend. A double would need too long a polynomial, and divides
 * instead. */
HELPER T add_log_correction(T fraction, T addend)
{
#if BITS == 32
    return multiply_add(fraction * fraction, log1p_polynomial(fraction), addend);
#else
    T ratio = fraction / (2 + fraction);
    T square = ratio * ratio;
    return multiply_add(ratio, multiply_add(square, twice_atanh_polynomial(square), -fraction),
                        addend);
#endif
}

BUILTIN T log(T x)
{
    Split split = split_for_log(x);
    return multiply_add(split.exponent, (T)M_LN2,
                        add_log_correction(split.fraction, split.fraction));
}

BUILTIN T log2(T x)
{
    Split split = split_for_log(x);
    T fraction = split.fraction;
#if BITS == 32
    return multiply_add(fraction, multiply_add(fraction, log2p1_polynomial(fraction), M_LOG2E_F),
                        split.exponent);
#else
    return multiply_add(add_log_correction(fraction, fraction), M_LOG2E, split.exponent);
#endif
}

/* The parts of log10(2) have one sign, so an infinite exponent does not cancel. */
BUILTIN T log10(T x)
{
    Split split = split_for_log(x);
    T small = multiply_add(add_log_correction(split.fraction, (T)-0.0f), (T)M_LOG10E,
                           split.exponent * CONSTANT(LOG10_2_2));
    small = multiply_add(split.fraction, (T)M_LOG10E, small);
    return multiply_add(split.exponent, CONSTANT(LOG10_2_1), small);
}

#if BITS == 32
/* Within 5 ulp. */
BUILTIN float native_log2(float x)
{
    Split split = split_for_log(x);
    return multiply_add(split.fraction, rough_log2p1_polynomial(split.fraction), split.exponent);
}
#endif

/* log((1 + x) * 2^doublings). The rounded sum gives only the exponent: 1 and x are each divided by
 * that power of two, which is exact. */
HELPER T shifted_log1p(T x, T doublings)
{
    T sum = 1 + x;
    U lowest = AS(U, (T)M_SQRT1_2);
    U exponent_bits = (AS(U, sum) - lowest) & ~FRACTION_MASK;
    T one = AS(T, MAX((S)(AS(U, (T)1) - exponent_bits), (S)0));
    DoubleWord fraction = fast_two_sum(one - 1, AS(T, AS(U, x) - exponent_bits));
    T exponent = split_normal(sum, lowest, 0).exponent + doublings;
    T small =
        add_log_correction(fraction.high, multiply_add(exponent, CONSTANT(LN2_2), fraction.low));
    T result = multiply_add(exponent, CONSTANT(LN2_1), fraction.high + small);
    if (RARELY(!is_between(sum, SMALLEST_NORMAL, (T)INFINITY)))
        result = sum == 0 ? -INFINITY : sum < 0 ? NAN : sum;
    return result;
}

BUILTIN T log1p(T x)
{
    return COPYSIGN(shifted_log1p(x, (T)-0.0f), x);
}

/* Past this, asinh(x) and acosh(x) are log(2 * x). */
#define HUGE_ARGUMENT POWER_OF_TWO(DIGITS)

BUILTIN T asinh(T x)
{
    T size = FABS(x);
    T excess = multiply_add(size, size / (1 + SQRT(multiply_add(size, size, (T)1))), size);
    bool is_huge = size > HUGE_ARGUMENT;
    return COPYSIGN(shifted_log1p(is_huge ? size : excess, is_huge ? (T)1 : 0), x);
}

BUILTIN T acosh(T x)
{
    T above = x - 1;
    T excess = above + SQRT(multiply_add(above, above, 2 * above));
    bool is_huge = x > HUGE_ARGUMENT;
    return x < 1 ? NAN : shifted_log1p(is_huge ? x : excess, is_huge ? (T)1 : 0);
}

BUILTIN T atanh(T x)
{
    T size = FABS(x);
    return COPYSIGN(shifted_log1p(2 * size / (1 - size), (T)-0.0f) / 2, x);
}
