/* Comparisons and selection. A scalar's truth is 1, and a component's is its top bit. */
#include "builtins/math/arithmetic.h"

BUILTIN T bitselect(T if_clear, T if_set, T mask)
{
    return AS(T, (U)((AS(U, if_clear) & ~AS(U, mask)) | (AS(U, if_set) & AS(U, mask))));
}

#define DEFINE_SELECT(Condition)                                                                   \
    BUILTIN T select(T if_false, T if_true, Condition condition)                                   \
    {                                                                                              \
        return condition != 0 ? if_true : if_false;                                                \
    }                                                                                              \
    BUILTIN T __lane_select(T if_false, T if_true, Condition condition)                            \
    {                                                                                              \
        return (S)condition < 0 ? if_true : if_false;                                              \
    }

DEFINE_SELECT(S)
DEFINE_SELECT(U)

#if IS_REAL
#define DEFINE_TEST(name, parameters, condition)                                                   \
    BUILTIN int name parameters                                                                    \
    {                                                                                              \
        return condition;                                                                          \
    }                                                                                              \
    BUILTIN S __lane_##name parameters                                                             \
    {                                                                                              \
        return -(S)(condition);                                                                    \
    }

DEFINE_TEST(isequal, (T x, T y), x == y)
DEFINE_TEST(isnotequal, (T x, T y), x != y)
DEFINE_TEST(isgreater, (T x, T y), x > y)
DEFINE_TEST(isgreaterequal, (T x, T y), x >= y)
DEFINE_TEST(isless, (T x, T y), x < y)
DEFINE_TEST(islessequal, (T x, T y), x <= y)
DEFINE_TEST(islessgreater, (T x, T y), __builtin_islessgreater(x, y))
DEFINE_TEST(isordered, (T x, T y), !__builtin_isunordered(x, y))
DEFINE_TEST(isunordered, (T x, T y), __builtin_isunordered(x, y))
DEFINE_TEST(isfinite, (T x), FABS(x) < INFINITY)
DEFINE_TEST(isinf, (T x), FABS(x) == INFINITY)
DEFINE_TEST(isnan, (T x), x != x)
DEFINE_TEST(isnormal, (T x), FABS(x) >= SMALLEST_NORMAL && FABS(x) < INFINITY)
DEFINE_TEST(signbit, (T x), has_sign_bit(x))
#endif
