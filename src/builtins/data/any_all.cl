/* Tests of the top bits of N lanes. */
#include "builtins/types.h"

#if N == 1
BUILTIN int any(T x)
{
    return x < 0;
}

BUILTIN int all(T x)
{
    return x < 0;
}
#else
BUILTIN int any(TN x)
{
    T bits = 0;
#pragma unroll
    for (int lane = 0; lane < N; lane++)
        bits |= x[lane];
    return bits < 0;
}

BUILTIN int all(TN x)
{
    return !any(~x);
}
#endif
