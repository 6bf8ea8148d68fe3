/* A matrix product in groups of 8 x 8, each work-item with 8 x 8 private sums as float4. */
#include "workload.h"

enum { GROUP = 8, TILE = 64 };

static const float alpha = 0.75f;

static size_t n;
static float *a, *b, *c;

static void setup(Job *job, double scale)
{
    n = scaled_side(576, scale, 3, TILE);
    a = job_random_signed(job, n * n, 0.25f, 1);
    b = job_random_signed(job, n * n, 0.25f, 1);
    c = job_output(job, n * n * sizeof *c);
    size_t side = n / TILE * GROUP;
    job_launch(job, "sgemm_registers", RANGE2(side, side, GROUP, GROUP),
               ARGS(MEM(a), MEM(b), MEM(c), I32(n), F32(alpha)));
    job_count_flops(job, 2.0 * n * n * n);
}

static void check(Job *job)
{
    FOR_SAMPLE (i, n * n, 1 << 13) {
        size_t row = i / n, col = i % n;
        Real sum = exact(0);
        for (size_t k = 0; k < n; k++)
            sum = r_muladd(exact(a[k * n + row]), exact(b[k * n + col]), sum);
        expect_near(job, i, c[i], r_mul(exact(alpha), sum));
    }
}

const Workload sgemm_registers = {"sgemm_registers", .passes = 1, .max_scale = 512, setup, check};
