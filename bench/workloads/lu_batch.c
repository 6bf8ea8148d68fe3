/* Many small LU decompositions: a local matrix, a row for each work-item, a barrier each step. */
#include "workload.h"

enum { SIZE = 32 };

static size_t matrices;
static float *in, *out;

static void setup(Job *job, double scale)
{
    matrices = scaled_side(1000, scale, 1, 1);
    in = job_random_signed(job, matrices * SIZE * SIZE, 0.25f, 1);
    out = job_output(job, matrices * SIZE * SIZE * sizeof *out);
    for (size_t row = 0; row < matrices * SIZE; row++) /* a heavy diagonal needs no pivoting */
        in[row * SIZE + row % SIZE] += SIZE;
    job_launch(job, "lu_batch", RANGE1(matrices * SIZE, SIZE), ARGS(MEM(in), MEM(out)));
}

static void check(Job *job)
{
    FOR_SAMPLE (matrix, matrices, 256) {
        size_t base = matrix * SIZE * SIZE;
        Real a[SIZE][SIZE];
        for (int i = 0; i < SIZE * SIZE; i++)
            a[i / SIZE][i % SIZE] = exact(in[base + i]);
        for (int k = 0; k < SIZE; k++) {
            for (int row = k + 1; row < SIZE; row++) {
                a[row][k] = r_div(a[row][k], a[k][k]);
                for (int col = k + 1; col < SIZE; col++)
                    a[row][col] = r_sub(a[row][col], r_mul(a[row][k], a[k][col]));
            }
        }
        for (int i = 0; i < SIZE * SIZE; i++)
            expect_near(job, base + i, out[base + i], a[i / SIZE][i % SIZE]);
    }
}

const Workload lu_batch = {"lu_batch", .passes = 1, .max_scale = 64, setup, check};
