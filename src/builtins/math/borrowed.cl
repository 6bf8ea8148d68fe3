/* The functions that libclc supplies. borrow.cmake renames its NAME to __libclc_NAME. */
#include "builtins/math/arithmetic.h"

#define BORROW(name)                                                                               \
    BUILTIN T __libclc_##name(T x);                                                                \
    BUILTIN T name(T x)                                                                            \
    {                                                                                              \
        return __libclc_##name(x);                                                                 \
    }

BORROW(acos)
BORROW(acosh)
BORROW(acospi)
BORROW(asin)
BORROW(asinh)
BORROW(asinpi)
BORROW(atanh)
BORROW(cbrt)
#if BITS == 64
BORROW(erf)
BORROW(erfc)
#endif

BUILTIN T __libclc_lgamma_r(T x, private int *sign);
BUILTIN T __libclc_remquo(T x, T y, private int *quotient);
BUILTIN T __libclc_fmod(T x, T y);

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

BUILTIN T remquo(T x, T y, private int *quotient)
{
    return __libclc_remquo(x, y, quotient);
}

BUILTIN T remainder(T x, T y)
{
    int quotient;
    return __libclc_remquo(x, y, &quotient);
}

/* While the quotient is an exact integer, it can only have been rounded up, by one. */
BUILTIN T fmod(T x, T y)
{
    T size = FABS(x), divisor = FABS(y);
    T quotient = TRUNC(size / divisor);
    if (!__cleat_has_fma() ||
        RARELY(!(quotient < POWER_OF_TWO(FRACTION_BITS)) || divisor == INFINITY))
        return __libclc_fmod(x, y);
    T rest = FMA(-quotient, divisor, size);
    return COPYSIGN(rest < 0 ? rest + divisor : rest, x);
}
