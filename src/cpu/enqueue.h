/* Device-side enqueue: the host calls by which kernels enqueue blocks and use events. */
#ifndef CLEAT_CPU_ENQUEUE_H
#define CLEAT_CPU_ENQUEUE_H

#include "abi/service.h"
#include "cpu/launch.h"

int64_t enqueue_serve(Run *run, Service service, void *payload);

#endif
