/* What a GPU costs the host: the speed of transfers, and the processor time that waiting takes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "device.h"
#include "system.h"

enum { BYTES = 256 << 20, SAMPLES = 5 };

static double transfer_rate(const Device *device, cl_mem buffer, char *host, int reads)
{
    double samples[SAMPLES];
    for (int sample = 0; sample < SAMPLES; sample++) {
        double start = now_ms();
        cl_command_queue queue = device->queue;
        require(reads ? clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, host, 0, NULL, NULL)
                      : clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, host, 0, NULL, NULL),
                "a transfer");
        require(clFinish(queue), "clFinish");
        samples[sample] = now_ms() - start;
    }
    return BYTES / median(samples, SAMPLES) / 1e6;
}

static void measure_transfers(const Device *device, cl_mem buffer, char *host, const char *kind)
{
    memset(host, kind[1], BYTES);
    printf("write from %-9s %.1f GB/s\n", kind, transfer_rate(device, buffer, host, 0));
    memset(host, 0, BYTES);
    printf("read to %-12s %.1f GB/s\n", kind, transfer_rate(device, buffer, host, 1));
    if (host[0] != kind[1] || memcmp(host, host + 1, BYTES - 1) != 0)
        die("what was read is not what was written");
}

static void measure_wait(const Device *device, cl_mem buffer)
{
    const char *source =
        "kernel void count(global uint *x) {\n"
        "    uint v = *x; for (int i = 0; i < 200000000; i++) v = v * v + 1; *x = v; }";
    cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, NULL);
    require(clBuildProgram(program, 1, &device->id, "", NULL, NULL), "clBuildProgram");
    cl_kernel kernel = clCreateKernel(program, "count", NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&buffer);
    size_t one = 1;
    require(clEnqueueNDRangeKernel(device->queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL),
            "clEnqueueNDRangeKernel");
    clock_t used = clock();
    double start = now_ms();
    require(clFinish(device->queue), "clFinish");
    double ms = now_ms() - start;
    printf("a wait of %.0f ms takes %.1f%% of a core\n", ms,
           (double)(clock() - used) * 1e5 / CLOCKS_PER_SEC / ms);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

int main(void)
{
    Device device = device_find(CL_DEVICE_TYPE_GPU);
    device_open(&device);
    cl_mem buffer = clCreateBuffer(device.context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    char *pageable = allocate(BYTES);
    measure_transfers(&device, buffer, pageable, "malloc");
    free(pageable);

    cl_int status = CL_SUCCESS;
    cl_mem pinned = clCreateBuffer(device.context, CL_MEM_ALLOC_HOST_PTR, BYTES, NULL, NULL);
    char *mapped = clEnqueueMapBuffer(device.queue, pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                      BYTES, 0, NULL, NULL, &status);
    require(status, "clEnqueueMapBuffer");
    measure_transfers(&device, buffer, mapped, "pinned");
    clEnqueueUnmapMemObject(device.queue, pinned, mapped, 0, NULL, NULL);
    clReleaseMemObject(pinned);

    measure_wait(&device, buffer);
    clReleaseMemObject(buffer);
    device_close(&device);
    return 0;
}
