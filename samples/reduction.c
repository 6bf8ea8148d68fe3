/* Work-groups reduce their shares of an array in local memory, and the host adds their sums. */
#include <stdlib.h>

#include "common/sample.h"

static const About about = {
    .summary = "Adds up an array with a tree in local memory.",
    .unit = "values",
    .default_size = 1 << 22,
};

/* Modulo 2^32, where the order of the terms does not matter. */
static cl_uint add_up(const cl_uint *values, size_t count)
{
    cl_uint sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

static size_t choose_group_size(const Sample *sample, cl_kernel kernel)
{
    size_t largest, size = 256;
    check(clGetKernelWorkGroupInfo(kernel, sample->device, CL_KERNEL_WORK_GROUP_SIZE,
                                   sizeof largest, &largest, NULL),
          "clGetKernelWorkGroupInfo");
    while (size > largest && size > 1)
        size /= 2;
    return size;
}

int main(int argc, char **argv)
{
    Sample sample = sample_open(&about, argc, argv);
    cl_uint count = sample.options.size, values_per_item = 16;
    cl_uint *values = sample_allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = sample_random();

    cl_kernel kernel = sample_kernel(&sample, "reduce");
    size_t group_size = choose_group_size(&sample, kernel);
    size_t share = group_size * values_per_item, groups = (count + share - 1) / share;
    cl_uint *sums = sample_allocate(groups, sizeof *sums);
    cl_mem input = sample_buffer(&sample, count * sizeof *values, values);
    cl_mem output = sample_buffer(&sample, groups * sizeof *sums, NULL);
    SET_ARGUMENT(kernel, 0, input);
    SET_ARGUMENT(kernel, 1, count);
    SET_ARGUMENT(kernel, 2, values_per_item);
    SET_ARGUMENT(kernel, 3, output);
    check(clSetKernelArg(kernel, 4, group_size * sizeof *sums, NULL), "clSetKernelArg");

    while (sample_repeat(&sample)) {
        sample_launch(&sample, kernel, groups * group_size, &group_size);
        sample_read(&sample, output, groups * sizeof *sums, sums);
    }
    cl_uint total = add_up(sums, groups);
    sample_say(&sample, "The sum of %u values, modulo 2^32, is %u.\n", count, total);
    bool correct = total == add_up(values, count);

    clReleaseMemObject(input);
    clReleaseMemObject(output);
    clReleaseKernel(kernel);
    free(values);
    free(sums);
    return sample_close(&sample, correct);
}
