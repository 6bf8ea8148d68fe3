/* Rows normalised by work-groups: strided loops, exp, and barriers inside a helper function. */
#include "workload.h"

enum { GROUP = 128, COLUMNS = 1000, ADDITIONS = 8 + 7 }; /* within a work-item, then in the tree */

static size_t rows;
static float *in, *out;

static void setup(Job *job, double scale)
{
    rows = scaled_side(3001, scale, 1, 1);
    in = job_random_floats(job, rows * COLUMNS, -4, 4);
    out = job_output(job, rows * COLUMNS * sizeof *out);
    job_launch(job, "softmax", RANGE1(rows * GROUP, GROUP),
               ARGS(MEM(in), MEM(out), LOCAL(GROUP * sizeof(float)), I32(COLUMNS)));
}

static void check(Job *job)
{
    FOR_SAMPLE (row, rows, 256) {
        size_t first = row * COLUMNS;
        float top = -INFINITY;
        for (size_t i = 0; i < COLUMNS; i++)
            top = fmaxf(top, in[first + i]);
        Real terms[COLUMNS], sum = exact(0);
        for (size_t i = 0; i < COLUMNS; i++) {
            terms[i] = r_exp(r_sub(exact(in[first + i]), exact(top)));
            sum = (Real){sum.value + terms[i].value, sum.error + terms[i].error};
        }
        sum = rounded(sum.value, sum.error, 0.5 * ADDITIONS);
        for (size_t i = 0; i < COLUMNS; i++)
            expect_near(job, first + i, out[first + i], r_div(terms[i], sum));
    }
}

const Workload softmax = {"softmax", .passes = 1, .max_scale = 32, setup, check};
