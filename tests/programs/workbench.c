/* The steps that the tests of programs and kernels share. */
#include "programs/workbench.h"

#include <stdio.h>

Workbench workbench;
static _Thread_local char last_sentence[1024];

static void remember_error(const char *sentence, const void *detail, size_t size, void *user_data)
{
    (void)detail, (void)size, (void)user_data;
    snprintf(last_sentence, sizeof last_sentence, "%s", sentence);
}

const char *last_error(void)
{
    return last_sentence;
}

int workbench_open(void **state)
{
    (void)state;
    cl_int status = CL_SUCCESS;
    assert_success(clGetPlatformIDs(1, &workbench.platform, NULL));
    assert_success(
        clGetDeviceIDs(workbench.platform, CL_DEVICE_TYPE_CPU, 1, &workbench.device, NULL));
    workbench.context = clCreateContext(NULL, 1, &workbench.device, remember_error, NULL, &status);
    assert_success(status);
    workbench.queue = clCreateCommandQueue(workbench.context, workbench.device, 0, &status);
    return status;
}

int workbench_close(void **state)
{
    (void)state;
    assert_success(clReleaseCommandQueue(workbench.queue));
    return clReleaseContext(workbench.context);
}

cl_program program_from(const char *source)
{
    cl_int status = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(workbench.context, 1, &source, NULL, &status);
    assert_success(status);
    return program;
}

const char *build_text(cl_program program, cl_program_build_info name)
{
    static _Thread_local char text[1 << 18];
    assert_success(clGetProgramBuildInfo(program, workbench.device, name, sizeof text, text, NULL));
    return text;
}

cl_program built(const char *source, const char *options)
{
    cl_program program = program_from(source);
    if (clBuildProgram(program, 0, NULL, options, NULL, NULL) != CL_SUCCESS)
        fail_msg("%s", last_error());
    return program;
}

cl_kernel kernel_of(cl_program program, const char *name)
{
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    if (kernel == NULL)
        fail_msg("%s", last_error());
    return kernel;
}

cl_kernel built_kernel(const char *source, const char *options)
{
    cl_program program = built(source, options);
    cl_kernel kernel = kernel_of(program, "k");
    clReleaseProgram(program);
    return kernel;
}

cl_mem buffer_of(size_t size)
{
    cl_mem buffer = clCreateBuffer(workbench.context, CL_MEM_READ_WRITE, size, NULL, NULL);
    assert_non_null(buffer);
    return buffer;
}

cl_int launch_for_int(cl_kernel kernel, size_t global, size_t local)
{
    cl_int result = 0;
    cl_mem buffer = buffer_of(global * sizeof result);
    assert_success(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer));
    if (clEnqueueNDRangeKernel(workbench.queue, kernel, 1, NULL, &global,
                               local != 0 ? &local : NULL, 0, NULL, NULL) != CL_SUCCESS)
        fail_msg("%s", last_error());
    assert_success(clEnqueueReadBuffer(workbench.queue, buffer, CL_TRUE,
                                       (global - 1) * sizeof result, sizeof result, &result, 0,
                                       NULL, NULL));
    clReleaseMemObject(buffer);
    return result;
}

cl_int result_of(cl_program program)
{
    cl_kernel kernel = kernel_of(program, "k");
    cl_int result = launch_for_int(kernel, 1, 0);
    clReleaseKernel(kernel);
    return result;
}
