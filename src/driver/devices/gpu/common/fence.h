/* Fences, as events of the driver that are kept for reuse. */
#ifndef CLEAT_DRIVER_DEVICES_GPU_COMMON_FENCE_H
#define CLEAT_DRIVER_DEVICES_GPU_COMMON_FENCE_H

#include "driver/devices/gpu/common/gpu.h"

struct GpuFence {
    Object object;
    Gpu *gpu;
    GpuFence *next;
    DriverEvent start; /* NULL unless it is timed */
    DriverEvent end;
    uint64_t issue_time; /* by clock_now, as the next is */
    uint64_t end_time;
};

/* The caller records its events, and releases it. */
GpuResult fence_create(Gpu *gpu, bool is_timed, GpuFence **fence);

/* Sets the `end_time` of a timed fence that has ended, and gives the time of its start, which is
 * not before `earliest`. `known` is a recent one whose `end_time` is set. */
uint64_t fence_read_times(GpuFence *fence, const GpuFence *known, uint64_t earliest);

#endif
