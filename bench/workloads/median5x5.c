/* A median filter: a long network of min and max on uchar4. */
#include "workload.h"

enum { WINDOW = 25 };

static size_t width, height;
static uint8_t *in, *out;

static void setup(Job *job, double scale)
{
    width = scaled_side(640, scale, 2, 1);
    height = scaled_side(480, scale, 2, 1);
    in = job_input(job, 4 * width * height);
    out = job_output(job, 4 * width * height);
    for (size_t i = 0; i < 4 * width * height; i++)
        in[i] = random_below(256);
    job_launch(job, "median5x5", RANGE2(width, height, 16, 16),
               ARGS(MEM(in), MEM(out), I32(width), I32(height)));
}

static size_t clamped(ptrdiff_t position, size_t size)
{
    if (position < 0)
        return 0;
    return (size_t)position < size ? (size_t)position : size - 1;
}

static void check(Job *job)
{
    FOR_SAMPLE (i, 4 * width * height, 1 << 17) {
        ptrdiff_t x = i / 4 % width, y = i / 4 / width;
        uint8_t sorted[WINDOW];
        for (int count = 0; count < WINDOW; count++) {
            size_t row = clamped(y + count / 5 - 2, height);
            size_t col = clamped(x + count % 5 - 2, width);
            uint8_t value = in[4 * (row * width + col) + i % 4];
            int place = count;
            for (; place > 0 && sorted[place - 1] > value; place--)
                sorted[place] = sorted[place - 1];
            sorted[place] = value;
        }
        expect_equal(job, i, out[i], sorted[WINDOW / 2]);
    }
}

const Workload median5x5 = {"median5x5", .passes = 1, .max_scale = 128, setup, check};
