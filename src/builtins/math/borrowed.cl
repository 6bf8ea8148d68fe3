/* The functions that libclc supplies. borrow.cmake renames its NAME to __libclc_NAME. */
#include "builtins/math/arithmetic.h"

BUILTIN T __libclc_lgamma_r(T x, private int *sign);

BUILTIN T lgamma_r(T x, private int *sign)
{
    T result = __libclc_lgamma_r(x, sign);
    if (x <= 0 && x == TRUNC(x))
        *sign = 0;
    return result;
}

BUILTIN T lgamma(T x)
{
    int sign;
    return __libclc_lgamma_r(x, &sign);
}
