/* Read this one first. It spells out the OpenCL calls that the other samples leave to helpers. */
#include <stdlib.h>

#include "common/sample.h"

static const About about = {
    .summary = "Adds two vectors, with one work-item for each element.",
    .unit = "elements",
    .default_size = 1 << 20,
};

int main(int argc, char **argv)
{
    /* 1. Choose a device, create a context and a queue for it, and build vector-add.cl. */
    Sample sample = sample_open(&about, argc, argv);
    size_t count = sample.options.size, bytes = count * sizeof(float);
    float *left = sample_allocate(count, sizeof *left);
    float *right = sample_allocate(count, sizeof *right);
    float *sums = sample_allocate(count, sizeof *sums);
    for (size_t i = 0; i < count; i++) {
        left[i] = sample_random_float();
        right[i] = sample_random_float();
    }

    /* 2. A kernel cannot reach the host's arrays. It works on buffers, which belong to OpenCL. */
    cl_int status;
    cl_mem_flags copied = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
    cl_mem left_buffer = clCreateBuffer(sample.context, copied, bytes, left, &status);
    check(status, "clCreateBuffer");
    cl_mem right_buffer = clCreateBuffer(sample.context, copied, bytes, right, &status);
    check(status, "clCreateBuffer");
    cl_mem sum_buffer = clCreateBuffer(sample.context, CL_MEM_WRITE_ONLY, bytes, NULL, &status);
    check(status, "clCreateBuffer");

    /* 3. Take the kernel from the program, and give it its arguments. */
    cl_kernel kernel = clCreateKernel(sample.program, "add", &status);
    check(status, "clCreateKernel");
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &left_buffer), "clSetKernelArg");
    check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &right_buffer), "clSetKernelArg");
    check(clSetKernelArg(kernel, 2, sizeof(cl_mem), &sum_buffer), "clSetKernelArg");

    /* 4. Queue a launch of `count` work-items in one dimension. The call does not wait. */
    while (sample_repeat(&sample))
        check(clEnqueueNDRangeKernel(sample.queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL),
              "clEnqueueNDRangeKernel");

    /* 5. The queue keeps its order, so the read follows the kernel. CL_TRUE waits for it. */
    check(clEnqueueReadBuffer(sample.queue, sum_buffer, CL_TRUE, 0, bytes, sums, 0, NULL, NULL),
          "clEnqueueReadBuffer");
    sample_say(&sample, "The first sum is %g + %g = %g.\n", left[0], right[0], sums[0]);
    bool correct = true;
    for (size_t i = 0; i < count; i++)
        correct = correct && sums[i] == left[i] + right[i];

    clReleaseKernel(kernel);
    clReleaseMemObject(left_buffer);
    clReleaseMemObject(right_buffer);
    clReleaseMemObject(sum_buffer);
    free(left);
    free(right);
    free(sums);
    return sample_close(&sample, correct);
}
