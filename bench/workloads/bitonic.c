/* Blocks sorted in local memory, with a barrier at each exchange. */
#include <stdlib.h>
#include <string.h>

#include "workload.h"

enum { GROUP = 256, BLOCK = 2 * GROUP };

static size_t blocks;
static uint32_t *in, *out;

static void setup(Job *job, double scale)
{
    blocks = scaled_side(768, scale, 1, 1);
    in = job_input(job, blocks * BLOCK * sizeof *in);
    out = job_output(job, blocks * BLOCK * sizeof *out);
    for (size_t i = 0; i < blocks * BLOCK; i++)
        in[i] = random_u32();
    job_launch(job, "bitonic", RANGE1(blocks * GROUP, GROUP), ARGS(MEM(in), MEM(out)));
}

static int compare_keys(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void check(Job *job)
{
    FOR_SAMPLE (block, blocks, 1024) {
        uint32_t want[BLOCK];
        memcpy(want, in + block * BLOCK, sizeof want);
        qsort(want, BLOCK, sizeof *want, compare_keys);
        for (size_t i = 0; i < BLOCK; i++)
            expect_equal(job, block * BLOCK + i, out[block * BLOCK + i], want[i]);
    }
}

const Workload bitonic = {"bitonic", .passes = 1, .max_scale = 256, setup, check};
