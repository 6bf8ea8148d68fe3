/* Discounted payments: pow and exp in double precision, in a loop. */
#include "workload.h"

enum { PAYMENTS = 120 };

static const double shape = 1.7;

static size_t n;
static double *rates, *hazards, *years, *amounts, *prices;

static double *random_doubles(Job *job, size_t count, double low, double high)
{
    double *data = job_input(job, count * sizeof *data);
    for (size_t i = 0; i < count; i++)
        data[i] = low + (high - low) * random_u32() * 0x1p-32;
    return data;
}

static void setup(Job *job, double scale)
{
    n = scaled_side(24001, scale, 1, 1);
    rates = random_doubles(job, n, 0.001, 0.12);
    hazards = random_doubles(job, n, 0.001, 0.1);
    years = random_doubles(job, PAYMENTS, 0.2, 0.3);
    for (int k = 1; k < PAYMENTS; k++)
        years[k] += years[k - 1];
    amounts = random_doubles(job, PAYMENTS, 1, 2);
    prices = job_output(job, n * sizeof *prices);
    job_launch(job, "bond_prices", RANGE1(n, 128),
               ARGS(MEM(rates), MEM(hazards), MEM(years), MEM(amounts), MEM(prices), I32(n),
                    I32(PAYMENTS), F64(shape)));
}

/* The reference has more bits than the device. In ulp, a term may be off by 16 from pow, 3 from
 * exp and 1 from the products, and by what the functions make of their arguments' rounding. Each
 * addition rounds the sum so far. */
static void check(Job *job)
{
    FOR_SAMPLE (i, n, 1 << 11) {
        long double price = 0, error = 0;
        for (int k = 0; k < PAYMENTS; k++) {
            long double t = years[k], exponent = rates[i] * t;
            long double term = amounts[k] * expl(-exponent) * powl(1 + hazards[i] * t, -shape);
            price += term;
            error += DBL_EPSILON * (term * (16 + 3 + 1 + shape + exponent / 2) + price / 2);
        }
        expect_near(job, i, prices[i], (Real){price, error + DBL_EPSILON * price});
    }
}

const Workload bond_prices = {"bond_prices", .passes = 1, .max_scale = 512, setup, check};
