/* Finds and opens the device under test. */
#include "device.h"

#include "system.h"

enum { MAX_PLATFORMS = 16 };

void require(cl_int status, const char *call)
{
    if (status != CL_SUCCESS)
        die("%s returned %d", call, status);
}

Device device_find(cl_device_type type)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    require(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count), "clGetPlatformIDs");
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
        Device device = {.platform = platforms[i]};
        if (clGetDeviceIDs(platforms[i], type, 1, &device.id, NULL) != CL_SUCCESS)
            continue;
        clGetDeviceInfo(device.id, CL_DEVICE_NAME, sizeof device.name - 1, device.name, NULL);
        return device;
    }
    die("no OpenCL %s device", type == CL_DEVICE_TYPE_GPU ? "GPU" : "CPU");
}

void device_open(Device *device)
{
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)device->platform, 0};
    cl_int status;
    device->context = clCreateContext(properties, 1, &device->id, NULL, NULL, &status);
    require(status, "clCreateContext");
    device->queue = clCreateCommandQueue(device->context, device->id, 0, &status);
    require(status, "clCreateCommandQueue");
}

void device_close(Device *device)
{
    clReleaseCommandQueue(device->queue);
    clReleaseContext(device->context);
}
