/* The cube root, by way of its inverse, which can be refined without dividing. */
#include "builtins/math/arithmetic.h"

/* A number's bits are roughly its logarithm, so a third of them gives its root to within 4%. */
HELPER T guess_inverse_root(T size)
{
    int high_word = AS(U, size) >> (BITS - 32);
    float offset = (BIAS * 4.0 / 3 - 0.066) * (1 << (FRACTION_BITS - (BITS - 32)));
    return AS(T, (U)(int)multiply_add((float)high_word, -1.0f / 3, offset) << (BITS - 32));
}

/* Four terms of the series of (1 - error)^(-1/3) raise the error to its fourth power. */
HELPER T refine_inverse_root(T size, T inverse)
{
    T error = multiply_add(-size * inverse, inverse * inverse, (T)1);
    T series = multiply_add(multiply_add(error, (T)14 / 81, (T)2 / 9), error, (T)1 / 3);
    return multiply_add(inverse * error, series, inverse);
}

BUILTIN T cbrt(T x)
{
    T size = FABS(x), factor = 1;
    if (RARELY(size < POWER_OF_TWO(DIGITS - BIAS) || size > POWER_OF_TWO(BIAS - 1))) {
        factor = size < 1 ? POWER_OF_TWO(-DIGITS) : POWER_OF_TWO(DIGITS);
        size *= size < 1 ? POWER_OF_TWO(3 * DIGITS) : POWER_OF_TWO(-3 * DIGITS);
    }
    T inverse = refine_inverse_root(size, guess_inverse_root(size));
    if (BITS == 64)
        inverse = refine_inverse_root(size, inverse);

    T square = inverse * inverse;
    T root = size * square;
    root = multiply_add(multiply_add(-root * root, root, size), square * ((T)1 / 3), root);
    return x == 0 || size == INFINITY ? x : COPYSIGN(root * factor, x);
}
