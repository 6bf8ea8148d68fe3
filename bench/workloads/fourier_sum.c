/* A non-uniform Fourier transform: sin and cos of the same argument. */
#include "workload.h"

enum { SAMPLES = 1024 };

static size_t n;
static float *samples, *points[3], *re, *im;

static void setup(Job *job, double scale)
{
    n = scaled_side(8192, scale, 1, 256);
    samples = job_random_floats(job, 4 * SAMPLES, -16, 16);
    for (int c = 0; c < 3; c++)
        points[c] = job_random_floats(job, n, -0.5f, 0.5f);
    re = job_output(job, n * sizeof *re);
    im = job_output(job, n * sizeof *im);
    job_launch(job, "fourier_sum", RANGE1(n, 256),
               ARGS(MEM(samples), MEM(points[0]), MEM(points[1]), MEM(points[2]), MEM(re), MEM(im),
                    I32(SAMPLES)));
}

static void check(Job *job)
{
    FOR_SAMPLE (i, n, 1024) {
        Real sum_re = exact(0), sum_im = exact(0);
        for (const float *sample = samples; sample < samples + 4 * SAMPLES; sample += 4) {
            Real turns = exact(0);
            for (int c = 0; c < 3; c++)
                turns = r_muladd(exact(sample[c]), exact(points[c][i]), turns);
            Real phase = r_mul(exact(2 * (float)M_PI), turns);
            sum_re = r_muladd(exact(sample[3]), r_cos(phase), sum_re);
            sum_im = r_muladd(exact(sample[3]), r_sin(phase), sum_im);
        }
        expect_near(job, i, re[i], sum_re);
        expect_near(job, i, im[i], sum_im);
    }
}

const Workload fourier_sum = {"fourier_sum", .passes = 1, .max_scale = 512, setup, check};
