/* Copies between global and local memory. The work-items share a copy out and do it at once, so
 * waiting for it is a barrier. The checker knows these functions by the "async_" in their names. */
#include "builtins/group/position.h"

/* Scalars are copied, whatever N is: neighbouring work-items then touch neighbouring addresses. */
#if N == 1
#define DEFINE_STRIDED_COPY(To, From)                                                              \
    static UNEXPANDED void async_copy(To T *to, const From T *from, size_t count, size_t lanes,    \
                                      size_t to_stride, size_t from_stride)                        \
    {                                                                                              \
        for (size_t next = linear_local_id(); next < count * lanes; next += linear_local_size()) { \
            size_t start = next & -lanes, lane = next - start;                                     \
            to[start * to_stride + lane] = from[start * from_stride + lane];                       \
        }                                                                                          \
    }

DEFINE_STRIDED_COPY(local, global)
DEFINE_STRIDED_COPY(global, local)
#endif

#define DEFINE_COPIES(To, From, to_stride, from_stride)                                            \
    BUILTIN CopyEvent async_work_group_copy(To TN *to, const From TN *from, size_t count,          \
                                            CopyEvent event)                                       \
    {                                                                                              \
        async_copy((To T *)to, (const From T *)from, count * vec_step(TN), 1, 1, 1);               \
        return event;                                                                              \
    }                                                                                              \
    BUILTIN CopyEvent async_work_group_strided_copy(To TN *to, const From TN *from, size_t count,  \
                                                    size_t stride, CopyEvent event)                \
    {                                                                                              \
        async_copy((To T *)to, (const From T *)from, count, vec_step(TN), to_stride, from_stride); \
        return event;                                                                              \
    }

DEFINE_COPIES(local, global, 1, stride)
DEFINE_COPIES(global, local, stride, 1)

/* A hint, which hardware prefetchers make needless. */
BUILTIN void prefetch(const global TN *address, size_t count)
{
}
