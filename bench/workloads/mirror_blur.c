/* A filter along rows: an index that is mirrored at the ends, in a loop over taps. */
#include <stdlib.h>

#include "workload.h"

enum { RADIUS = 8 };

static size_t width, height;
static float *in, *taps, *out;

static void setup(Job *job, double scale)
{
    width = scaled_side(1000, scale, 2, 1);
    height = scaled_side(750, scale, 2, 1);
    in = job_random_floats(job, width * height, 0.1f, 1);
    taps = job_random_floats(job, 2 * RADIUS + 1, 0.02f, 0.1f);
    out = job_output(job, width * height * sizeof *out);
    job_launch(job, "mirror_blur", RANGE2(width, height, 16, 16),
               ARGS(MEM(in), MEM(taps), MEM(out), I32(width), I32(height), I32(RADIUS)));
}

static void check(Job *job)
{
    int last = width - 1;
    FOR_SAMPLE (i, width * height, 1 << 17) {
        int x = i % width;
        const float *row = in + i - x;
        Real sum = exact(0);
        for (int k = -RADIUS; k <= RADIUS; k++)
            sum = r_muladd(exact(taps[RADIUS + k]), exact(row[last - abs(last - abs(x + k))]), sum);
        expect_near(job, i, out[i], sum);
    }
}

const Workload mirror_blur = {"mirror_blur", .passes = 2, .max_scale = 64, setup, check};
