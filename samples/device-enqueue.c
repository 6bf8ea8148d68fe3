/* A kernel sizes and launches more kernels by itself, with no round trip to the host. */
#include <stdlib.h>

#include "common/sample.h"

static const About about = {
    .summary = "Expands run-length encoded data with kernels that the device launches.",
    .unit = "elements",
    .default_size = 1 << 20,
    .need = NEED_DEVICE_ENQUEUE,
    .build_options = "-cl-std=CL2.0",
};

enum { RUNS = 32 };

/* Kernels reach this queue through get_default_queue(). */
static cl_command_queue create_device_queue(const Sample *sample)
{
    const cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES,
        CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
        0,
    };
    cl_int status;
    cl_command_queue queue =
        clCreateCommandQueueWithProperties(sample->context, sample->device, properties, &status);
    check(status, "clCreateCommandQueueWithProperties");
    return queue;
}

int main(int argc, char **argv)
{
    Sample sample = sample_open(&about, argc, argv);
    size_t count = sample.options.size, bytes = count * sizeof(cl_uint);
    cl_uint *elements = sample_allocate(count, sizeof *elements);
    cl_uint starts[RUNS + 1] = {0}, values[RUNS];
    for (cl_ulong run = 1; run <= RUNS; run++) { /* each run is longer than the one before */
        starts[run] = count * run * run / RUNS / RUNS;
        values[run - 1] = sample_random();
    }

    cl_command_queue device_queue = create_device_queue(&sample);
    cl_mem start_buffer = sample_buffer(&sample, sizeof starts, starts);
    cl_mem value_buffer = sample_buffer(&sample, sizeof values, values);
    cl_mem output = sample_buffer(&sample, bytes, elements);
    cl_kernel kernel = sample_kernel(&sample, "expand");
    SET_ARGUMENT(kernel, 0, start_buffer);
    SET_ARGUMENT(kernel, 1, value_buffer);
    SET_ARGUMENT(kernel, 2, output);

    /* A kernel is complete only when its children are, so the read sees their work. */
    while (sample_repeat(&sample))
        sample_launch(&sample, kernel, RUNS, NULL);
    sample_read(&sample, output, bytes, elements);
    sample_say(&sample, "%d runs became %zu elements.\n", RUNS, count);
    bool correct = true;
    for (size_t run = 0; run < RUNS; run++)
        for (size_t i = starts[run]; i < starts[run + 1]; i++)
            correct = correct && elements[i] == values[run];

    clReleaseKernel(kernel);
    clReleaseMemObject(start_buffer);
    clReleaseMemObject(value_buffer);
    clReleaseMemObject(output);
    clReleaseCommandQueue(device_queue);
    free(elements);
    return sample_close(&sample, correct);
}
