/* A byte histogram, with local and global atomics. */
#include "workload.h"

enum { BINS = 256, BYTES_PER_ITEM = 32 };

static size_t n;
static uint8_t *data;
static uint32_t *bins;

static void setup(Job *job, double scale)
{
    n = scaled_side(16000003, scale, 1, 1);
    data = job_input(job, n);
    bins = job_output(job, BINS * sizeof *bins);
    for (size_t i = 0; i < n; i++) { /* the mean of two bytes: mid-tones are the most common */
        uint32_t bits = random_u32();
        data[i] = ((bits & 255) + (bits >> 24) + 1) / 2;
    }
    job_launch(job, "clear_bins", RANGE1(BINS, BINS), ARGS(MEM(bins)));
    job_launch(job, "histogram", RANGE1(n / BYTES_PER_ITEM, 256),
               ARGS(MEM(data), MEM(bins), I32(n)));
}

static void check(Job *job)
{
    uint32_t want[BINS] = {0};
    for (size_t i = 0; i < n; i++)
        want[data[i]]++;
    for (size_t bin = 0; bin < BINS; bin++)
        expect_equal(job, bin, bins[bin], want[bin]);
}

const Workload histogram = {"histogram", .passes = 1, .max_scale = 16, setup, check};
