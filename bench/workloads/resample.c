/* An image scaled with a linear sampler. */
#include "workload.h"

/* OpenCL leaves the precision of linear filtering open; texture units keep 8 bits of weight. */
static const double weight_step = 1.0 / 256;

static size_t image_width, image_height, width, height;
static uint8_t *image;
static float *out;

static void setup(Job *job, double scale)
{
    image_width = scaled_side(800, scale, 2, 1);
    image_height = scaled_side(600, scale, 2, 1);
    width = scaled_side(1100, scale, 2, 1);
    height = scaled_side(850, scale, 2, 1);
    image = job_image_rgba8(job, image_width, image_height);
    out = job_output(job, 4 * width * height * sizeof *out);
    for (size_t i = 0; i < 4 * image_width * image_height; i++)
        image[i] = 1 + random_below(255);
    job_launch(job, "resample", RANGE2(width, height, 16, 16),
               ARGS(MEM(image), MEM(out), I32(width), I32(height)));
}

/* The two texels that a pixel falls between along one axis, and the weight of the second. */
typedef struct {
    size_t first, second;
    Real weight;
} Span;

static Span locate(size_t pixel, size_t pixels, size_t texels)
{
    Real u = r_muladd(r_div(exact(pixel + 0.5), exact(pixels)), exact(texels), exact(-0.5));
    double cell = floor(u.value);
    return (Span){(size_t)fmax(cell, 0), (size_t)fmin(cell + 1, texels - 1),
                  (Real){u.value - cell, u.error + weight_step}};
}

static double filter_row(size_t y, Span x, int channel)
{
    const uint8_t *row = image + 4 * y * image_width + channel;
    return (row[4 * x.first] * (1 - x.weight.value) + row[4 * x.second] * x.weight.value) / 255;
}

/* Texels differ by at most 1, so an error in a weight moves the result by no more than itself. */
static void check(Job *job)
{
    FOR_SAMPLE (i, width * height, 1 << 18) {
        Span x = locate(i % width, width, image_width), y = locate(i / width, height, image_height);
        for (int c = 0; c < 4; c++) {
            double want = filter_row(y.first, x, c) * (1 - y.weight.value) +
                          filter_row(y.second, x, c) * y.weight.value;
            expect_near(job, 4 * i + c, out[4 * i + c],
                        rounded(want, x.weight.error + y.weight.error, 8));
        }
    }
}

const Workload resample = {"resample", .passes = 1, .max_scale = 32, setup, check};
