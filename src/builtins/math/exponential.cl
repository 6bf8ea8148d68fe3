/* Exponential and hyperbolic functions. */
#include "builtins/math/cores.h"

/* Two factors reach the denormals and infinity. */
UNEXPANDED CLEAT_PURE T __scale(T x, T n, U biased)
{
    U first = biased >> 1 << FRACTION_BITS;
    U second = (biased << FRACTION_BITS) - first;
    return x * AS(T, first) * AS(T, second);
}

#if BITS == 64
UNEXPANDED CLEAT_PURE int __has_quick_tables(void)
{
    return false;
}
#endif

BUILTIN T exp(T x)
{
    return shifted_exp(x, 0);
}

HELPER T bounded_exp2(T x)
{
    T rounded = x + EXPONENT_ROUNDER;
    T rest = x - (rounded - EXPONENT_ROUNDER);
    return EXPONENTIAL(exp2, rest, rounded);
}

BUILTIN T exp2(T x)
{
    return bounded_exp2(within(x, EXP2_LIMIT));
}

BUILTIN T exp10(T x)
{
    x = within(x, EXP_LIMIT * (T)M_LOG10E);
    T rounded = multiply_add(x, (T)(M_LN10 / M_LN2), EXPONENT_ROUNDER);
    T n = rounded - EXPONENT_ROUNDER;
    T rest = multiply_add(n, -CONSTANT(LOG10_2_2), multiply_add(n, -CONSTANT(LOG10_2_1), x));
    return EXPONENTIAL(exp10, rest, rounded);
}

/* (e^x - 1) / 2^shift. The power of two nearest to e^x, so divided, must be a normal number. */
HELPER T bounded_expm1(T x, int shift)
{
    T rounder = ROUNDER + BIAS - shift;
    T rounded = multiply_add(x, (T)M_LOG2E, rounder);
    T n = rounded - rounder;
    T high = multiply_add(n, -CONSTANT(LN2_1), x);
    T low = n * -CONSTANT(LN2_2);
    T rest = high + low;
    T excess = high + multiply_add(rest * rest, expm1_polynomial(rest), low);
    T power = AS(T, AS(U, rounded) << FRACTION_BITS);
    return multiply_add(power, excess, power - POWER_OF_TWO(-shift));
}

BUILTIN T expm1(T x)
{
    T bounded = at_most(at_least(x, (T)-DIGITS), (T)((BIAS + 1.25) * M_LN2));
    T result = 2 * bounded_expm1(bounded, 1);
    return FABS(x) < POWER_OF_TWO(-DIGITS) ? x : result;
}

BUILTIN T cosh(T x)
{
    T half_exp = shifted_exp(FABS(x), -1);
    return half_exp + 0.25f / half_exp;
}

BUILTIN T sinh(T x)
{
    T size = FABS(x);
    T square = x * x;
    T near_zero = multiply_add(size * square, sinh_polynomial(square), size);
    T half_exp = shifted_exp(size, -1);
    T far = half_exp - 0.25f / half_exp;
    return COPYSIGN(size < 1 ? near_zero : far, x);
}

BUILTIN T tanh(T x)
{
    T excess = bounded_expm1(at_most(2 * FABS(x), (T)DIGITS), 0);
    return COPYSIGN(excess / (excess + 2), x);
}

#if BITS == 32
/* One factor of scale, so results below the normal range are 0. */
BUILTIN float native_exp2(float x)
{
    x = at_most(at_least(x, -127.0f), 128.0f);
    float rounded = x + (ROUNDER + BIAS);
    float rest = x - (rounded - (ROUNDER + BIAS));
    float power = as_float(as_uint(rounded) << FRACTION_BITS);
    return multiply_add(rough_exp2_polynomial(rest), rest, 1.0f) * power;
}

BUILTIN float native_exp(float x)
{
    return native_exp2(x * M_LOG2E_F);
}

BUILTIN float native_exp10(float x)
{
    return native_exp2(x * (float)(M_LN10 / M_LN2));
}
#endif

BUILTIN T erfc(T x)
{
    T size = at_most(FABS(x), (T)(BITS == 32 ? 10.125 : 27.25));
    T inverse = 1 / (size + 2);
    T ratio = size * inverse;
    T factor = multiply_add(erfc_polynomial((size - 2) * inverse), ratio, (T)1) * (2 * inverse);
    T tail = factor * bounded_exp(two_product(-size, size), 0);
    return x < 0 ? 2 - tail : tail;
}

BUILTIN T erf(T x)
{
    T size = FABS(x);
    T near_zero = size * erf_polynomial(x * x);
#if BITS == 32
    T far = 1 - native_exp2(log2_erfc_polynomial(at_most(size, 4.0f)));
#else
    T far = 1 - bounded_exp2(log2_erfc_polynomial(at_most(size, 6.0) - 2));
#endif
    return COPYSIGN(size < 1 ? near_zero : far, x);
}
