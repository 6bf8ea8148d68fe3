/* Loads of N lanes from SPACE, at an address that is aligned only for one lane. */
#include "builtins/types.h"

#if N > 1
BUILTIN TN JOIN(vload, N)(size_t offset, const SPACE T *base)
{
    const SPACE T *first = base + offset * N;
#if N == 3
    return (TN)(first[0], first[1], first[2]);
#else
    typedef TN Unaligned __attribute__((aligned(sizeof(T))));
    return *(const SPACE Unaligned *)first;
#endif
}
#endif

#if IS_REAL && BITS == 16
#define Floats WITH_LANES(float, N)

BUILTIN Floats WITH_LANES(vload_half, N)(size_t offset, const SPACE half *base)
{
#if N == 1
    return base[offset];
#else
    return __builtin_convertvector(JOIN(vload, N)(offset, base), Floats);
#endif
}

BUILTIN Floats WITH_LANES(vloada_half, N)(size_t offset, const SPACE half *base)
{
    return WITH_LANES(vload_half, N)(0, base + offset * vec_step(Floats));
}
#endif
