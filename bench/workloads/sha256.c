/* One SHA-256 block for each work-item: integer arithmetic and private arrays. */
#include <string.h>

#include "workload.h"

static size_t n;
static uint32_t *messages, *digests;
static uint32_t initial_state[8], round_constants[64];

static uint32_t fraction_bits(double x)
{
    return (uint32_t)ldexp(x - floor(x), 32);
}

/* From their definition (roots of the first primes), independently of the kernel's tables. */
static void derive_constants(void)
{
    for (int found = 0, candidate = 2; found < 64; candidate++) {
        int divisor = 2;
        while (candidate % divisor != 0)
            divisor++;
        if (divisor != candidate)
            continue;
        if (found < 8)
            initial_state[found] = fraction_bits(sqrt(candidate));
        round_constants[found++] = fraction_bits(cbrt(candidate));
    }
}

static void setup(Job *job, double scale)
{
    derive_constants();
    n = scaled_side(200003, scale, 1, 1);
    messages = job_input(job, 16 * n * sizeof *messages);
    digests = job_output(job, 8 * n * sizeof *digests);
    for (size_t i = 0; i < 16 * n; i++)
        messages[i] = random_u32();
    job_launch(job, "sha256", RANGE1(n, 128), ARGS(MEM(messages), MEM(digests), I32(n)));
}

static uint32_t rotr(uint32_t x, int bits)
{
    return x >> bits | x << (32 - bits);
}

static void compress(uint32_t state[8], const uint32_t block[16])
{
    uint32_t w[64], v[8];
    memcpy(w, block, 16 * sizeof *w);
    for (int t = 16; t < 64; t++)
        w[t] = w[t - 16] + (rotr(w[t - 15], 7) ^ rotr(w[t - 15], 18) ^ w[t - 15] >> 3) + w[t - 7] +
               (rotr(w[t - 2], 17) ^ rotr(w[t - 2], 19) ^ w[t - 2] >> 10);

    memcpy(v, state, sizeof v);
    for (int t = 0; t < 64; t++) {
        uint32_t choice = (v[4] & v[5]) ^ (~v[4] & v[6]);
        uint32_t majority = (v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]);
        uint32_t t1 = v[7] + (rotr(v[4], 6) ^ rotr(v[4], 11) ^ rotr(v[4], 25)) + choice +
                      round_constants[t] + w[t];
        uint32_t t2 = (rotr(v[0], 2) ^ rotr(v[0], 13) ^ rotr(v[0], 22)) + majority;
        memmove(v + 1, v, 7 * sizeof *v);
        v[4] += t1;
        v[0] = t1 + t2;
    }
    for (int i = 0; i < 8; i++)
        state[i] += v[i];
}

static void check(Job *job)
{
    static const uint32_t padding[16] = {[0] = 0x80000000, [15] = 512};
    FOR_SAMPLE (i, n, 1 << 14) {
        uint32_t state[8];
        memcpy(state, initial_state, sizeof state);
        compress(state, messages + 16 * i);
        compress(state, padding);
        for (int word = 0; word < 8; word++)
            expect_equal(job, 8 * i + word, digests[8 * i + word], state[word]);
    }
}

const Workload sha256 = {"sha256", .passes = 1, .max_scale = 32, setup, check};
