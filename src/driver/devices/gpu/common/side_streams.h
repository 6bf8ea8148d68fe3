/* The driver's streams run in order. So a command that need not follow all earlier ones may go to a
 * side stream, and one that must goes to the main stream, which first waits for the others. */
#ifndef CLEAT_DRIVER_DEVICES_GPU_COMMON_SIDE_STREAMS_H
#define CLEAT_DRIVER_DEVICES_GPU_COMMON_SIDE_STREAMS_H

#include "driver/devices/gpu/common/stream.h"

/* Gives the stream for a command, which now waits for its predecessors: for all earlier commands if
 * `after` is NULL. The caller then sets that stream's `tail`. */
GpuResult choose_stream(DeviceStream *own, const Predecessors *after, DeviceStream **chosen);

#endif
