/* Tridiagonal systems: each work-item sweeps its own row, with a recurrence through memory. */
#include "workload.h"

enum { WIDTH = 600 };

static size_t height;
static float *off_diagonal, *diagonal, *rhs, *x;

static void setup(Job *job, double scale)
{
    height = scaled_side(1000, scale, 1, 1);
    off_diagonal = job_random_signed(job, WIDTH * height, 0.25f, 1);
    diagonal = job_random_floats(job, WIDTH * height, 3, 4);
    rhs = job_random_signed(job, WIDTH * height, 0.25f, 1);
    float *pivot = job_output(job, WIDTH * height * sizeof *pivot);
    x = job_output(job, WIDTH * height * sizeof *x);
    job_launch(job, "eliminate", RANGE1(height, 64),
               ARGS(MEM(off_diagonal), MEM(diagonal), MEM(rhs), MEM(pivot), MEM(x), I32(WIDTH),
                    I32(height)));
    job_launch(job, "substitute", RANGE1(height, 64),
               ARGS(MEM(off_diagonal), MEM(pivot), MEM(x), I32(WIDTH), I32(height)));
}

static void check(Job *job)
{
    FOR_SAMPLE (row, height, 1024) {
        size_t base = row * WIDTH;
        Real pivot[WIDTH] = {exact(diagonal[base])}, want[WIDTH] = {exact(rhs[base])};
        for (int col = 1; col < WIDTH; col++) {
            Real off = exact(off_diagonal[base + col]), factor = r_div(off, pivot[col - 1]);
            pivot[col] = r_sub(exact(diagonal[base + col]), r_mul(factor, off));
            want[col] = r_sub(exact(rhs[base + col]), r_mul(factor, want[col - 1]));
        }
        Real known = exact(0);
        for (int col = WIDTH - 1; col >= 0; col--) {
            Real solution = r_div(r_sub(want[col], known), pivot[col]);
            expect_near(job, base + col, x[base + col], solution);
            known = r_mul(exact(off_diagonal[base + col]), solution);
        }
    }
}

const Workload row_solve = {"row_solve", .passes = 3, .max_scale = 32, setup, check};
