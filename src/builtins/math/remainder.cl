/* Remainders, by long division with as many bits in a step as a product keeps exact. */
#include "builtins/math/cores.h"

#define Division JOIN(Division_, T)

typedef struct Division {
    T rest;
    int quotient; /* its low bits */
} Division;

/* The division can only have rounded the quotient up, and by no more than 1. */
HELPER Division divide_once(T size, T divisor)
{
    T quotient = FLOOR(size / divisor);
    T high = upper_digits(divisor);
    T rest = __cleat_has_fma() ? FMA(-quotient, divisor, size)
                               : size - quotient * high - quotient * (divisor - high);
    return (Division){rest < 0 ? rest + divisor : rest,
                      (int)AS(U, quotient + ROUNDER) - (rest < 0)};
}

/* The largest quotient of one step. */
#define STEP POWER_OF_TWO(__cleat_has_fma() ? DIGITS - 3 : DIGITS / 2 - 2)

HELPER Division divide_in_steps(T size, T divisor)
{
    if (!(size < INFINITY && divisor > 0))
        return (Division){NAN, 0};
    if (size < divisor)
        return (Division){size, 0};
    T multiple = divisor;
    while (size > multiple * STEP)
        multiple *= STEP;
    for (; multiple > divisor; multiple *= 1 / STEP)
        size = divide_once(size, multiple).rest;
    return divide_once(size, divisor);
}

HELPER Division divide(T size, T divisor)
{
    Division division = divide_once(size, divisor);
    if (RARELY(!(size / divisor < STEP) || divisor == INFINITY))
        division = divide_in_steps(size, divisor);
    return division;
}

BUILTIN T fmod(T x, T y)
{
    return COPYSIGN(divide(FABS(x), FABS(y)).rest, x);
}

BUILTIN T remquo(T x, T y, private int *quotient)
{
    Division division = divide(FABS(x), FABS(y));
    T gap = FABS(y) - division.rest;
    bool rounds_up = gap < division.rest || (gap == division.rest && (division.quotient & 1) != 0);
    int bits = (division.quotient + rounds_up) & 0x7F; /* the specification asks for seven */
    *quotient = has_sign_bit(x) != has_sign_bit(y) ? -bits : bits;
    return flip_sign(rounds_up ? -gap : division.rest, AS(U, x));
}

BUILTIN T remainder(T x, T y)
{
    /* A rest of less than half the divisor shows that the quotient was rounded the right way. */
    T rest = multiply_add(-RINT(FABS(x) / FABS(y)), FABS(y), FABS(x));
    T result = flip_sign(rest, AS(U, x));
    int quotient;
    if (!__cleat_has_fma() || RARELY(!(2 * FABS(rest) < FABS(y))))
        result = remquo(x, y, &quotient);
    return result;
}
