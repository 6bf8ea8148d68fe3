/* A sparse matrix times a vector: gathers, in rows of uneven length. */
#include "workload.h"

enum { BAND = 4096 };

static size_t rows;
static int32_t *row_start, *columns;
static float *values, *x, *y;

/* Most rows are short and one in sixteen is long. */
static int32_t random_row_length(void)
{
    return 1 + random_below(random_below(16) == 0 ? 128 : 24);
}

/* Most entries lie near the diagonal and one in eight lies anywhere. */
static int32_t random_column(size_t row)
{
    if (random_below(8) == 0)
        return random_below(rows);
    return (row + rows - BAND / 2 + random_below(BAND)) % rows;
}

static void setup(Job *job, double scale)
{
    rows = scaled_side(300007, scale, 1, 1);
    row_start = job_input(job, (rows + 1) * sizeof *row_start);
    for (size_t row = 0; row < rows; row++)
        row_start[row + 1] = row_start[row] + random_row_length();

    size_t entries = row_start[rows];
    columns = job_input(job, entries * sizeof *columns);
    for (size_t row = 0; row < rows; row++)
        for (int32_t k = row_start[row]; k < row_start[row + 1]; k++)
            columns[k] = random_column(row);
    values = job_random_signed(job, entries, 0.25f, 1);
    x = job_random_signed(job, rows, 0.25f, 1);
    y = job_output(job, rows * sizeof *y);
    job_launch(job, "spmv", RANGE1(rows, 128),
               ARGS(MEM(row_start), MEM(columns), MEM(values), MEM(x), MEM(y), I32(rows)));
}

static void check(Job *job)
{
    FOR_SAMPLE (row, rows, 1 << 17) {
        Real sum = exact(0);
        for (int32_t k = row_start[row]; k < row_start[row + 1]; k++)
            sum = r_muladd(exact(values[k]), exact(x[columns[k]]), sum);
        expect_near(job, row, y[row], sum);
    }
}

const Workload spmv = {"spmv", .passes = 3, .max_scale = 16, setup, check};
