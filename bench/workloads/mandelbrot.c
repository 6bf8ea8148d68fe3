/* Escape counts: a loop whose length differs between neighbours. */
#include "workload.h"

enum { LIMIT = 256 };

static size_t width, height;
static float left, top, pitch;
static int32_t *counts;

static void setup(Job *job, double scale)
{
    width = scaled_side(1000, scale, 2, 1);
    height = scaled_side(750, scale, 2, 1);
    left = random_float(-2.2f, -2.1f);
    top = random_float(-1.15f, -1.1f);
    pitch = 3.0f / width;
    counts = job_output(job, width * height * sizeof *counts);
    job_launch(
        job, "mandelbrot", RANGE2(width, height, 16, 16),
        ARGS(MEM(counts), I32(width), I32(height), F32(left), F32(top), F32(pitch), I32(LIMIT)));
}

/* The orbit is chaotic, so track a disc that must contain the device's z. The count lies between
 * the first step at which the disc touches |z| = 2 and the first at which it is wholly outside.
 * Those are the same step for all but the few pixels on the set's boundary. */
static Real escape_count(Real cx, Real cy)
{
    double c_size = hypot(cx.value, cy.value), c_error = hypot(cx.error, cy.error);
    double x = 0, y = 0, radius = 0;
    int earliest = LIMIT, latest = LIMIT;
    for (int step = 0; step < LIMIT; step++) {
        double size = sqrt(x * x + y * y), reach = size + radius;
        if (earliest == LIMIT && reach >= 2 * (1 - ULP))
            earliest = step;
        if (size - radius > 2 * (1 + ULP)) {
            latest = step;
            break;
        }
        if (radius > 2)
            break;
        radius = radius * (size + reach) + c_error + 2 * ULP * (reach * reach + c_size);
        double next_x = x * x - y * y + cx.value;
        y = 2 * x * y + cy.value;
        x = next_x;
    }
    return (Real){(earliest + latest) / 2.0, (latest - earliest) / 2.0};
}

static void check(Job *job)
{
    FOR_SAMPLE (i, width * height, 1 << 16) {
        size_t px = i % width, py = i / width;
        Real cx = r_muladd(exact(px), exact(pitch), exact(left));
        Real cy = r_muladd(exact(py), exact(pitch), exact(top));
        expect_near(job, i, counts[i], escape_count(cx, cy));
    }
    double steps = 0;
    for (size_t i = 0; i < width * height; i++)
        steps += counts[i];
    job_count_flops(job, 8 * steps);
}

const Workload mandelbrot = {"mandelbrot", .passes = 1, .max_scale = 128, setup, check};
