/* The local step of a radix sort: scans with two barriers a level, and scatters in local memory. */
#include "workload.h"

enum { GROUP = 128, FIRST_BIT = 8, DIGITS = 16 };

static size_t groups;
static uint32_t *in, *out;

static void setup(Job *job, double scale)
{
    groups = scaled_side(6000, scale, 1, 1);
    in = job_input(job, groups * GROUP * sizeof *in);
    out = job_output(job, groups * GROUP * sizeof *out);
    for (size_t i = 0; i < groups * GROUP; i++)
        in[i] = random_u32();
    Arg scratch = LOCAL(GROUP * sizeof *in);
    job_launch(job, "radix_split", RANGE1(groups * GROUP, GROUP),
               ARGS(MEM(in), MEM(out), scratch, scratch, I32(FIRST_BIT)));
}

/* Keys with the same digit keep their order. */
static void check(Job *job)
{
    FOR_SAMPLE (group, groups, 2048) {
        size_t first = group * GROUP, next = first;
        for (uint32_t digit = 0; digit < DIGITS; digit++) {
            for (size_t i = first; i < first + GROUP; i++) {
                if ((in[i] >> FIRST_BIT) % DIGITS != digit)
                    continue;
                expect_equal(job, next, out[next], in[i]);
                next++;
            }
        }
    }
}

const Workload radix_split = {"radix_split", .passes = 1, .max_scale = 128, setup, check};
