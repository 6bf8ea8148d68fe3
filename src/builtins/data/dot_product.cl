/* cl_khr_integer_dot_product. */
#include "builtins/types.h"

#define DEFINE_DOT(Result, First, Second, letters)                                                 \
    BUILTIN Result dot(First x, Second y)                                                          \
    {                                                                                              \
        return x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;                                      \
    }                                                                                              \
    BUILTIN Result dot_acc_sat(First x, Second y, Result sum)                                      \
    {                                                                                              \
        return __builtin_elementwise_add_sat(dot(x, y), sum);                                      \
    }                                                                                              \
    BUILTIN Result dot_4x8packed_##letters##_##Result(uint x, uint y)                              \
    {                                                                                              \
        return dot(AS(First, x), AS(Second, y));                                                   \
    }                                                                                              \
    BUILTIN Result dot_acc_sat_4x8packed_##letters##_##Result(uint x, uint y, Result sum)          \
    {                                                                                              \
        return dot_acc_sat(AS(First, x), AS(Second, y), sum);                                      \
    }

DEFINE_DOT(uint, uchar4, uchar4, uu)
DEFINE_DOT(int, char4, char4, ss)
DEFINE_DOT(int, uchar4, char4, us)
DEFINE_DOT(int, char4, uchar4, su)
