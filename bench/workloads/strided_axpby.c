/* A sum of vectors whose increments are arguments, and 1, in a loop over the global size. */
#include "workload.h"

enum { GROUP = 64, GROUPS = 120 };

static const float alpha = 1.5f, beta = -0.3f;

static size_t n;
static float *x, *y, *z;

static void setup(Job *job, double scale)
{
    n = scaled_side(500009, scale, 1, 1);
    x = job_random_signed(job, n, 0.25f, 1);
    y = job_random_signed(job, n, 0.25f, 1);
    z = job_output(job, n * sizeof *z);
    job_launch(job, "strided_axpby", RANGE1(GROUPS * GROUP, GROUP),
               ARGS(I32(n), F32(alpha), MEM(x), I32(1), F32(beta), MEM(y), I32(1), MEM(z), I32(1)));
}

static void check(Job *job)
{
    FOR_SAMPLE (i, n, 1 << 19)
        expect_near(job, i, z[i],
                    r_muladd(exact(alpha), exact(x[i]), r_mul(exact(beta), exact(y[i]))));
}

const Workload strided_axpby = {"strided_axpby", .passes = 8, .max_scale = 64, setup, check};
