/* A stream of the GPU's driver, with the memory that its commands need on the way. */
#ifndef CLEAT_DRIVER_DEVICES_GPU_COMMON_STREAM_H
#define CLEAT_DRIVER_DEVICES_GPU_COMMON_STREAM_H

#include "driver/devices/gpu/common/fence.h"

/* Pinned memory in two halves, so that the host fills one while the GPU empties the other. */
typedef struct Staging {
    char *bytes;       /* NULL until it is needed */
    GpuFence *uses[2]; /* the GPU's last of each half */
    unsigned current_half;
} Staging;

enum { SIDE_STREAMS = 7 }; /* with the main one, as many as a GPU runs at once by default */

struct DeviceStream {
    Gpu *gpu;
    DeviceStream *next;
    DriverStream handle;
    Staging small;
    Staging large;
    uint64_t prints;                /* a PrintBuffer, or 0 until it is needed */
    GpuFence *timed;                /* the latest whose end is known on the host's clock */
    _Atomic uint64_t expected_wait; /* in nanoseconds */

    /* For commands that overtake others. See side_streams.h. */
    DeviceStream *sides[SIDE_STREAMS]; /* each NULL until it is needed */
    unsigned turn;
    GpuFence
        *tail; /* of its last command, if that has one; a side stream's only until it is joined */
};

/* Idle streams are kept, as pinning memory is slow. */
GpuResult device_stream_take(Gpu *gpu, DeviceStream **stream);
void device_stream_return(DeviceStream *stream);

/* Waits for an event of the stream or, given NULL, for all of it. */
GpuResult device_stream_wait(DeviceStream *stream, DriverEvent event, bool is_eager);

static inline GpuResult device_stream_drain(DeviceStream *stream)
{
    return device_stream_wait(stream, NULL, true);
}

/* The hooks. */
DeviceStatus gpu_open_stream(Device *device, DeviceStream **stream);
void gpu_close_stream(DeviceStream *stream);

#endif
