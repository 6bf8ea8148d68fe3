/* Powers and roots, as 2^(y * log2(x)) with the exponent in extended precision. */
#include "builtins/math/cores.h"

#define Logarithm JOIN(Logarithm_, T)
#define Power JOIN(Power_, T)

/* log(x) = exponent * log(2) + 2 * half_rest. The exponent is a multiple of a power of two that is
 * larger than what it leaves of log2(x). */
typedef struct Logarithm {
    T exponent;
    DoubleWord half_rest;
    T rough_low; /* nearly half_rest.low, and ready sooner */
} Logarithm;

typedef struct Power {
    T value;
    bool is_in_range; /* or else the value is wrong, and extreme_power gives it */
    T half_log;       /* of the base, to a few digits */
} Power;

/* A number's bits are roughly its logarithm, so they name a power of 2^(1 / STEPS), c, that is less
 * than a step away. Then s = (m - c) / (m + c) is so small that only the first term of atanh(s)
 * needs extra digits. */
HELPER Logarithm logarithm_by_table(T x)
{
    Split split = split_from(x, (T)0.955, STEP_BITS);
    U step = split.step % STEPS;
    T power = powers_of_two[step];

    T difference = split.fraction - power;
    DoubleWord sum =
        fast_two_sum(power, split.fraction); /* both are under 2, and c is not under 1 */
    T inverse = 1 / sum.high;
    T ratio = difference * inverse, square = ratio * ratio, cube = ratio * square;
    T left = multiply_add(-ratio, sum.low, exact_multiply_add(-ratio, sum.high, difference));
    T low = multiply_add(left, inverse, (T)half_log_errors[step]);
    low = multiply_add(cube, (T)short_atanh_polynomial(square), low);
    return (Logarithm){split.exponent, {ratio, low}, cube * CONSTANT(THIRD_1)};
}

HELPER Logarithm logarithm_of(T x)
{
    if (USES_TABLES)
        return logarithm_by_table(x);
    Split split = split_for_log(x);
    DoubleWord half_rest = half_log1p(split.fraction);
    return (Logarithm){split.exponent, half_rest, half_rest.low};
}

/* size^(y + y_low), for a size that is not negative. 0^0, inf^0 and 1^inf are NaN.
 *
 * The exponent is y * logarithm.exponent + slope * logarithm.half_rest. Its rounded value is taken
 * from it first, so each product goes into a sum that cancels it, and loses nothing. */
HELPER Power raise(T size, T y, bool has_low, T y_low)
{
    Logarithm logarithm = logarithm_of(size);
    DoubleWord part = logarithm.half_rest;
    DoubleWord slope =
        double_word_product((DoubleWord){CONSTANT(TWO_LOG2E_1), CONSTANT(TWO_LOG2E_2)}, y);
    T half_log = multiply_add(logarithm.exponent, (T)(M_LN2 / 2), part.high) + logarithm.rough_low;
    T rounded = multiply_add(slope.high, half_log, EXPONENT_ROUNDER);
    T n = rounded - EXPONENT_ROUNDER;

    T small = multiply_add(slope.high, part.low, slope.low * part.high);
    if (has_low)
        small = multiply_add(y_low * CONSTANT(TWO_LOG2E_1), half_log, small);
    T rest = exact_multiply_add(y, logarithm.exponent, -n);
    rest = exact_multiply_add(slope.high, part.high, rest) + small;

    return (Power){EXPONENTIAL(exp2, rest, rounded), FABS(n) <= EXP2_LIMIT, half_log};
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
    U n = AS(U, y + ROUNDER) % 16;
    if (AS(T, n | AS(U, ROUNDER)) - ROUNDER == y)
        return small_power(x, n);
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

/* For a y from -3 to 7.5 that is a multiple of 1/2, and is written in the call. Dividing by one
 * factor at a time keeps each step between the base and the result, so none overflows too soon. */
BUILTIN T __literal_pow(T x, T y)
{
    bool is_whole = TRUNC(y) == y;
    T root = is_whole ? 1 : x == -INFINITY ? INFINITY : SQRT(x) + 0;
    T base = is_whole ? x : FABS(x);
    if (y >= 0)
        return root * small_power(base, (int)y);
    T result = 1 / root / (y <= -1 ? base : 1);
    return result / (y <= -2 ? base : 1) / (y <= -3 ? base : 1);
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
