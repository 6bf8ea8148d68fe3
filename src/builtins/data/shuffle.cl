/* Shuffles from N lanes to RESULT_LANES. */
#include "builtins/types.h"

#define Result WITH_LANES(T, RESULT_LANES)
#define Mask WITH_LANES(U, RESULT_LANES)

#if RESULT_LANES == 2
BUILTIN Result shuffle(TN x, Mask mask)
{
    return (Result)(x[mask.x & (N - 1)], x[mask.y & (N - 1)]);
}

BUILTIN Result shuffle2(TN x, TN y, Mask mask)
{
    Result first = shuffle(x, mask), second = shuffle(y, mask);
    return (Result)((mask.x & N) == 0 ? first.x : second.x, (mask.y & N) == 0 ? first.y : second.y);
}
#else
UNEXPANDED Result shuffle(TN x, Mask mask)
{
    return (Result)(shuffle(x, mask.lo), shuffle(x, mask.hi));
}

UNEXPANDED Result shuffle2(TN x, TN y, Mask mask)
{
    return (Result)(shuffle2(x, y, mask.lo), shuffle2(x, y, mask.hi));
}
#endif
