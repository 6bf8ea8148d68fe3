/* A command queue, on the host or on a device. */
#ifndef CLEAT_CORE_QUEUE_H
#define CLEAT_CORE_QUEUE_H

#include "core/context.h"

typedef struct _cl_command_queue Queue;

/* A kernel receives a device queue (CL_QUEUE_ON_DEVICE) as the address of its Queue. */
struct _cl_command_queue {
    Object object;
    Context *context;
    Device *device;
    cl_command_queue_properties flags;
};

#endif
