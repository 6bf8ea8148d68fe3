/* Arc tangents, from one polynomial over the first eighth of a turn. */
#include "builtins/math/cores.h"

HELPER T small_atan(T x)
{
    T square = x * x;
    return multiply_add(x * square, atan_polynomial(square), x);
}

/* `unit` is one radian, and `half_turn` pi radians, in the unit of the result. */
HELPER T angle_of_slope(T slope, T unit, T half_turn)
{
    T size = FABS(slope);
#if BITS == 32
    T angle = small_atan(at_most(size, 1 / size)) * unit;
#else
    /* Turning by an eighth of a turn, where that is nearer, halves the polynomial. */
    T rise = at_most(size, (T)1), run = at_least(size, (T)1);
    bool turns = rise > run * (M_SQRT2 - 1);
    T rest = (turns ? rise - run : rise) / (turns ? rise + run : run), square = rest * rest;
    T angle = multiply_add(rest * square, short_atan_polynomial(square), rest) * unit;
    angle = turns ? angle + half_turn / 4 : angle;
#endif
    return COPYSIGN(size > 1 ? half_turn / 2 - angle : angle, slope);
}

HELPER T angle_of_point(T y, T x, T unit, T half_turn)
{
    T rise = FABS(y), run = FABS(x);
    bool is_steep = rise > run;
    T angle = small_atan((is_steep ? run : rise) / (is_steep ? rise : run)) * unit;

    /* This covers 0 / 0 and inf / inf. */
    T diagonal = rise == 0 ? 0 : half_turn / 4;
    angle = rise == run ? diagonal : angle;
    angle = is_steep ? half_turn / 2 - angle : angle;
    return COPYSIGN(has_sign_bit(x) ? half_turn - angle : angle, y);
}

BUILTIN T atan(T x)
{
    return angle_of_slope(x, (T)1, (T)M_PI);
}

BUILTIN T atanpi(T x)
{
    return angle_of_slope(x, (T)M_1_PI, (T)1);
}

BUILTIN T atan2(T y, T x)
{
    return angle_of_point(y, x, (T)1, (T)M_PI);
}

BUILTIN T atan2pi(T y, T x)
{
    return angle_of_point(y, x, (T)M_1_PI, (T)1);
}
