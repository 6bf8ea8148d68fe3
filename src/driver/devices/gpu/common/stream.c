/* The life of streams. */
#include "driver/devices/gpu/common/stream.h"

#include "os/clock.h"

enum { MAX_SPARE_STREAMS = 8 };

GpuResult device_stream_take(Gpu *gpu, DeviceStream **taken)
{
    mutex_lock(&gpu->mutex);
    DeviceStream *stream = gpu->spare_streams;
    if (stream != NULL) {
        gpu->spare_streams = stream->next;
        gpu->spare_stream_count--;
    }
    mutex_unlock(&gpu->mutex);
    if (stream == NULL) {
        if ((stream = calloc(1, sizeof *stream)) == NULL)
            return GPU_OUT_OF_MEMORY;
        stream->gpu = gpu;
        GpuResult result = gpu->driver->create_stream(gpu, &stream->handle);
        if (result != GPU_OK) {
            free(stream);
            return result;
        }
    }
    *taken = stream;
    return GPU_OK;
}

static void free_stream(DeviceStream *stream)
{
    Staging *stagings[] = {&stream->small, &stream->large};
    for (size_t index = 0; index < COUNT_OF(stagings); index++) {
        object_release(stagings[index]->uses[0]);
        object_release(stagings[index]->uses[1]);
    }
    for (size_t index = 0; index < SIDE_STREAMS && stream->sides[index] != NULL; index++)
        free_stream(stream->sides[index]);
    object_release(stream->tail);
    object_release(stream->timed);
    free(stream);
}

void device_stream_return(DeviceStream *stream)
{
    Gpu *gpu = stream->gpu;
    for (size_t index = 0; index < SIDE_STREAMS && stream->sides[index] != NULL; index++) {
        device_stream_return(stream->sides[index]);
        stream->sides[index] = NULL;
    }
    object_release(stream->tail);
    object_release(stream->timed);
    stream->tail = stream->timed = NULL;
    mutex_lock(&gpu->mutex);
    bool is_kept = gpu->spare_stream_count < MAX_SPARE_STREAMS;
    if (is_kept) {
        stream->next = gpu->spare_streams;
        gpu->spare_streams = stream;
        gpu->spare_stream_count++;
    }
    mutex_unlock(&gpu->mutex);
    if (is_kept)
        return;
    if (stream->small.bytes != NULL)
        gpu->driver->free_pinned(stream->small.bytes);
    if (stream->large.bytes != NULL)
        gpu->driver->free_pinned(stream->large.bytes);
    if (stream->prints != 0)
        gpu->driver->free(stream->prints);
    gpu->driver->destroy_stream(stream->handle);
    free_stream(stream);
}

/* An idle stream passes an event at once, which ties its times to the host's. */
static GpuResult start_clock(DeviceStream *stream)
{
    GpuResult result = fence_create(stream->gpu, true, &stream->timed);
    if (result != GPU_OK)
        return result;
    result = stream->gpu->driver->record_event(stream->timed->end, stream->handle);
    stream->timed->end_time = clock_now();
    return result;
}

DeviceStatus gpu_open_stream(Device *device, DeviceStream **stream)
{
    Gpu *gpu = gpu_of(device);
    GpuResult result = gpu_enter(gpu);
    if (result != GPU_OK)
        return gpu_status(gpu, result);
    result = device_stream_take(gpu, stream);
    if (result == GPU_OK && (result = start_clock(*stream)) != GPU_OK)
        device_stream_return(*stream);
    gpu_leave(gpu);
    return gpu_status(gpu, result);
}

void gpu_close_stream(DeviceStream *stream)
{
    Gpu *gpu = stream->gpu;
    if (gpu_enter(gpu) != GPU_OK) {
        free_stream(stream);
        return;
    }
    device_stream_return(stream);
    gpu_leave(gpu);
}
