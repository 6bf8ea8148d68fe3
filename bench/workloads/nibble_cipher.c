/* A Feistel cipher: lookups in a table of 16 words. */
#include "workload.h"

enum { ROUNDS = 32 };

static size_t n;
static uint32_t *in, *out, *keys, *table;

static void setup(Job *job, double scale)
{
    n = scaled_side(100003, scale, 1, 1);
    in = job_input(job, 2 * n * sizeof *in);
    out = job_output(job, 2 * n * sizeof *out);
    keys = job_input(job, ROUNDS * sizeof *keys);
    table = job_input(job, 16 * sizeof *table);
    for (size_t i = 0; i < 2 * n; i++)
        in[i] = random_u32();
    for (int r = 0; r < ROUNDS; r++)
        keys[r] = random_u32();
    for (uint32_t i = 0; i < 16; i++) { /* a random permutation */
        uint32_t j = random_below(i + 1);
        table[i] = table[j];
        table[j] = i;
    }
    job_launch(job, "nibble_cipher", RANGE1(n, 256),
               ARGS(MEM(in), MEM(out), MEM(keys), MEM(table), I32(n)));
}

static void check(Job *job)
{
    FOR_SAMPLE (i, n, 1 << 15) {
        uint32_t left = in[2 * i], right = in[2 * i + 1];
        for (int r = 0; r < ROUNDS; r++) {
            uint32_t mixed = 0;
            for (int shift = 0; shift < 32; shift += 4)
                mixed |= table[(left + keys[r]) >> shift & 15] << shift;
            uint32_t next = right ^ (mixed << 11 | mixed >> 21);
            right = left;
            left = next;
        }
        expect_equal(job, 2 * i, out[2 * i], left);
        expect_equal(job, 2 * i + 1, out[2 * i + 1], right);
    }
}

const Workload nibble_cipher = {"nibble_cipher", .passes = 1, .max_scale = 128, setup, check};
