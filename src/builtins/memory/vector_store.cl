/* Stores of N lanes to SPACE, at an address that is aligned only for one lane. */
#include "builtins/types.h"

BUILTIN void JOIN(vstore, N)(TN value, size_t offset, SPACE T *base)
{
    SPACE T *first = base + offset * N;
#if N == 3
    first[0] = value.x;
    first[1] = value.y;
    first[2] = value.z;
#else
    typedef TN Unaligned __attribute__((aligned(sizeof(T))));
    *(SPACE Unaligned *)first = value;
#endif
}
