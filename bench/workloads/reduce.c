/* Sums of blocks, by a tree in local memory. */
#include "workload.h"

enum { GROUP = 256, BLOCK = 2 * GROUP, TREE_DEPTH = 9 };

static size_t n, groups;
static float *in, *sums;

static void setup(Job *job, double scale)
{
    n = scaled_side(3000017, scale, 1, 1);
    groups = (n + BLOCK - 1) / BLOCK;
    in = job_random_floats(job, n, 0.5f, 1.5f);
    sums = job_output(job, groups * sizeof *sums);
    job_launch(job, "reduce", RANGE1(groups * GROUP, GROUP),
               ARGS(MEM(in), MEM(sums), LOCAL(GROUP * sizeof(float)), I32(n)));
}

/* The terms are positive and each passes through one rounding per level of the tree. */
static void check(Job *job)
{
    FOR_SAMPLE (group, groups, 1 << 15) {
        double sum = 0;
        for (size_t i = group * BLOCK; i < (group + 1) * BLOCK && i < n; i++)
            sum += in[i];
        expect_near(job, group, sums[group], rounded(sum, 0, 0.5 * TREE_DEPTH));
    }
}

const Workload reduce = {"reduce", .passes = 1, .max_scale = 32, setup, check};
