/* Prefix sums of blocks, with a barrier at each level. */
#include "workload.h"

enum { GROUP = 256, BLOCK = 2 * GROUP };

static size_t blocks;
static uint32_t *in, *out, *totals;

static void setup(Job *job, double scale)
{
    blocks = scaled_side(3072, scale, 1, 1);
    in = job_input(job, blocks * BLOCK * sizeof *in);
    out = job_output(job, blocks * BLOCK * sizeof *out);
    totals = job_output(job, blocks * sizeof *totals);
    for (size_t i = 0; i < blocks * BLOCK; i++)
        in[i] = 1 + random_below(1 << 16);
    job_launch(job, "scan", RANGE1(blocks * GROUP, GROUP), ARGS(MEM(in), MEM(out), MEM(totals)));
}

static void check(Job *job)
{
    FOR_SAMPLE (block, blocks, 1 << 15) {
        uint32_t sum = 0;
        for (size_t i = block * BLOCK; i < (block + 1) * BLOCK; i++) {
            expect_equal(job, i, out[i], sum);
            sum += in[i];
        }
        expect_equal(job, block, totals[block], sum);
    }
}

const Workload scan = {"scan", .passes = 1, .max_scale = 64, setup, check};
