/* The mathematical functions against the C library's long double ones, in half, float and double.
 *
 *     accuracy [SAMPLES [PATTERN]]
 *
 * Prints each function's largest error. Zeros, infinities and NaNs must match exactly. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "builtins/launch.h"
#include "builtins/reference.h"

typedef struct RealType {
    const char *name;
    int digits;
    int bias;
} RealType;

typedef struct Function {
    const char *call; /* of x, y, and n = (int)y */
    long double (*unary)(long double);
    long double (*binary)(long double, long double);
    double ulps;
    double half_ulps;
} Function;

static const RealType types[] = {{"half", 11, 15}, {"float", 24, 127}, {"double", 53, 1023}};

/* The bounds are the specification's, or the manual's where those are lower. */
#define UNARY(name, ulps, half_ulps) {#name "(x)", name##l, NULL, ulps, half_ulps}
#define BINARY(name, ulps, half_ulps) {#name "(x, y)", NULL, name##l, ulps, half_ulps}
#define WITH_INT(name, reference, ulps, half_ulps)                                                 \
    {#name "(x, n)", NULL, reference, ulps, half_ulps}
#define LITERAL(y, ulps) {"pow(x, (T)" #y ")", NULL, powl, ulps, 4}
#define OWN(name, ulps, half_ulps) {#name "(x)", reference_##name, NULL, ulps, half_ulps}

static const Function functions[] = {
    UNARY(acos, 4, 2),
    UNARY(acosh, 4, 2),
    UNARY(asin, 4, 2),
    UNARY(asinh, 4, 2),
    UNARY(atan, 5, 2),
    UNARY(atanh, 5, 2),
    UNARY(cbrt, 2, 2),
    UNARY(cos, 2.5, 2),
    UNARY(cosh, 4, 2),
    UNARY(erf, 16, 4),
    UNARY(erfc, 16, 4),
    UNARY(exp, 2, 2),
    UNARY(exp10, 3, 2),
    UNARY(exp2, 3, 2),
    UNARY(expm1, 3, 2),
    UNARY(lgamma, 4, 1),
    UNARY(log, 2, 2),
    UNARY(log10, 3, 2),
    UNARY(log1p, 2, 2),
    UNARY(log2, 3, 2),
    UNARY(logb, 0, 0),
    UNARY(round, 0, 0),
    UNARY(sin, 2.5, 2),
    UNARY(sinh, 4, 2),
    UNARY(tan, 5, 2),
    UNARY(tanh, 5, 2),
    UNARY(tgamma, 16, 4),
    {"lgamma_r(x, &n)", lgammal, NULL, 4, 1},
    {"(lgamma_r(x, &n), n)", reference_gamma_sign, NULL, 0, 0},
    OWN(acospi, 5, 2),
    OWN(asinpi, 5, 2),
    OWN(atanpi, 5, 2),
    OWN(cospi, 4, 2),
    OWN(rsqrt, 2, 1),
    OWN(sinpi, 4, 2),
    OWN(tanpi, 6, 2),
    BINARY(atan2, 6, 2),
    BINARY(fmod, 0, 0),
    BINARY(hypot, 4, 2),
    BINARY(pow, 16, 4),
    BINARY(remainder, 0, 0),
    {"atan2pi(x, y)", NULL, reference_atan2pi, 6, 2},
    {"powr(x, y)", NULL, reference_powr, 4, 4},
    LITERAL(0.5, 0.51),
    LITERAL(1.5, 2),
    LITERAL(7.5, 8),
    LITERAL(0, 0),
    LITERAL(3, 2),
    LITERAL(-0.5, 2),
    LITERAL(-1, 0.51),
    LITERAL(-1.5, 3),
    LITERAL(-2.5, 4),
    LITERAL(-3, 3),
    WITH_INT(ldexp, reference_ldexp, 0.5, 0.5),
    WITH_INT(pown, powl, 16, 4),
    WITH_INT(rootn, reference_rootn, 16, 4),
};

static const double specials[] = {0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 7, 0x1p-1074, 0x1p-149, 0x1p-24,
                                  0x1p-1022, 0x1p-126, 65504, 0x1p24, 0x1.fffffep127, 0x1p53,
                                  0x1.fffffffffffffp1023, INFINITY, NAN,
                                  /* The float and the double nearest to a multiple of pi / 2. */
                                  0x1.f37c8ap+95, 0x1.6ac5b262ca1ffp+849};

/* The sizes of the first few on the negative axis. */
static const double log_gamma_zeros[] = {2.4570247382208006, 2.7476826467274127, 3.14358088834998,
                                         3.955294284858598, 4.039361839740537};

static size_t sample_count = 12000;

static long double ulp_of(const RealType *type, long double value)
{
    int exponent = value == 0 ? -type->bias : ilogbl(value);
    exponent = exponent < 1 - type->bias ? 1 - type->bias : exponent;
    return ldexpl(1, (exponent > type->bias ? type->bias : exponent) - type->digits + 1);
}

static double round_to(const RealType *type, long double value)
{
    if (!isfinite(value))
        return value;
    value = rintl(value / ulp_of(type, value)) * ulp_of(type, value);
    return fabsl(value) >= ldexpl(1, type->bias + 1) ? copysign(INFINITY, value) : (double)value;
}

static long double between(long double low, long double high)
{
    return low + (high - low) * (drand48() + drand48() * 0x1p-48L);
}

/* Any magnitude, an ordinary one, or one at which some reduction cancels. */
static double random_argument(const RealType *type)
{
    long double sign = lrand48() % 2 == 0 ? 1 : -1;
    long double choices[] = {
        exp2l(between(-type->bias - type->digits, type->bias + 1)),
        exp2l(between(-type->digits, type->digits)),
        between(0, 2),
        between(0, 8),
        between(0, type->bias + type->digits),
        1 + between(-1, 1) * exp2l(between(-type->digits, 0)),
        rintl(exp2l(between(0, type->digits - 2))) * M_PI_2l,
        rintl(between(0, 40)) / 2,
        rintl(between(2, 18)) + between(-1, 1) * exp2l(between(-type->digits, 0)),
        log_gamma_zeros[lrand48() % COUNT_OF(log_gamma_zeros)] +
            between(-1, 1) * exp2l(between(-type->digits, 0)),
    };
    return round_to(type, sign * choices[lrand48() % COUNT_OF(choices)]);
}

static double special_argument(const RealType *type, size_t index)
{
    double value = round_to(type, specials[index / 2 % COUNT_OF(specials)]);
    return index % 2 == 0 ? value : -value;
}

static void choose_arguments(const RealType *type, bool takes_int, size_t index, double pair[2])
{
    size_t special_count = 2 * COUNT_OF(specials);
    bool is_special = index < special_count * special_count;
    pair[0] = is_special ? special_argument(type, index) : random_argument(type);
    pair[1] = is_special ? special_argument(type, index / special_count) : random_argument(type);

    /* A power that is neither 0 nor infinite, however near x is to 1. */
    if (!is_special && index % 4 == 0)
        pair[1] = round_to(type, between(-type->bias, type->bias) / log2(fabs(pair[0])));
    /* A small whole exponent, on a base whose power may be near either end of the range. */
    if (!is_special && index % 8 == 1) {
        pair[1] = (double)(lrand48() % 37 - 18);
        long double reach = (type->bias + type->digits) / fmax(fabs(pair[1]), 1);
        pair[0] = round_to(type, copysignl(exp2l(between(-reach, reach)), pair[0]));
    }
    if (takes_int)
        pair[1] = fmin(fmax(trunc(pair[1]) + (is_special ? 0 : index % 3), INT32_MIN), INT32_MAX);
}

static double error_in_ulps(const RealType *type, double result, long double exact)
{
    if (isnan(exact) || isnan(result))
        return isnan(exact) && isnan(result) ? 0 : INFINITY;
    if (signbit(result) != 0 ? !signbit(exact) : signbit(exact))
        return INFINITY;
    if (exact == 0 || isinf(exact) || (isinf(result) && result == round_to(type, exact)))
        return result == round_to(type, exact) ? 0 : INFINITY;
    long double value = isinf(result) ? copysignl(ldexpl(1, type->bias + 1), result) : result;
    return fabsl(value - exact) / ulp_of(type, exact);
}

static void evaluate(const RealType *type, const Function *function, double (*arguments)[2],
                     double *results)
{
    char options[32];
    char source[400];
    snprintf(options, sizeof options, "-DT=%s", type->name);
    snprintf(source, sizeof source,
             "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
             "kernel void test(global double *in, global double *out) {"
             "    int i = get_global_id(0), n = in[2 * i + 1];"
             "    T x = in[2 * i], y = in[2 * i + 1];"
             "    out[i] = %s;"
             "}",
             function->call);
    launch_source(source, options, sample_count,
                  ARGUMENTS({.data = arguments, .size = sample_count * sizeof *arguments},
                            {.data = results, .size = sample_count * sizeof *results}));
}

static bool is_accurate(const RealType *type, const Function *function)
{
    double (*arguments)[2] = allocate(sample_count, sizeof *arguments);
    double *results = allocate(sample_count, sizeof *results);
    for (size_t index = 0; index < sample_count; index++)
        choose_arguments(type, strstr(function->call, "(x, n)") != NULL, index, arguments[index]);
    const char *literal = strstr(function->call, "(T)");
    for (size_t index = 0; literal != NULL && index < sample_count; index++)
        arguments[index][1] = strtod(literal + strlen("(T)"), NULL);
    for (size_t index = 0; index < sample_count; index++)
        results[index] = -M_PI; /* wrong even where the right result is 0 */
    evaluate(type, function, arguments, results);

    size_t worst = 0;
    double largest = 0;
    for (size_t index = 0; index < sample_count; index++) {
        const double *pair = arguments[index];
        long double exact =
            function->unary != NULL ? function->unary(pair[0]) : function->binary(pair[0], pair[1]);
        double error = error_in_ulps(type, results[index], exact);
        if (!(error <= largest)) {
            largest = isnan(error) ? INFINITY : error;
            worst = index;
        }
    }
    bool passed = largest <= (type->digits == 11 ? function->half_ulps : function->ulps);
    print_message("%-6s %-16s %5.2f ulp at %a, %a: %a%s\n", type->name, function->call, largest,
                  arguments[worst][0], arguments[worst][1], results[worst],
                  passed ? "" : "  TOO LARGE");
    free((void *)arguments);
    free(results);
    return passed;
}

static void test_function(void **state)
{
    bool passed = true;
    for (size_t index = 0; index < COUNT_OF(types); index++)
        passed = is_accurate(&types[index], *state) && passed;
    assert_true(passed);
}

int main(int count, char **arguments)
{
    if (count > 1)
        sample_count = strtoul(arguments[1], NULL, 10);
    if (count > 2)
        cmocka_set_test_filter(arguments[2]);
    struct CMUnitTest tests[COUNT_OF(functions)];
    for (size_t index = 0; index < COUNT_OF(functions); index++)
        tests[index] = (struct CMUnitTest){.name = functions[index].call,
                                           .test_func = test_function,
                                           .initial_state = (void *)&functions[index]};
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
