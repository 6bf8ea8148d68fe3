/* Spreads a queue's independent commands over streams. */
#include "driver/devices/gpu/common/side_streams.h"

static GpuResult join_sides(DeviceStream *own)
{
    for (size_t index = 0; index < SIDE_STREAMS && own->sides[index] != NULL; index++) {
        DeviceStream *side = own->sides[index];
        if (side->tail == NULL)
            continue;
        GpuResult result = own->gpu->driver->follow_event(side->tail->end, own->handle);
        if (result != GPU_OK)
            return result;
        object_release(side->tail);
        side->tail = NULL;
    }
    return GPU_OK;
}

/* The main stream is number 0. NULL for one that has not been needed. */
static DeviceStream *stream_at(DeviceStream *own, unsigned number)
{
    return number == 0 ? own : own->sides[number - 1];
}

static DeviceStream *stream_ending_in(DeviceStream *own, const Fence *fence)
{
    for (unsigned number = 0; number <= SIDE_STREAMS && stream_at(own, number) != NULL; number++) {
        if ((const Fence *)stream_at(own, number)->tail == fence)
            return stream_at(own, number);
    }
    return NULL;
}

static bool is_idle(const DeviceStream *stream)
{
    return stream->tail == NULL || stream->gpu->driver->query_event(stream->tail->end) == GPU_OK;
}

/* An idle one, a new one, or else each in its turn. */
static DeviceStream *least_busy_stream(DeviceStream *own)
{
    if (is_idle(own))
        return own;
    unsigned count = 1;
    for (; count <= SIDE_STREAMS && stream_at(own, count) != NULL; count++) {
        if (is_idle(stream_at(own, count)))
            return stream_at(own, count);
    }
    if (count <= SIDE_STREAMS && device_stream_take(own->gpu, &own->sides[count - 1]) == GPU_OK)
        return own->sides[count - 1];
    return stream_at(own, own->turn++ % count);
}

GpuResult choose_stream(DeviceStream *own, const Predecessors *after, DeviceStream **chosen)
{
    *chosen = after == NULL ? own : NULL;
    if (after == NULL)
        return join_sides(own);
    size_t count = 0;
    for (; count < COUNT_OF(after->fences) && after->fences[count] != NULL; count++)
        *chosen = *chosen != NULL ? *chosen : stream_ending_in(own, after->fences[count]);
    *chosen = *chosen != NULL ? *chosen : least_busy_stream(own);
    GpuResult result = GPU_OK;
    for (size_t place = 0; place < count && result == GPU_OK; place++) {
        const GpuFence *fence = (const GpuFence *)after->fences[place];
        if (fence != (*chosen)->tail)
            result = own->gpu->driver->follow_event(fence->end, (*chosen)->handle);
    }
    return result;
}
