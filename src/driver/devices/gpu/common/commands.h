/* The hooks that issue a command to a stream, wait for it and time it. */
#ifndef CLEAT_DRIVER_DEVICES_GPU_COMMON_COMMANDS_H
#define CLEAT_DRIVER_DEVICES_GPU_COMMON_COMMANDS_H

#include "driver/devices/gpu/common/stream.h"

bool gpu_is_brief(Device *device, const Command *command);
DeviceStatus gpu_issue(DeviceStream *stream, const Command *command, const Predecessors *after,
                       FenceKind kind, Fence **fence);
DeviceStatus gpu_wait(DeviceStream *stream, Fence *fence, bool is_eager);
bool gpu_has_passed(DeviceStream *stream, Fence *fence);
void gpu_read_times(DeviceStream *stream, Fence *fence, const Predecessors *after, uint64_t *start,
                    uint64_t *end);

#endif
