/* A matrix transposed through tiles in local memory. */
#include "workload.h"

static size_t width, height;
static float *in, *out;

static void setup(Job *job, double scale)
{
    width = scaled_side(3000, scale, 2, 8);
    height = scaled_side(2008, scale, 2, 8);
    in = job_random_floats(job, width * height, 1, 2);
    out = job_output(job, width * height * sizeof *out);
    job_launch(job, "transpose", RANGE2(width, height, 16, 16),
               ARGS(MEM(in), MEM(out), I32(width), I32(height)));
}

static void check(Job *job)
{
    FOR_SAMPLE (i, width * height, 1 << 20)
        expect_near(job, i, out[i], exact(in[i % height * width + i / height]));
}

const Workload transpose = {"transpose", .passes = 1, .max_scale = 16, setup, check};
