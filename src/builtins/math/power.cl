/* Powers and roots, as 2^(y * log2(x)) with the exponent in extended precision. */
#include "builtins/math/cores.h"

#define Power JOIN(Power_, T)

typedef struct Power {
    T value;
    bool is_in_range; /* or else the value is wrong, and extreme_power gives it */
    T half_log;       /* of the base, to a few digits */
} Power;

/* size^(y + y_low), for a size that is not negative. 0^0, inf^0 and 1^inf are NaN.
 *
 * The exponent is y * split.exponent + slope * half_log1p(split.fraction). The nearest whole number
 * is taken from it first, so each product goes into a sum that cancels it, and is not rounded. */
HELPER Power raise(T size, T y, bool has_low, T y_low)
{
    Split split = split_for_log(size);
    DoubleWord part = half_log1p(split.fraction);
    DoubleWord slope =
        double_word_product((DoubleWord){CONSTANT(TWO_LOG2E_1), CONSTANT(TWO_LOG2E_2)}, y);
    T half_log = multiply_add(split.exponent, (T)(M_LN2 / 2), part.high) + part.low;
    T rounded = multiply_add(slope.high, half_log, EXPONENT_ROUNDER);
    T n = rounded - EXPONENT_ROUNDER;

    T small = multiply_add(slope.high, part.low, slope.low * part.high);
    if (has_low)
        small = multiply_add(y_low * CONSTANT(TWO_LOG2E_1), half_log, small);
    T rest = exact_multiply_add(y, split.exponent, -n);
    rest = exact_multiply_add(slope.high, part.high, rest) + small;

    return (Power){__scale(multiply_add(exp2_polynomial(rest), rest, (T)1), n, rounded),
                   FABS(n) <= EXP2_LIMIT, half_log};
}

/* A base of 1 comes here if y is so large that the slope overflows. */
HELPER T extreme_power(Power power, T y)
{
    T direction = y * power.half_log;
    return direction <= 0 ? (T)(direction == 0) : direction * INFINITY;
}

HELPER T magnitude_power(T size, T y, bool has_low, T y_low)
{
    Power power = raise(size, y, has_low, y_low);
    return RARELY(!power.is_in_range) ? extreme_power(power, y) : power.value;
}

BUILTIN T powr(T x, T y)
{
    return magnitude_power(x, y, false, 0);
}

HELPER bool is_odd(T y)
{
    return TRUNC(y) == y && TRUNC(0.5f * y) != 0.5f * y;
}

/* By squaring, for an n under 16. That is at most n - 1 ulp out, where 16 are allowed. */
HELPER T small_power(T x, uint n)
{
    T square = x * x, fourth = square * square;
    T low = ((n & 1) != 0 ? x : 1) * ((n & 2) != 0 ? square : 1);
    return low * ((n & 4) != 0 ? fourth : 1) * ((n & 8) != 0 ? fourth * fourth : 1);
}

/* The exponent is usually a constant or the same for all work-items, so its tests are free. */
BUILTIN T pow(T x, T y)
{
    if (y >= 0 && y < 16 && TRUNC(y) == y)
        return small_power(x, (int)y);
    T size = FABS(x);
    Power power = raise(size, y, false, 0);
    T result = power.value;
    if (RARELY(!power.is_in_range || has_sign_bit(x))) {
        result = power.is_in_range ? result : extreme_power(power, y);
        result = x == 1 || (x == -1 && FABS(y) == INFINITY) ? 1 : result;
        result = flip_sign(result, is_odd(y) ? AS(U, x) : 0);
        result = TRUNC(y) != y && x < 0 && x != -INFINITY ? NAN : result;
    }
    return result;
}

BUILTIN T pown(T x, int n)
{
    if (n > -16 && n < 16) {
        T power = small_power(x, n < 0 ? -n : n);
        if (n >= 0)
            return power;
        if (!RARELY(FABS(power) < SMALLEST_NORMAL || FABS(power) == INFINITY))
            return 1 / power;
    }

    /* A float cannot hold every int. */
    int low = BITS == 32 ? n % 128 : 0;
    DoubleWord y = fast_two_sum((T)(n - low), (T)low);
    T result = magnitude_power(FABS(x), y.high, BITS == 32, y.low);
    return flip_sign(result, (n & 1) != 0 ? AS(U, x) : 0);
}

BUILTIN T rootn(T x, int n)
{
    T inverse = 1 / (T)n;
    T low = exact_multiply_add(-inverse, (T)n, (T)1) * inverse;
    T result = magnitude_power(FABS(x), inverse, true, low);
    if ((n & 1) != 0)
        return COPYSIGN(result, x);
    return x < 0 || n == 0 ? NAN : result;
}

#if BITS == 32
BUILTIN float exp2(float x);
BUILTIN float native_log2(float x);
BUILTIN float native_exp2(float x);

BUILTIN float native_powr(float x, float y)
{
    return native_exp2(y * native_log2(x));
}

BUILTIN float __relaxed_powr(float x, float y)
{
    return exp2(y * native_log2(x));
}

BUILTIN float __relaxed_pow(float x, float y)
{
    if (y == 2)
        return x * x;
    float result = __relaxed_powr(FABS(x), y);
    if (RARELY(has_sign_bit(x)))
        result = is_odd(y) ? -result : result;
    return result;
}
#endif
