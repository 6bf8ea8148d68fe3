/* All-pairs gravity: one long loop with carried sums. */
#include "workload.h"

static const float softening = 0.01f;

static size_t n;
static float *bodies, *acceleration;

static void setup(Job *job, double scale)
{
    n = scaled_side(6144, scale, 2, 256);
    bodies = job_random_floats(job, 4 * n, 0.5f, 4);
    acceleration = job_output(job, 4 * n * sizeof *acceleration);
    job_launch(job, "nbody", RANGE1(n, 128),
               ARGS(MEM(bodies), MEM(acceleration), I32(n), F32(softening)));
    job_count_flops(job, 19.0 * n * n);
}

static void check(Job *job)
{
    FOR_SAMPLE (i, n, 256) {
        Real sum[4] = {{0, 0}};
        for (size_t j = 0; j < n; j++) {
            Real d[3], squared = exact(softening);
            for (int c = 0; c < 3; c++) {
                d[c] = r_sub(exact(bodies[4 * j + c]), exact(bodies[4 * i + c]));
                squared = r_muladd(d[c], d[c], squared);
            }
            Real inverse = r_rsqrt(squared);
            Real pull = r_mul(r_mul(r_mul(exact(bodies[4 * j + 3]), inverse), inverse), inverse);
            for (int c = 0; c < 3; c++)
                sum[c] = r_muladd(d[c], pull, sum[c]);
        }
        for (int c = 0; c < 4; c++)
            expect_near(job, 4 * i + c, acceleration[4 * i + c], sum[c]);
    }
}

const Workload nbody = {"nbody", .passes = 1, .max_scale = 512, setup, check};
