/* A context: the devices that share objects, and the callback that hears of errors. */
#ifndef CLEAT_CORE_CONTEXT_H
#define CLEAT_CORE_CONTEXT_H

#include "core/device.h"

typedef struct _cl_context Context;
typedef void ContextNotify(const char *sentence, const void *detail, size_t size, void *user_data);

struct _cl_context {
    Object object;
    Device **devices; /* distinct, and retained */
    cl_uint device_count;
    cl_context_properties *properties;
    size_t properties_size; /* in bytes */
    ContextNotify *notify;
    void *user_data;
    FarewellList farewells;
};

/* The device's place in `devices`, or -1. It never reads `device`, so any handle may be passed. */
int context_device_index(const Context *context, const Device *device);

#endif
