/* What Cleat itself answers about a device. */
#ifndef CLEAT_API_DEVICE_INFO_H
#define CLEAT_API_DEVICE_INFO_H

#include "api/answer.h"
#include "core/device.h"

/* clGetDeviceInfo for a valid device, without a mimicked device's answers. */
cl_int answer_device_query(const Query *query, const Device *device);

#endif
