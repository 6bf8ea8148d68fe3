/* Arc sines and arc cosines, from one polynomial up to 1/2. Past that,
 * acos(x) = 2 * asin(sqrt((1 - x) / 2)). */
#include "builtins/math/cores.h"

/* asin(size) up to 1/2, and past it acos(size). */
HELPER DoubleWord smaller_angle(T size)
{
    bool is_steep = size > 0.5f;
    T square = is_steep ? multiply_add(size, (T)-0.5f, (T)0.5f) : size * size;
    T root = is_steep ? 2 * SQRT(square) : size;
    return (DoubleWord){root, root * square * asin_polynomial(square)};
}

HELPER T taken_from(T quarter_turns, DoubleWord angle)
{
    return multiply_add(quarter_turns, CONSTANT(HALF_PI_1), -angle.high) +
           multiply_add(quarter_turns, CONSTANT(HALF_PI_2), -angle.low);
}

HELPER T arc_sine(T x)
{
    DoubleWord angle = smaller_angle(FABS(x));
    return COPYSIGN(FABS(x) > 0.5f ? taken_from((T)1, angle) : angle.high + angle.low, x);
}

HELPER T arc_cosine(T x)
{
    DoubleWord angle = smaller_angle(FABS(x));
    U sign = FABS(x) > 0.5f ? ~AS(U, x) : AS(U, x);
    T quarter_turns = x > 0.5f ? 0 : x < -0.5f ? (T)2 : (T)1;
    return taken_from(quarter_turns,
                      (DoubleWord){flip_sign(angle.high, sign), flip_sign(angle.low, sign)});
}

BUILTIN T asin(T x)
{
    return arc_sine(x);
}

BUILTIN T asinpi(T x)
{
    return arc_sine(x) * (T)M_1_PI;
}

BUILTIN T acos(T x)
{
    return arc_cosine(x);
}

BUILTIN T acospi(T x)
{
    return arc_cosine(x) * (T)M_1_PI;
}
