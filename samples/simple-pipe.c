/* One kernel writes packets to a pipe, and another reads them. The host never sees them. */
#include <stdlib.h>
#include <string.h>

#include "common/sample.h"

static const About about = {
    .summary = "Sends values from one kernel to another through a pipe.",
    .unit = "packets",
    .default_size = 1 << 16,
    .need = NEED_PIPES,
    .build_options = "-cl-std=CL2.0",
};

int main(int argc, char **argv)
{
    Sample sample = sample_open(&about, argc, argv);
    size_t count = sample.options.size, bytes = count * sizeof(cl_uint);
    cl_uint *sent = sample_allocate(count, sizeof *sent);
    cl_uint *received = sample_allocate(count, sizeof *received);
    for (size_t i = 0; i < count; i++)
        sent[i] = sample_random();

    /* The pipe has room for every packet, so no write is refused. */
    cl_int status;
    cl_mem pipe = clCreatePipe(sample.context, 0, sizeof(cl_uint2), count, NULL, &status);
    check(status, "clCreatePipe");
    cl_mem input = sample_buffer(&sample, bytes, sent);
    cl_mem output = sample_buffer(&sample, bytes, received);
    cl_kernel producer = sample_kernel(&sample, "produce");
    cl_kernel consumer = sample_kernel(&sample, "consume");
    SET_ARGUMENT(producer, 0, input);
    SET_ARGUMENT(producer, 1, pipe);
    SET_ARGUMENT(consumer, 0, pipe);
    SET_ARGUMENT(consumer, 1, output);

    while (sample_repeat(&sample)) {
        sample_launch(&sample, producer, count, NULL);
        sample_launch(&sample, consumer, count, NULL);
    }
    sample_read(&sample, output, bytes, received);
    sample_say(&sample, "The first packet left as %u and arrived as %u.\n", sent[0], received[0]);
    bool correct = memcmp(sent, received, bytes) == 0;

    clReleaseKernel(producer);
    clReleaseKernel(consumer);
    clReleaseMemObject(pipe);
    clReleaseMemObject(input);
    clReleaseMemObject(output);
    free(sent);
    free(received);
    return sample_close(&sample, correct);
}
