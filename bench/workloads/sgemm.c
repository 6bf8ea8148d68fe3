/* The matrix products: they differ only in the kernel. */
#include "workload.h"

enum { TILE = 16, BLOCK = 4 };

static size_t n;
static float *a, *b, *c;

static void setup(Job *job, const char *kernel, size_t side, size_t block)
{
    n = side;
    a = job_random_signed(job, n * n, 0.25f, 1);
    b = job_random_signed(job, n * n, 0.25f, 1);
    c = job_output(job, n * n * sizeof *c);
    job_launch(job, kernel, RANGE2(n / block, n / block, TILE, TILE),
               ARGS(MEM(a), MEM(b), MEM(c), I32(n)));
    job_count_flops(job, 2.0 * n * n * n);
}

static void setup_tiled(Job *job, double scale)
{
    setup(job, "sgemm_tiled", scaled_side(528, scale, 3, TILE), 1);
}

static void setup_naive(Job *job, double scale)
{
    setup(job, "sgemm_naive", scaled_side(408, scale, 3, 8), 1);
}

static void setup_blocked(Job *job, double scale)
{
    setup(job, "sgemm_blocked", scaled_side(704, scale, 3, TILE * BLOCK), BLOCK);
}

static void check(Job *job)
{
    FOR_SAMPLE (i, n * n, 1 << 13) {
        size_t row = i / n, col = i % n;
        Real sum = exact(0);
        for (size_t k = 0; k < n; k++)
            sum = r_muladd(exact(a[row * n + k]), exact(b[k * n + col]), sum);
        expect_near(job, i, c[i], sum);
    }
}

const Workload sgemm_tiled = {"sgemm_tiled", .passes = 1, .max_scale = 512, setup_tiled, check};
const Workload sgemm_naive = {"sgemm_naive", .passes = 1, .max_scale = 512, setup_naive, check};
const Workload sgemm_blocked = {"sgemm_blocked", .passes = 1, .max_scale = 512, setup_blocked,
                                check};
