/* Records the buffers and launches that a workload describes. */
#include "job.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "system.h"

static Buffer *add_buffer(Job *job, Buffer buffer)
{
    assert(job->buffer_count < MAX_BUFFERS);
    buffer.host = allocate(buffer.bytes);
    job->buffers[job->buffer_count] = buffer;
    return &job->buffers[job->buffer_count++];
}

void *job_input(Job *job, size_t bytes)
{
    return add_buffer(job, (Buffer){.kind = BUFFER_INPUT, .bytes = bytes})->host;
}

void *job_output(Job *job, size_t bytes)
{
    assert(bytes % sizeof(uint32_t) == 0); /* poisoned word by word */
    return add_buffer(job, (Buffer){.kind = BUFFER_OUTPUT, .bytes = bytes})->host;
}

uint8_t *job_image_rgba8(Job *job, size_t width, size_t height)
{
    Buffer image = {
        .kind = BUFFER_IMAGE, .bytes = 4 * width * height, .width = width, .height = height};
    return add_buffer(job, image)->host;
}

float *job_random_floats(Job *job, size_t count, float low, float high)
{
    float *data = job_input(job, count * sizeof *data);
    for (size_t i = 0; i < count; i++)
        data[i] = random_float(low, high);
    return data;
}

float *job_random_signed(Job *job, size_t count, float low, float high)
{
    float *data = job_random_floats(job, count, low - high, high - low);
    for (size_t i = 0; i < count; i++)
        data[i] += copysignf(low, data[i]);
    return data;
}

void job_launch(Job *job, const char *kernel, Range range, const Arg *args)
{
    assert(job->launch_count < MAX_LAUNCHES);
    for (unsigned d = 0; d < range.dims; d++)
        range.global[d] = (range.global[d] + range.local[d] - 1) / range.local[d] * range.local[d];

    Launch *launch = &job->launches[job->launch_count++];
    *launch = (Launch){.name = kernel, .range = range};
    for (; args->kind != ARG_END; args++) {
        assert(launch->arg_count < MAX_ARGS);
        launch->args[launch->arg_count++] = *args;
    }
}

void job_count_flops(Job *job, double flops)
{
    job->flops = flops;
}

double job_bytes(const Job *job, bool outputs)
{
    double bytes = 0;
    for (unsigned i = 0; i < job->buffer_count; i++)
        if ((job->buffers[i].kind == BUFFER_OUTPUT) == outputs)
            bytes += job->buffers[i].bytes;
    return bytes;
}

size_t scaled_side(size_t base, double scale, unsigned dims, size_t step)
{
    return (size_t)lround(fmax(1, base * pow(scale, 1.0 / dims) / step)) * step;
}

void job_fail(Job *job, const char *format, ...)
{
    if (!job_ok(job))
        return;
    va_list args;
    va_start(args, format);
    vsnprintf(job->error, sizeof job->error, format, args);
    va_end(args);
}

bool job_ok(const Job *job)
{
    return job->error[0] == '\0';
}

void job_release(Job *job)
{
    for (unsigned i = 0; i < job->launch_count; i++)
        if (job->launches[i].kernel)
            clReleaseKernel(job->launches[i].kernel);
    if (job->program)
        clReleaseProgram(job->program);
    for (unsigned i = 0; i < job->buffer_count; i++) {
        if (job->buffers[i].mem)
            clReleaseMemObject(job->buffers[i].mem);
        free(job->buffers[i].host);
    }
}
