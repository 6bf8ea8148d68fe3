/* Option prices: exp, log, sqrt and division. */
#include "workload.h"

static const float rate = 0.03f, volatility = 0.35f;

static size_t n;
static float *spot, *strike, *years, *call, *put;

static void setup(Job *job, double scale)
{
    n = scaled_side(2000003, scale, 1, 1);
    spot = job_random_floats(job, n, 20, 100);
    strike = job_random_floats(job, n, 20, 100);
    years = job_random_floats(job, n, 0.25f, 5);
    call = job_output(job, n * sizeof *call);
    put = job_output(job, n * sizeof *put);
    job_launch(job, "black_scholes", RANGE1(n, 256),
               ARGS(MEM(spot), MEM(strike), MEM(years), MEM(call), MEM(put), F32(rate),
                    F32(volatility), I32(n)));
    job_count_flops(job, 60.0 * n); /* a function counts as one */
}

static Real normal_cdf(Real d)
{
    static const float coefficients[] = {1.330274429f, -1.821255978f, 1.781477937f, -0.356563782f,
                                         0.31938153f};
    Real size = {fabs(d.value), d.error};
    Real k = r_div(exact(1), r_muladd(exact(0.2316419f), size, exact(1)));
    Real series = exact(0);
    for (int i = 0; i < 5; i++)
        series = r_mul(k, r_add(exact(coefficients[i]), series));
    Real density = r_mul(exact(0.39894228f), r_exp(r_mul(r_mul(exact(-0.5), d), d)));
    Real tail = r_mul(density, series);
    if (size.value <= d.error) /* the device may take either branch */
        tail.error += fabs(1 - 2 * tail.value) + ULP;
    return d.value > 0 ? r_sub(exact(1), tail) : tail;
}

static void check(Job *job)
{
    Real one = exact(1), drift = r_muladd(exact(0.5 * volatility), exact(volatility), exact(rate));
    FOR_SAMPLE (i, n, 1 << 17) {
        Real s = exact(spot[i]), x = exact(strike[i]), t = exact(years[i]);
        Real spread = r_mul(exact(volatility), r_sqrt(t));
        Real d1 = r_div(r_muladd(drift, t, r_log(r_div(s, x))), spread);
        Real n1 = normal_cdf(d1), n2 = normal_cdf(r_sub(d1, spread));
        Real discounted = r_mul(x, r_exp(r_mul(exact(-rate), t)));
        expect_near(job, i, call[i], r_sub(r_mul(s, n1), r_mul(discounted, n2)));
        expect_near(job, i, put[i],
                    r_sub(r_mul(discounted, r_sub(one, n2)), r_mul(s, r_sub(one, n1))));
    }
}

const Workload black_scholes = {"black_scholes", .passes = 1, .max_scale = 32, setup, check};
