/* Conversions from T to TARGET, with each rounding, and with saturation. */
#include "builtins/math/arithmetic.h"

#define CONVERT(suffix) JOIN3(convert_, TARGET, suffix)
#define DEFINE_CONVERSION(suffix, expression)                                                      \
    BUILTIN TARGET CONVERT(suffix)(T x)                                                            \
    {                                                                                              \
        return expression;                                                                         \
    }

/* The first power of two past an integer type. */
#define LIMIT_OF(type) (2.0f * (1UL << (DIGITS_OF(type) - 1)))

#if IS_REAL_TYPE(TARGET)
#define Bits UNSIGNED_OF(TARGET)

#if BITS_OF(TARGET) == 16 && BITS == 64 && IS_REAL
BUILTIN float convert_float_rtz(double x);

/* Rounding to an odd float first keeps the second rounding right. */
BUILTIN half convert_half(double x)
{
    float truncated = convert_float_rtz(x);
    return as_float(as_uint(truncated) | (truncated != x));
}
#elif BITS_OF(TARGET) == 16 || (BITS == 16 && IS_REAL)
/* Targets convert halves only to and from float. An integer that a float rounds is too large for
 * a half either way. */
DEFINE_CONVERSION(, (float)x)
#else
DEFINE_CONVERSION(, x)
#endif
DEFINE_CONVERSION(_rte, CONVERT()(x))

#if DIGITS <= DIGITS_OF(TARGET)
DEFINE_CONVERSION(_rtz, CONVERT()(x))
DEFINE_CONVERSION(_rtp, CONVERT()(x))
DEFINE_CONVERSION(_rtn, CONVERT()(x))
#else
/* Corrects the nearest value by one step, where it lies on the wrong side of x. */
HELPER TARGET CONVERT(_toward)(T x, bool is_outward)
{
    TARGET nearest = CONVERT()(x);
#if IS_REAL
    T size = FABS(x), back = FABS(nearest);
    bool is_over = back > size, is_under = back < size;
#else
    U size = x < 0 ? -(U)x : x;
    bool fits = FABS(nearest) < LIMIT_OF(U);
    U back = fits ? (BITS_OF(TARGET) == 16 ? (U)(float)FABS(nearest) : (U)FABS(nearest)) : 0;
    bool is_over = !fits || back > size, is_under = fits && back < size;
#endif
    return AS(TARGET, (Bits)(AS(Bits, nearest) + (is_outward ? is_under : -is_over)));
}

DEFINE_CONVERSION(_rtz, CONVERT(_toward)(x, false))
DEFINE_CONVERSION(_rtp, CONVERT(_toward)(x, x > 0))
DEFINE_CONVERSION(_rtn, CONVERT(_toward)(x, x < 0))
#endif

#else
#if !IS_REAL
#define ROUNDED(function) x

BUILTIN TARGET CONVERT(_sat)(T x)
{
    T low = MAX(SMALLEST_OF(T), SMALLEST_OF(TARGET)), high = MIN(LARGEST_OF(T), LARGEST_OF(TARGET));
    return MIN(MAX(x, low), high);
}
#elif BITS == 16
#define ROUNDED(function) function((float)x)

DEFINE_CONVERSION(_sat, CONVERT(_sat)((float)x))
#else
#define ROUNDED(function) function(x)

BUILTIN TARGET CONVERT(_sat)(T x)
{
    T low = SMALLEST_OF(TARGET);
    T bounded = x > low ? x : low;
#if DIGITS_OF(TARGET) <= DIGITS
    TARGET result = at_most(bounded, (T)LARGEST_OF(TARGET));
#else
    TARGET result = bounded < LIMIT_OF(TARGET) ? (TARGET)bounded : (TARGET)LARGEST_OF(TARGET);
#endif
    return IS_SIGNED_TYPE(TARGET) && x != x ? 0 : result;
}
#endif

#define DEFINE_ROUNDING(suffix, function)                                                          \
    DEFINE_CONVERSION(suffix, ROUNDED(function))                                                   \
    DEFINE_CONVERSION(_sat##suffix, CONVERT(_sat)(ROUNDED(function)))

DEFINE_CONVERSION(, ROUNDED())
DEFINE_ROUNDING(_rtz, )
DEFINE_ROUNDING(_rte, RINT)
DEFINE_ROUNDING(_rtp, CEIL)
DEFINE_ROUNDING(_rtn, FLOOR)
#undef ROUNDED
#endif
