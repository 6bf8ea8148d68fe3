/* The mathematical and common functions that need no approximation, for every real type. */
#include "builtins/math/arithmetic.h"

#define DEFINE_UNARY(name, expression)                                                             \
    BUILTIN T name(T x)                                                                            \
    {                                                                                              \
        return expression;                                                                         \
    }
#define DEFINE_BINARY(name, expression)                                                            \
    BUILTIN T name(T x, T y)                                                                       \
    {                                                                                              \
        return expression;                                                                         \
    }

DEFINE_UNARY(fabs, FABS(x))
DEFINE_UNARY(floor, FLOOR(x))
DEFINE_UNARY(ceil, CEIL(x))
DEFINE_UNARY(trunc, TRUNC(x))
DEFINE_UNARY(rint, RINT(x))
DEFINE_UNARY(sqrt, SQRT(x))
DEFINE_UNARY(sign, x == x ? COPYSIGN(x != 0 ? (T)1 : (T)0, x) : 0)
DEFINE_BINARY(copysign, COPYSIGN(x, y))
DEFINE_BINARY(fmin, FMIN(x, y))
DEFINE_BINARY(fmax, FMAX(x, y))
DEFINE_BINARY(min, at_most(x, y))
DEFINE_BINARY(max, at_least(x, y))
DEFINE_BINARY(step, y < x ? (T)0 : (T)1)
DEFINE_BINARY(fdim, x <= y ? 0 : x - y)

/* The largest number below a half does not carry that number's neighbours up to 1. */
DEFINE_UNARY(round, TRUNC(x + COPYSIGN(AS(T, (U)(AS(U, (T)0.5f) - 1)), x)))

BUILTIN T maxmag(T x, T y)
{
    T result = FABS(x) > FABS(y) ? x : FMAX(x, y);
    return FABS(y) > FABS(x) ? y : result;
}

BUILTIN T minmag(T x, T y)
{
    T result = FABS(x) < FABS(y) ? x : FMIN(x, y);
    return FABS(y) < FABS(x) ? y : result;
}

BUILTIN T mad(T x, T y, T addend)
{
    return multiply_add(x, y, addend);
}

BUILTIN T clamp(T x, T low, T high)
{
    return FMIN(FMAX(x, low), high);
}

BUILTIN T nan(U code)
{
    return AS(T, (U)(AS(U, (T)NAN) & ~(FRACTION_MASK >> 1) | (code & FRACTION_MASK)));
}

BUILTIN T nextafter(T x, T y)
{
    U bits = AS(U, x) + (U)((x < y) == (x > 0) ? 1 : -1);
    T next = x == 0 ? COPYSIGN(AS(T, (U)1), y) : AS(T, bits);
    if (x != x || y != y)
        return x + y;
    return x == y ? y : next;
}

BUILTIN T modf(T x, private T *whole)
{
    *whole = TRUNC(x);
    return COPYSIGN(FABS(x) == INFINITY ? (T)0 : x - TRUNC(x), x);
}

BUILTIN T fract(T x, private T *whole)
{
    *whole = FLOOR(x);
    T fraction = at_most(x - FLOOR(x), AS(T, (U)(AS(U, (T)1) - 1)));
    return x == 0 || FABS(x) == INFINITY ? COPYSIGN((T)0, x) : fraction;
}

BUILTIN T frexp(T x, private int *exponent)
{
    bool is_denormal = FABS(x) < SMALLEST_NORMAL;
    U bits = AS(U, is_denormal ? x * POWER_OF_TWO(DIGITS) : x);
    int field = (bits & INFINITY_BITS) >> FRACTION_BITS;
    bool is_ordinary = x != 0 && FABS(x) < INFINITY;
    *exponent = is_ordinary ? field - (BIAS - 1) - (is_denormal ? DIGITS : 0) : 0;
    return is_ordinary ? AS(T, (U)(bits & ~INFINITY_BITS | AS(U, (T)0.5f))) : x;
}

BUILTIN int ilogb(T x)
{
    int exponent;
    frexp(x, &exponent);
    if (x != x)
        return FP_ILOGBNAN;
    if (x == 0)
        return FP_ILOGB0;
    return FABS(x) == INFINITY ? INT_MAX : exponent - 1;
}

BUILTIN T logb(T x)
{
    if (x == 0)
        return -INFINITY;
    return FABS(x) < INFINITY ? (T)ilogb(x) : FABS(x);
}

#if BITS > 16
DEFINE_UNARY(degrees, x *(T)(180 / M_PI))
DEFINE_UNARY(radians, x *(T)(M_PI / 180))

#if BITS == 32
DEFINE_UNARY(rsqrt, __cleat_rsqrt(x))
#elif BITS == 64
/* One step of the third order from float's answer, whose square a double holds exactly. */
BUILTIN double rsqrt(double x)
{
    double guess = __cleat_rsqrt((float)x);
    double error = multiply_add(-x, guess * guess, 1.0);
    double result = multiply_add(guess * error, multiply_add(error, 0.375, 0.5), guess);
    if (RARELY(!is_between((float)x, 2 * FLT_MIN, INFINITY)))
        result = 1 / SQRT(x);
    return result;
}
#else
DEFINE_UNARY(rsqrt, 1 / SQRT(x))
#endif

BUILTIN T fma(T x, T y, T addend)
{
    return FMA(x, y, addend);
}

BUILTIN T mix(T x, T y, T weight)
{
    return multiply_add(y - x, weight, x);
}

BUILTIN T smoothstep(T low, T high, T x)
{
    T part = clamp((x - low) / (high - low), (T)0, (T)1);
    return part * part * multiply_add(part, (T)-2, (T)3);
}

BUILTIN T ldexp(T x, int n)
{
    /* Steps down stop short of the denormals, so that only the last product rounds. */
    if (RARELY(n < 1 - BIAS || n > BIAS)) {
#pragma unroll
        for (int round = 0; round < 2; round++) {
            int step = n > BIAS ? BIAS : 0;
            step = n < 1 - BIAS ? 1 - BIAS + DIGITS : step;
            x *= POWER_OF_TWO(step);
            n -= step;
        }
        n = MIN(MAX(n, 1 - BIAS), BIAS);
    }
    return x * POWER_OF_TWO(n);
}
#endif
