/* The functions that give a second result through a pointer, for each SPACE but private. */
#include "builtins/types.h"

#define DEFINE_SECOND_RESULT(name, Second)                                                         \
    BUILTIN T name(T x, private Second *second);                                                   \
    BUILTIN T name(T x, SPACE Second *second)                                                      \
    {                                                                                              \
        Second value;                                                                              \
        T result = name(x, &value);                                                                \
        *second = value;                                                                           \
        return result;                                                                             \
    }

DEFINE_SECOND_RESULT(fract, T)
DEFINE_SECOND_RESULT(modf, T)
DEFINE_SECOND_RESULT(sincos, T)
DEFINE_SECOND_RESULT(frexp, int)
DEFINE_SECOND_RESULT(lgamma_r, int)
#if BITS == 32
DEFINE_SECOND_RESULT(__relaxed_sincos, T)
#endif

BUILTIN T remquo(T x, T y, private int *quotient);

BUILTIN T remquo(T x, T y, SPACE int *quotient)
{
    int value;
    T result = remquo(x, y, &value);
    *quotient = value;
    return result;
}
