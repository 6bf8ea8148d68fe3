/* Ranges of N dimensions for enqueue_kernel, from arrays in SPACE. A local size of 0 leaves it to
 * the driver. */
#include "builtins/types.h"

#if N == 1
#define Sizes size_t
#define AT(sizes, axis) (sizes)
#else
#define Sizes const SPACE size_t *
#define AT(sizes, axis) (sizes)[axis]
#endif
#define NDRANGE JOIN3(ndrange_, N, D)

BUILTIN ndrange_t NDRANGE(Sizes global_size)
{
    ndrange_t range = {N, {0, 0, 0}, {1, 1, 1}, {0, 0, 0}};
#pragma unroll
    for (int axis = 0; axis < N; axis++)
        range.globalWorkSize[axis] = AT(global_size, axis);
    return range;
}

BUILTIN ndrange_t NDRANGE(Sizes global_size, Sizes local_size)
{
    ndrange_t range = NDRANGE(global_size);
#pragma unroll
    for (int axis = 0; axis < 3; axis++)
        range.localWorkSize[axis] = axis < N ? AT(local_size, axis) : 1;
    return range;
}

BUILTIN ndrange_t NDRANGE(Sizes offset, Sizes global_size, Sizes local_size)
{
    ndrange_t range = NDRANGE(global_size, local_size);
#pragma unroll
    for (int axis = 0; axis < N; axis++)
        range.globalWorkOffset[axis] = AT(offset, axis);
    return range;
}

#undef Sizes
#undef AT
