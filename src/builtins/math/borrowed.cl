/* The functions that libclc supplies. borrow.cmake renames its NAME to __libclc_NAME. */
#include "builtins/math/arithmetic.h"

#define DEFINE_WITH(name, expression)                                                              \
    BUILTIN T __libclc_##name(T x);                                                                \
    BUILTIN T name(T x)                                                                            \
    {                                                                                              \
        return expression;                                                                         \
    }
#define BORROW(name) DEFINE_WITH(name, __libclc_##name(x))

/* libclc loses the sign of a zero in some odd functions. */
#define BORROW_ODD(name) DEFINE_WITH(name, COPYSIGN(__libclc_##name(x), x))

BORROW(acos)
BORROW(acosh)
BORROW(acospi)
BORROW_ODD(asin)
BORROW_ODD(asinh)
BORROW_ODD(asinpi)
BORROW_ODD(atanh)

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
