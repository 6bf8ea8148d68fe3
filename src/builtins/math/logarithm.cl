/* Logarithms. */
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

BUILTIN T log1p(T x)
{
    T sum = 1 + x;
    Split split = split_for_log(sum);
    T lost = (x - (sum - 1)) / sum;
    T small = log_correction(split.fraction) + (FABS(lost) < 1 ? lost : 0);
    small = multiply_add(split.exponent, CONSTANT(LN2_2), small);
    T result = multiply_add(split.exponent, CONSTANT(LN2_1), split.fraction + small);
    return x == 0 ? x : result;
}
