/* Stores of N lanes to SPACE as halves, with each rounding. */
#include "builtins/types.h"

#define Halves WITH_LANES(half, N)

#if N == 1
#define STORE(value, offset, base) (base[offset] = value)
#else
#define STORE JOIN(vstore, N)
BUILTIN void STORE(Halves value, size_t offset, SPACE half *base);
#endif

#define NAME(stem, rounding) JOIN(WITH_LANES(stem, N), rounding)
#define DEFINE_STORES(rounding)                                                                    \
    BUILTIN Halves NAME(convert_half, rounding)(TN value);                                         \
    BUILTIN void NAME(vstore_half, rounding)(TN value, size_t offset, SPACE half *base)            \
    {                                                                                              \
        STORE(NAME(convert_half, rounding)(value), offset, base);                                  \
    }                                                                                              \
    BUILTIN void NAME(vstorea_half, rounding)(TN value, size_t offset, SPACE half *base)           \
    {                                                                                              \
        NAME(vstore_half, rounding)(value, 0, base + offset * vec_step(TN));                       \
    }

DEFINE_STORES()
DEFINE_STORES(_rte)
DEFINE_STORES(_rtz)
DEFINE_STORES(_rtp)
DEFINE_STORES(_rtn)

#undef STORE
