/* A whole OpenCL program in one file, to copy and change.
 *
 *     cc program.c -lOpenCL -o program && cleat run -- ./program */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static const char *source = "kernel void square(global int *numbers)\n"
                            "{\n"
                            "    size_t i = get_global_id(0);\n"
                            "    numbers[i] *= numbers[i];\n"
                            "}\n";

static void check(cl_int status, const char *step)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "Cannot %s: error %d. CLEAT_DEBUG=1 or `cleat doctor` says why.\n", step,
                status);
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    cl_int status;
    cl_platform_id platform;
    cl_device_id device;
    check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL), "find a device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "create a context");
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    check(status, "create a queue");

    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "create a program");
    if (clBuildProgram(program, 1, &device, "", NULL, NULL) != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fprintf(stderr, "The kernel does not build:\n%s", log);
        return EXIT_FAILURE;
    }
    cl_kernel kernel = clCreateKernel(program, "square", &status);
    check(status, "create a kernel");

    cl_int numbers[] = {1, 2, 3, 4, 5, 6, 7, 8};
    size_t count = sizeof numbers / sizeof *numbers;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers, &status);
    check(status, "create a buffer");
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), "set the argument");
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL), "launch");
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof numbers, numbers, 0, NULL, NULL),
          "read the result");
    for (size_t i = 0; i < count; i++)
        printf("%d%c", numbers[i], i + 1 < count ? ' ' : '\n');

    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return EXIT_SUCCESS;
}
