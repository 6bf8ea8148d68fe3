/* The functions of cl_khr_fp16 that are computed in float. */
#include "builtins/math/arithmetic.h"

#define PROMOTE_1(name)                                                                            \
    BUILTIN float name(float x);                                                                   \
    BUILTIN half name(half x)                                                                      \
    {                                                                                              \
        return name((float)x);                                                                     \
    }

#define PROMOTE_2(name, Second, Promoted)                                                          \
    BUILTIN float name(float x, Promoted y);                                                       \
    BUILTIN half name(half x, Second y)                                                            \
    {                                                                                              \
        return name((float)x, (Promoted)y);                                                        \
    }

#define PROMOTE_3(name, Third, Promoted)                                                           \
    BUILTIN float name(float x, float y, Promoted z);                                              \
    BUILTIN half name(half x, half y, Third z)                                                     \
    {                                                                                              \
        return name((float)x, (float)y, (Promoted)z);                                              \
    }

PROMOTE_1(acos)
PROMOTE_1(acosh)
PROMOTE_1(acospi)
PROMOTE_1(asin)
PROMOTE_1(asinh)
PROMOTE_1(asinpi)
PROMOTE_1(atan)
PROMOTE_1(atanh)
PROMOTE_1(atanpi)
PROMOTE_1(cbrt)
PROMOTE_1(cos)
PROMOTE_1(cosh)
PROMOTE_1(cospi)
PROMOTE_1(degrees)
PROMOTE_1(erf)
PROMOTE_1(erfc)
PROMOTE_1(exp)
PROMOTE_1(exp10)
PROMOTE_1(exp2)
PROMOTE_1(expm1)
PROMOTE_1(lgamma)
PROMOTE_1(log)
PROMOTE_1(log10)
PROMOTE_1(log1p)
PROMOTE_1(log2)
PROMOTE_1(radians)
PROMOTE_1(rsqrt)
PROMOTE_1(sin)
PROMOTE_1(sinh)
PROMOTE_1(sinpi)
PROMOTE_1(tan)
PROMOTE_1(tanh)
PROMOTE_1(tanpi)
PROMOTE_1(tgamma)
PROMOTE_2(atan2, half, float)
PROMOTE_2(atan2pi, half, float)
PROMOTE_2(fmod, half, float)
PROMOTE_2(hypot, half, float)
PROMOTE_2(pow, half, float)
PROMOTE_2(powr, half, float)
PROMOTE_2(remainder, half, float)
PROMOTE_2(ldexp, int, int)
PROMOTE_2(pown, int, int)
PROMOTE_2(rootn, int, int)
PROMOTE_2(lgamma_r, private int *, private int *)
PROMOTE_3(mix, half, float)
PROMOTE_3(smoothstep, half, float)
PROMOTE_3(remquo, private int *, private int *)

BUILTIN float sincos(float x, private float *cosine);

BUILTIN half sincos(half x, private half *cosine)
{
    float wide;
    half sine = sincos((float)x, &wide);
    *cosine = wide;
    return sine;
}

BUILTIN half convert_half(double x);

/* A double holds the sum exactly, unless the part that it loses is too small to matter. */
BUILTIN half fma(half x, half y, half addend)
{
    return convert_half((double)((float)x * (float)y) + (float)addend);
}
