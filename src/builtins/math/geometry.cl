/* Geometric functions of N lanes, and hypot. Halves are computed in float. */
#include "builtins/math/arithmetic.h"

#if N == 1
#define LANE(vector, index) (vector)
#define CONVERT(value, type) ((type)(value))
#else
#define LANE(vector, index) (vector)[index]
#define CONVERT(value, type) __builtin_convertvector(value, WITH_LANES(type, N))
#endif

#if BITS == 16
#define WIDE(value) CONVERT(value, float)

BUILTIN half dot(TN x, TN y)
{
    return dot(WIDE(x), WIDE(y));
}

BUILTIN half length(TN x)
{
    return length(WIDE(x));
}

BUILTIN half distance(TN x, TN y)
{
    return distance(WIDE(x), WIDE(y));
}

BUILTIN TN normalize(TN x)
{
    return CONVERT(normalize(WIDE(x)), half);
}

#if N >= 3
BUILTIN TN cross(TN x, TN y)
{
    return CONVERT(cross(WIDE(x), WIDE(y)), half);
}
#endif
#undef WIDE

#else
BUILTIN T dot(TN x, TN y)
{
    T sum = LANE(x, 0) * LANE(y, 0);
#pragma unroll
    for (int lane = 1; lane < N; lane++)
        sum = multiply_add(LANE(x, lane), LANE(y, lane), sum);
    return sum;
}

#if N == 1
/* Whether a sum of squares may have overflowed, or lost digits to underflow, or is NaN. */
HELPER bool needs_scaling(T squares)
{
    return !is_between(squares, POWER_OF_TWO(DIGITS - BIAS), (T)INFINITY);
}

HELPER T scale_for(T squares)
{
    return squares < 1 ? POWER_OF_TWO(BIAS / 2 + DIGITS) : POWER_OF_TWO(-BIAS / 2 - 4);
}

BUILTIN T length(T x)
{
    return FABS(x);
}

BUILTIN T normalize(T x)
{
    return x == 0 || x != x ? x : COPYSIGN((T)1, x);
}
#else
HELPER T scaled_length(TN x)
{
    T factor = scale_for(dot(x, x));
    return SQRT(dot(x * factor, x * factor)) / factor;
}

BUILTIN T length(TN x)
{
    T squares = dot(x, x);
    T result = SQRT(squares);
    if (RARELY(needs_scaling(squares)))
        result = scaled_length(x);
    return result;
}

BUILTIN TN normalize(TN x)
{
    T squares = dot(x, x);
    if (RARELY(needs_scaling(squares))) {
        x *= scale_for(squares);
        if (dot(x, x) == INFINITY)
            x = COPYSIGN(FABS(x) == INFINITY ? (TN)1 : (TN)0, x);
        squares = dot(x, x) == 0 ? 1 : dot(x, x);
    }
    return x * (1 / SQRT(squares));
}
#endif

BUILTIN T distance(TN x, TN y)
{
    return length(x - y);
}

#if N == 2
BUILTIN T hypot(T x, T y)
{
    TN sides = (TN)(x, y);
    T squares = dot(sides, sides);
    T result = SQRT(squares);
    if (RARELY(needs_scaling(squares))) {
        result = scaled_length(sides);
        result = FABS(x) == INFINITY || FABS(y) == INFINITY ? INFINITY : result;
    }
    return result;
}
#elif N >= 3
BUILTIN TN cross(TN x, TN y)
{
    TN result = 0;
    result.x = multiply_add(x.y, y.z, -(x.z * y.y));
    result.y = multiply_add(x.z, y.x, -(x.x * y.z));
    result.z = multiply_add(x.x, y.y, -(x.y * y.x));
    return result;
}
#endif

#if BITS == 32
BUILTIN float fast_length(TN x)
{
    return SQRT(dot(x, x));
}

BUILTIN float fast_distance(TN x, TN y)
{
    return fast_length(x - y);
}

BUILTIN TN fast_normalize(TN x)
{
    float squares = dot(x, x);
    return x * (squares == 0 ? 1 : __cleat_rsqrt(squares));
}
#endif
#endif

#undef LANE
#undef CONVERT
