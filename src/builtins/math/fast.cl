/* The half_*, native_* and relaxed functions that are made of another one. */
#include "builtins/types.h"

#define ALIAS(alias, name)                                                                         \
    BUILTIN float name(float x);                                                                   \
    BUILTIN float alias(float x)                                                                   \
    {                                                                                              \
        return name(x);                                                                            \
    }

#define DEFINE_FAMILY(prefix)                                                                      \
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
ALIAS(half_log, log)
ALIAS(half_log2, log2)
ALIAS(half_log10, log10)
ALIAS(half_exp, exp)
ALIAS(half_exp2, exp2)
ALIAS(half_exp10, exp10)
ALIAS(half_sin, sin)
ALIAS(half_cos, cos)
ALIAS(half_tan, tan)

BUILTIN float half_powr(float x, float y)
{
    return exp2(y * log2(x));
}

ALIAS(__relaxed_log2, native_log2)

BUILTIN float native_log(float x)
{
    return native_log2(x) * M_LN2_F;
}

BUILTIN float native_log10(float x)
{
    return native_log2(x) * (float)(M_LN2 / M_LN10);
}

BUILTIN float __relaxed_log(float x)
{
    return native_log(x);
}

BUILTIN float __relaxed_exp(float x)
{
    return exp2(x * M_LOG2E_F);
}

BUILTIN float __relaxed_exp10(float x)
{
    return exp2(x * (float)(M_LN10 / M_LN2));
}
