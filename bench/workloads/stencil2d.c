/* A five-point stencil with guarded edges. */
#include "workload.h"

static const float rate = 0.2f;

static size_t width, height;
static float *in, *out;

static void setup(Job *job, double scale)
{
    width = scaled_side(3000, scale, 2, 1);
    height = scaled_side(2002, scale, 2, 1);
    in = job_random_floats(job, width * height, 1, 2);
    out = job_output(job, width * height * sizeof *out);
    job_launch(job, "stencil2d", RANGE2(width, height, 32, 8),
               ARGS(MEM(in), MEM(out), I32(width), I32(height), F32(rate)));
}

static void check(Job *job)
{
    FOR_SAMPLE (i, width * height, 1 << 20) {
        size_t x = i % width, y = i / width;
        Real sum = exact(in[x > 0 ? i - 1 : i]);
        sum = r_add(sum, exact(in[x < width - 1 ? i + 1 : i]));
        sum = r_add(sum, exact(in[y > 0 ? i - width : i]));
        sum = r_add(sum, exact(in[y < height - 1 ? i + width : i]));
        sum = r_sub(sum, exact(4.0 * in[i]));
        expect_near(job, i, out[i], r_muladd(exact(rate), sum, exact(in[i])));
    }
}

const Workload stencil2d = {"stencil2d", .passes = 3, .max_scale = 16, setup, check};
