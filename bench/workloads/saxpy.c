/* z = a * x + y over long vectors: bound by memory. */
#include "workload.h"

static size_t n;
static float a, *x, *y, *z;

static void setup(Job *job, double scale)
{
    n = scaled_side(8000003, scale, 1, 1);
    a = random_float(1.5f, 2.5f);
    x = job_random_signed(job, n, 0.25f, 1);
    y = job_random_signed(job, n, 0.25f, 1);
    z = job_output(job, n * sizeof *z);
    job_launch(job, "saxpy", RANGE1(n, 256), ARGS(MEM(x), MEM(y), MEM(z), F32(a), I32(n)));
}

static void check(Job *job)
{
    FOR_SAMPLE (i, n, 1 << 20)
        expect_near(job, i, z[i], r_muladd(exact(a), exact(x[i]), exact(y[i])));
}

const Workload saxpy = {"saxpy", .passes = 2, .max_scale = 16, setup, check};
