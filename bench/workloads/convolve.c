/* A 7x7 filter whose indices are clamped at the edges. */
#include "workload.h"

enum { RADIUS = 3, SIDE = 2 * RADIUS + 1 };

static size_t width, height;
static float *in, *weights, *out;

static void setup(Job *job, double scale)
{
    width = scaled_side(1283, scale, 2, 1);
    height = scaled_side(962, scale, 2, 1);
    in = job_random_floats(job, width * height, 1, 2);
    weights = job_random_signed(job, SIDE * SIDE, 0.25f, 1);
    out = job_output(job, width * height * sizeof *out);
    job_launch(job, "convolve", RANGE2(width, height, 16, 16),
               ARGS(MEM(in), MEM(weights), MEM(out), I32(width), I32(height), I32(RADIUS)));
    job_count_flops(job, 2.0 * SIDE * SIDE * width * height);
}

static size_t neighbour(size_t position, size_t tap, size_t size)
{
    return (size_t)fmin(fmax((double)(position + tap) - RADIUS, 0), size - 1);
}

static void check(Job *job)
{
    FOR_SAMPLE (i, width * height, 1 << 16) {
        Real sum = exact(0);
        for (size_t tap = 0; tap < SIDE * SIDE; tap++) {
            size_t x = neighbour(i % width, tap % SIDE, width);
            size_t y = neighbour(i / width, tap / SIDE, height);
            sum = r_muladd(exact(weights[tap]), exact(in[y * width + x]), sum);
        }
        expect_near(job, i, out[i], sum);
    }
}

const Workload convolve = {"convolve", .passes = 1, .max_scale = 64, setup, check};
