/* Edges in an 8-bit colour picture: uchar4, widening, and saturation. */
#include <stdlib.h>

#include "workload.h"

enum { CHANNELS = 4 };

static size_t width, height;
static uint8_t *in, *out;

static void setup(Job *job, double scale)
{
    width = scaled_side(1920, scale, 2, 32);
    height = scaled_side(1080, scale, 2, 4);
    in = job_input(job, CHANNELS * width * height);
    out = job_output(job, CHANNELS * width * height);
    for (size_t i = 0; i < CHANNELS * width * height; i++)
        in[i] = random_below(256);
    job_launch(job, "sobel", RANGE2(width, height, 32, 4), ARGS(MEM(in), MEM(out)));
}

static int edge_strength(const uint8_t *centre)
{
    int across = 0, down = 0;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            int value = centre[CHANNELS * (dy * (ptrdiff_t)width + dx)];
            across += dx * (2 - abs(dy)) * value;
            down += dy * (2 - abs(dx)) * value;
        }
    }
    int strength = (abs(across) + abs(down)) / 2;
    return strength < UINT8_MAX ? strength : UINT8_MAX;
}

static void check(Job *job)
{
    FOR_SAMPLE (i, CHANNELS * width * height, 1 << 20) {
        size_t x = i / CHANNELS % width, y = i / CHANNELS / width;
        bool inside = x > 0 && x < width - 1 && y > 0 && y < height - 1;
        expect_equal(job, i, out[i], inside ? edge_strength(&in[i]) : 0);
    }
}

const Workload sobel = {"sobel", .passes = 1, .max_scale = 32, setup, check};
