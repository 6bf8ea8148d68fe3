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
    T size = FABS(x), factor = COPYSIGN((T)1, x);
    if (RARELY(!is_between(size, POWER_OF_TWO(DIGITS - BIAS), POWER_OF_TWO(BIAS - 1)))) {
        bool is_own_root = x == 0 || !(size < INFINITY);
        factor *= size < 1 ? POWER_OF_TWO(-DIGITS) : POWER_OF_TWO(DIGITS);
        size *= size < 1 ? POWER_OF_TWO(3 * DIGITS) : POWER_OF_TWO(-3 * DIGITS);
        factor = is_own_root ? x : factor;
        size = is_own_root ? 1 : size;
    }
    T inverse = refine_inverse_root(size, guess_inverse_root(size));
    T square = inverse * inverse;
    T root = size * square;

    /* Newton's step, which for a double takes two more terms of the series. */
    T weight = (T)1 / 3;
    if (BITS == 64) {
        T error = multiply_add(-root, inverse, (T)1);
        weight = multiply_add(multiply_add(error, (T)38 / 81, (T)4 / 9), error, weight);
    }
    return multiply_add(multiply_add(-root * root, root, size), square * weight, root) * factor;
}
