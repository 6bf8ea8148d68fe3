/* Random price paths: a generator's integer chain, with log, cos and exp at each step. */
#include "workload.h"

enum { STEPS = 64 };

static const float drift = 0.0004f, spread = 0.04f, strike = 0.8f;

static size_t paths;
static uint32_t *seeds;
static float *payoffs;

static void setup(Job *job, double scale)
{
    paths = scaled_side(65536, scale, 1, 1);
    seeds = job_input(job, paths * sizeof *seeds);
    for (size_t path = 0; path < paths; path++)
        seeds[path] = random_u32() | 1;
    payoffs = job_output(job, paths * sizeof *payoffs);
    job_launch(job, "monte_carlo", RANGE1(paths, 64),
               ARGS(MEM(seeds), MEM(payoffs), I32(STEPS), F32(drift), F32(spread), F32(strike)));
}

static Real next_uniform(uint32_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return exact(((*state >> 9) + 0.5) * 0x1p-23);
}

static void check(Job *job)
{
    FOR_SAMPLE (path, paths, 1 << 12) {
        uint32_t state = seeds[path];
        Real price = exact(1), total = exact(0);
        for (int step = 0; step < STEPS; step++) {
            Real radius = r_sqrt(r_mul(exact(-2), r_log(next_uniform(&state))));
            Real angle = r_mul(exact(2 * (float)M_PI), next_uniform(&state));
            Real normal = r_mul(radius, r_cos(angle));
            price = r_mul(price, r_exp(r_muladd(exact(spread), normal, exact(drift))));
            total = r_add(total, price);
        }
        Real gain = r_sub(r_div(total, exact(STEPS)), exact(strike));
        expect_near(job, path, payoffs[path], r_clamp(gain, 0, INFINITY));
    }
}

const Workload monte_carlo = {"monte_carlo", .passes = 1, .max_scale = 512, setup, check};
