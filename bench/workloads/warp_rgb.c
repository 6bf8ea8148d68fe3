/* An affine warp: guarded loads of three-byte pixels at computed places. */
#include "workload.h"

enum { FRACTION = 5, ONE = 1 << FRACTION };

static size_t width, height;
static uint8_t *in, *out;
static int32_t *matrix;

/* A turn of ten degrees about the centre, in units of 2^-16. */
static void setup(Job *job, double scale)
{
    width = scaled_side(1280, scale, 2, 4);
    height = scaled_side(960, scale, 2, 1);
    in = job_input(job, 3 * width * height);
    out = job_output(job, 3 * width * height);
    for (size_t i = 0; i < 3 * width * height; i++)
        in[i] = random_below(256);
    matrix = job_input(job, 6 * sizeof *matrix);
    int32_t c = lround(65536 * cos(M_PI / 18)), s = lround(65536 * sin(M_PI / 18));
    int32_t cx = width / 2, cy = height / 2;
    matrix[0] = matrix[4] = c;
    matrix[1] = -s;
    matrix[3] = s;
    matrix[2] = (65536 - c) * cx + s * cy;
    matrix[5] = (65536 - c) * cy - s * cx;
    job_launch(job, "warp_rgb", RANGE2(width, height, 16, 16),
               ARGS(MEM(in), MEM(out), MEM(matrix), I32(width), I32(height)));
}

static void check(Job *job)
{
    FOR_SAMPLE (i, 3 * width * height, 1 << 19) {
        int32_t x = i / 3 % width, y = i / 3 / width;
        int32_t u = (matrix[0] * x + matrix[1] * y + matrix[2]) >> (16 - FRACTION);
        int32_t v = (matrix[3] * x + matrix[4] * y + matrix[5]) >> (16 - FRACTION);
        int32_t across[] = {ONE - (u & (ONE - 1)), u & (ONE - 1)};
        int32_t down[] = {ONE - (v & (ONE - 1)), v & (ONE - 1)};
        int32_t sum = ONE * ONE / 2;
        for (int corner = 0; corner < 4; corner++) {
            size_t col = (u >> FRACTION) + corner % 2, row = (v >> FRACTION) + corner / 2;
            if (col < width && row < height)
                sum += in[3 * (row * width + col) + i % 3] * across[corner % 2] * down[corner / 2];
        }
        expect_equal(job, i, out[i], sum >> 2 * FRACTION);
    }
}

const Workload warp_rgb = {"warp_rgb", .passes = 1, .max_scale = 32, setup, check};
