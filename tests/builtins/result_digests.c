/* Prints a digest of each function's results, for same_bits.py. It is computed on scalars, on
 * vectors and beside other functions, and all three must agree. */
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "builtins/launch.h"

enum { COUNT = 4096, FORMS = 3 };

static const char *const calls[] = {
    "sin(x)", "cos(x)",   "tan(x)",   "exp(x)",    "exp2(x)", "exp10(x)", "cosh(x)",
    "log(x)", "log10(x)", "pow(y,x)", "powr(x,y)", "cbrt(x)", "atan(x)",  "fmod(x,y)",
};

static const char source[] = "#define JOIN(a, b) a##b\n"
                             "#define EIGHT(type) JOIN(type, 8)\n"
                             "#define BITS(value) (isnan(value) ? 0 : as_ulong((double)(value)))\n"
                             "kernel void scalars(global double *in, global ulong *out) {"
                             "    int i = get_global_id(0);"
                             "    T x = in[i], y = in[i + COUNT], result = CALL;"
                             "    out[i] = BITS(result);"
                             "}"
                             "kernel void vectors(global double8 *in, global ulong8 *out) {"
                             "    int i = get_global_id(0);"
                             "    EIGHT(T) x = CONVERT(in[i]), y = CONVERT(in[i + COUNT / 8]);"
                             "    double8 result = convert_double8(CALL);"
                             "    out[i] = isnan(result) ? 0 : as_ulong8(result);"
                             "}"
                             "kernel void together(global double *in, global ulong *out) {"
                             "    int i = get_global_id(0);"
                             "    T x = in[i], y = in[i + COUNT];"
                             "    in[i] = cos(x) + sin(x) + log(x);"
                             "    T result = CALL;"
                             "    out[i] = BITS(result);"
                             "}";

/* Ordinary numbers, and those whose exponentials are subnormal or whose angles are large. */
static void fill(double *arguments)
{
    static const double reaches[] = {2, 50, 110, 155, 750, 1080, 0x1p21, 0x1p41, 0x1p-135};
    srand48(1);
    for (size_t index = 0; index < COUNT; index++) {
        arguments[index] = (2 * drand48() - 1) * reaches[index % COUNT_OF(reaches)];
        arguments[index + COUNT] = 2.5 * drand48();
    }
}

static void print_digest(const char *type, const char *call)
{
    static const char *const kernels[FORMS] = {"scalars", "vectors", "together"};
    static double arguments[2 * COUNT];
    static uint64_t results[FORMS][COUNT];
    char options[128];
    snprintf(options, sizeof options, "-DT=%s -DCONVERT=convert_%s8 -DCALL=%s -DCOUNT=%d", type,
             type, call, COUNT);
    cl_program program = build_program(source, options);
    for (size_t form = 0; form < FORMS; form++) {
        fill(arguments);
        for (size_t index = 0; index < COUNT; index++)
            results[form][index] = form + 1; /* so forms that do nothing differ */
        launch(program, kernels[form], (const size_t[6]){form == 1 ? COUNT / 8 : COUNT, 1, 1},
               ARGUMENTS(BUFFER(arguments), BUFFER(results[form])));
        assert_memory_equal(results[0], results[form], sizeof results[0]);
    }
    clReleaseProgram(program);
    uint64_t digest = 0;
    for (size_t index = 0; index < COUNT; index++)
        digest = (digest ^ digest >> 29 ^ results[0][index]) * 0x9E3779B97F4A7C15U;
    print_message("digest %s %s %016llx\n", type, call, (unsigned long long)digest);
}

static void forms_agree(void **state)
{
    (void)state;
    for (size_t index = 0; index < COUNT_OF(calls); index++) {
        print_digest("float", calls[index]);
        print_digest("double", calls[index]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(forms_agree)};
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
