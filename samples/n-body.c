/* A simulation whose state stays on the device. Each step reads one buffer and writes the other,
 * so no work-item sees a body that has already moved. */
#include <math.h>
#include <stdlib.h>

#include "common/sample.h"

static const About about = {
    .summary = "Moves bodies under each other's gravity, one step for each iteration.",
    .unit = "bodies",
    .default_size = 2048,
    .largest_size = 1 << 20,
};

static const float time_step = 0.05f, softening = 0.01f;

/* cl_float3 has the size and the alignment of the kernel's float3: those of four floats. */
typedef struct Body {
    cl_float3 position, velocity;
} Body;

/* Repeats one body's step in double precision. The device rounds otherwise, hence the tolerance. */
static bool moved_rightly(const Body *before, size_t count, const Body *from, const Body *to)
{
    double pull[3] = {0};
    for (const Body *other = before; other < before + count; other++) {
        double offset[3], square = softening;
        for (int axis = 0; axis < 3; axis++) {
            offset[axis] = other->position.s[axis] - from->position.s[axis];
            square += offset[axis] * offset[axis];
        }
        for (int axis = 0; axis < 3; axis++)
            pull[axis] += offset[axis] / (square * sqrt(square) * (double)count);
    }
    bool correct = true;
    for (int axis = 0; axis < 3; axis++) {
        double velocity = from->velocity.s[axis] + pull[axis] * time_step;
        double position = from->position.s[axis] + velocity * time_step;
        correct = correct && fabs(to->velocity.s[axis] - velocity) < 1e-5 * (1 + fabs(velocity)) &&
                  fabs(to->position.s[axis] - position) < 1e-5 * (1 + fabs(position));
    }
    return correct;
}

int main(int argc, char **argv)
{
    Sample sample = sample_open(&about, argc, argv);
    size_t count = sample.options.size, bytes = count * sizeof(Body), steps = 0;
    Body *before = sample_allocate(count, sizeof *before);
    Body *after = sample_allocate(count, sizeof *after);
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++)
            before[i].position.s[axis] = sample_random_float();
    sample.work = (double)count * (double)count;
    sample.work_unit = "interactions";

    cl_mem states[2] = {sample_buffer(&sample, bytes, before), sample_buffer(&sample, bytes, NULL)};
    cl_kernel kernel = sample_kernel(&sample, "advance");
    SET_ARGUMENT(kernel, 2, time_step);
    SET_ARGUMENT(kernel, 3, softening);

    /* A launch keeps the arguments that were set when it was queued. */
    for (; sample_repeat(&sample); steps++) {
        SET_ARGUMENT(kernel, 0, states[steps % 2]);
        SET_ARGUMENT(kernel, 1, states[(steps + 1) % 2]);
        sample_launch(&sample, kernel, count, NULL);
    }
    sample_read(&sample, states[(steps + 1) % 2], bytes, before);
    sample_read(&sample, states[steps % 2], bytes, after);
    const float *first = after[0].position.s;
    sample_say(&sample, "After %zu steps, the first body is at (%.4f, %.4f, %.4f).\n", steps,
               first[0], first[1], first[2]);
    bool correct = sample.options.verify;
    for (size_t i = 0; i < count; i++)
        correct = correct && moved_rightly(before, count, &before[i], &after[i]);

    clReleaseKernel(kernel);
    clReleaseMemObject(states[0]);
    clReleaseMemObject(states[1]);
    free(before);
    free(after);
    return sample_close(&sample, correct);
}
