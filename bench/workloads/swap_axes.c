/* A transposition in a three-dimensional range. */
#include "workload.h"

static size_t nx, ny, nz;
static float *in, *out;

static void setup(Job *job, double scale)
{
    nx = scaled_side(128, scale, 3, 16);
    ny = scaled_side(128, scale, 3, 4);
    nz = scaled_side(64, scale, 3, 1);
    in = job_random_floats(job, nx * ny * nz, 1, 2);
    out = job_output(job, nx * ny * nz * sizeof *out);
    job_launch(job, "swap_axes", RANGE3(nx, ny, nz, 16, 4, 1),
               ARGS(MEM(in), MEM(out), I32(nx), I32(ny), I32(nz)));
}

static void check(Job *job)
{
    FOR_SAMPLE (i, nx * ny * nz, 1 << 20) {
        size_t z = i % nz, y = i / nz % ny, x = i / nz / ny;
        expect_near(job, i, out[i], exact(in[(z * ny + y) * nx + x]));
    }
}

const Workload swap_axes = {"swap_axes", .passes = 2, .max_scale = 32, setup, check};
