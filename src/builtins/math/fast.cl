/* The half_* and native_* functions that another function serves as quickly. */
#include "builtins/types.h"

#define ALIAS(alias, name)                                                                         \
    BUILTIN float name(float x);                                                                   \
    BUILTIN float alias(float x)                                                                   \
    {                                                                                              \
        return name(x);                                                                            \
    }

#define DEFINE_FAMILY(prefix)                                                                      \
    ALIAS(prefix##log, log)                                                                        \
    ALIAS(prefix##log2, log2)                                                                      \
    ALIAS(prefix##log10, log10)                                                                    \
    ALIAS(prefix##sqrt, sqrt)                                                                      \
    ALIAS(prefix##rsqrt, rsqrt)                                                                    \
    BUILTIN float prefix##recip(float x)                                                           \
    {                                                                                              \
        return 1 / x;                                                                              \
    }                                                                                              \
    BUILTIN float prefix##divide(float x, float y)                                                 \
    {                                                                                              \
        return x / y;                                                                              \
    }

DEFINE_FAMILY(native_)
DEFINE_FAMILY(half_)

/* Unlike the native functions, these have a bound on their relative error, and edge cases. */
ALIAS(half_exp, exp)
ALIAS(half_exp2, exp2)
ALIAS(half_exp10, exp10)
ALIAS(half_sin, sin)
ALIAS(half_cos, cos)
ALIAS(half_tan, tan)

BUILTIN float __relaxed_powr(float x, float y);

BUILTIN float half_powr(float x, float y)
{
    return __relaxed_powr(x, y);
}
