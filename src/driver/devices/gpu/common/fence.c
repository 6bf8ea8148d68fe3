/* Keeps fences, and puts their times on the host's clock. */
#include "driver/devices/gpu/common/fence.h"

#include <stdlib.h>

#include "os/clock.h"

static void keep_fence(void *object)
{
    GpuFence *fence = object;
    Gpu *gpu = fence->gpu;
    if (gpus_are_inherited) {
        free(fence);
        return;
    }
    GpuFence **spares = &gpu->spare_fences[fence->start != NULL];
    mutex_lock(&gpu->mutex);
    fence->next = *spares;
    *spares = fence;
    mutex_unlock(&gpu->mutex);
}

static GpuResult create_events(const Gpu *gpu, GpuFence *fence, bool is_timed)
{
    GpuResult result = gpu->driver->create_event(&fence->end, is_timed, true);
    if (result == GPU_OK && is_timed &&
        (result = gpu->driver->create_event(&fence->start, true, false)) != GPU_OK)
        gpu->driver->destroy_event(fence->end);
    return result;
}

GpuResult fence_create(Gpu *gpu, bool is_timed, GpuFence **created)
{
    mutex_lock(&gpu->mutex);
    GpuFence *fence = gpu->spare_fences[is_timed];
    if (fence != NULL)
        gpu->spare_fences[is_timed] = fence->next;
    mutex_unlock(&gpu->mutex);
    if (fence == NULL) {
        fence = calloc(1, sizeof *fence);
        GpuResult result = fence != NULL ? create_events(gpu, fence, is_timed) : GPU_OUT_OF_MEMORY;
        if (result != GPU_OK) {
            free(fence);
            return result;
        }
    }
    object_init(&fence->object, OBJECT_INTERNAL, keep_fence);
    fence->gpu = gpu;
    *created = fence;
    return GPU_OK;
}

static int64_t nanoseconds_between(const Gpu *gpu, DriverEvent start, DriverEvent end)
{
    float milliseconds = 0;
    bool is_known = gpu->driver->time_between(&milliseconds, start, end) == GPU_OK;
    return is_known ? (int64_t)((double)milliseconds * MILLISECOND) : 0;
}

/* The driver gives only distances, as floats. So each command is placed by one shortly before, and
 * what the host saw corrects the drift: it started after its issue, and has ended by now. */
uint64_t fence_read_times(GpuFence *fence, const GpuFence *known, uint64_t earliest)
{
    int64_t measured = nanoseconds_between(fence->gpu, fence->start, fence->end);
    uint64_t duration = measured > 0 ? (uint64_t)measured : 0;
    uint64_t start =
        known->end_time + (uint64_t)nanoseconds_between(fence->gpu, known->end, fence->start);
    uint64_t latest = clock_now() - duration;
    start = start < latest ? start : latest;
    start = start > fence->issue_time ? start : fence->issue_time;
    start = start > earliest ? start : earliest;
    fence->end_time = start + duration;
    return start;
}
