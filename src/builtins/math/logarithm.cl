/* Logarithms, and the inverse hyperbolic functions. */
#include "builtins/math/cores.h"

/* log(1 + fraction) - fraction. A double would need too long a polynomial, and divides instead. */
HELPER T log_correction(T fraction)
{
#if BITS == 32
    return fraction * fraction * log1p_polynomial(fraction);
#else
    T ratio = fraction / (2 + fraction);
    T square = ratio * ratio;
    return ratio * multiply_add(2 * square, atanh_polynomial(square), -fraction);
#endif
}

BUILTIN T log(T x)
{
    Split split = split_for_log(x);
    return multiply_add(split.exponent, (T)M_LN2, split.fraction + log_correction(split.fraction));
}

/* log(1 + fraction) * factor */
HELPER T scaled_log(T fraction, T factor)
{
    return multiply_add(fraction, factor, log_correction(fraction) * factor);
}

BUILTIN T log2(T x)
{
    Split split = split_for_log(x);
    return split.exponent + scaled_log(split.fraction, (T)M_LOG2E);
}

BUILTIN T log10(T x)
{
    Split split = split_for_log(x);
    T small = scaled_log(split.fraction, (T)M_LOG10E);

    /* The bound keeps infinite exponents from cancelling, as the two parts may differ in sign. */
    small = multiply_add(within(split.exponent, EXP2_LIMIT), CONSTANT(LOG10_2_2), small);
    return multiply_add(split.exponent, CONSTANT(LOG10_2_1), small);
}

/* log((1 + x) * 2^doublings) */
HELPER T shifted_log1p(T x, T doublings)
{
    T sum = 1 + x;
    Split split = split_for_log(sum);
    /* What the sum lost counts as lost / sum, for which a rough reciprocal does. */
    T unscale = AS(T, AS(U, (ROUNDER + BIAS) - split.exponent) << FRACTION_BITS);
    T reciprocal = multiply_add(split.fraction - 1, split.fraction, (T)1) * unscale;
    T lost = FABS(split.exponent) <= DIGITS ? (x - (sum - 1)) * reciprocal : 0;
    T exponent = split.exponent + doublings;
    T small = multiply_add(exponent, CONSTANT(LN2_2), log_correction(split.fraction) + lost);
    return multiply_add(exponent, CONSTANT(LN2_1), split.fraction + small);
}

BUILTIN T log1p(T x)
{
    return x == 0 ? x : shifted_log1p(x, (T)-0.0f);
}

/* Past this, asinh(x) and acosh(x) are log(2 * x). */
#define HUGE_ARGUMENT POWER_OF_TWO(DIGITS)

BUILTIN T asinh(T x)
{
    T size = FABS(x);
    T excess = multiply_add(size, size / (1 + SQRT(multiply_add(size, size, (T)1))), size);
    bool is_huge = size > HUGE_ARGUMENT;
    return COPYSIGN(shifted_log1p(is_huge ? size : excess, (T)is_huge), x);
}

BUILTIN T acosh(T x)
{
    T above = x - 1;
    T excess = above + SQRT(multiply_add(above, above, 2 * above));
    bool is_huge = x > HUGE_ARGUMENT;
    return x < 1 ? NAN : shifted_log1p(is_huge ? x : excess, (T)is_huge);
}

BUILTIN T atanh(T x)
{
    T size = FABS(x);
    return COPYSIGN(shifted_log1p(2 * size / (1 - size), (T)-0.0f) / 2, x);
}
