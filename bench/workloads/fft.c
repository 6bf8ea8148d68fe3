/* Batches of short Fourier transforms: butterflies, barriers, sin and cos. */
#include "workload.h"

enum { POINTS = 256, PASSES = 8 };

/* A pass errs by an angle of up to 3.5 ulp of pi, 4 ulp in each of sin and cos, and the roundings
 * of a complex multiply-add, all relative to the sum of the magnitudes that it mixes. */
static const double ulps_per_pass = 20;

static size_t transforms;
static float *in, *out;

static void setup(Job *job, double scale)
{
    transforms = scaled_side(2048, scale, 1, 1);
    in = job_random_signed(job, 2 * POINTS * transforms, 0.25f, 1);
    out = job_output(job, 2 * POINTS * transforms * sizeof *out);
    job_launch(job, "fft", RANGE1(transforms * POINTS / 2, POINTS / 2), ARGS(MEM(in), MEM(out)));
    job_count_flops(job, 7.0 * POINTS * PASSES * transforms);
}

/* Against the transform's definition. */
static void check(Job *job)
{
    FOR_SAMPLE (i, transforms * POINTS, 1 << 13) {
        const float *points = in + 2 * (i - i % POINTS);
        double real = 0, imaginary = 0, magnitudes = 0;
        for (size_t j = 0; j < POINTS; j++) {
            double angle = -2 * M_PI * (i * j % POINTS) / POINTS;
            double x = points[2 * j], y = points[2 * j + 1];
            real += x * cos(angle) - y * sin(angle);
            imaginary += x * sin(angle) + y * cos(angle);
            magnitudes += sqrt(x * x + y * y);
        }
        double error = PASSES * ulps_per_pass * ULP * magnitudes;
        expect_near(job, 2 * i, out[2 * i], (Real){real, error});
        expect_near(job, 2 * i + 1, out[2 * i + 1], (Real){imaginary, error});
    }
}

const Workload fft = {"fft", .passes = 1, .max_scale = 128, setup, check};
