/* What the build finds that kernels do with their arguments. */
#include "abi/kernel.h"
#include "compile_client/compile.h"
#include "compile_client/target.h"
#include "support/unit.h"

/* A letter for each argument of the last kernel: only Read, a Stride, steers (i), or neither (-).
 */
static void assert_uses(const char *source, const char *expected)
{
    Bytes input = {source, strlen(source)};
    Request request = {.kind = REQUEST_SOURCE,
                       .target = host_target(),
                       .product = MODULE_EXECUTABLE,
                       .inputs = {&input, 1, 1},
                       .source_name = "uses.cl",
                       .language_version = 200};
    Outcome outcome;
    ProgramInfo info;
    if (!compile(&request, BYPASS_CACHE, &outcome))
        fail_msg("%s", outcome.reply.log.data);
    assert_true(
        program_info_decode(outcome.reply.metadata, request.target.cpu.pointer_bits, &info));
    Text letters = {0};
    FOR_EACH (argument, &info.kernels.items[info.kernels.count - 1].arguments) {
        static const char names[] = {[0] = '-',
                                     [ARGUMENT_IS_ONLY_READ] = 'R',
                                     [ARGUMENT_STEERS] = 'i',
                                     [ARGUMENT_STEERS | ARGUMENT_IS_STRIDE] = 'S'};
        assert_in_range(argument->uses, 0, sizeof names - 1);
        text_add_char(&letters, names[argument->uses]);
    }
    assert_string_equal(text_string(&letters), expected);
    text_free(&letters);
    program_info_free(&info);
    outcome_free(&outcome);
}

#define ID "int id = get_global_id(0);"

static void strides_multiply_an_id(void **state)
{
    (void)state;
    assert_uses("kernel void k(int n, float a, global float *x, int s, global float *y, ulong t) {"
                "  for (int i = get_global_id(0); i < n; i += get_global_size(0))"
                "    y[t * i] = a * x[i * s]; }",
                "i-RS-S");
    assert_uses("int at(int i, int s) { return mad24(i, s, 2); }"
                "kernel void k(global float *x, short s, int t) {" ID
                "  vstore2(0, id * t, x); x[at(id, s)] = 1; }",
                "-SS");
}

static void counters_and_data_are_no_strides(void **state)
{
    (void)state;
    assert_uses("kernel void k(global int *x, int row, int n, int seed) {" ID
                "  x[row * n + id] = id * seed; }",
                "-ii-");
    assert_uses("kernel void k(global int *x, int p, int q, int d) {" ID
                "  x[id / p * p] = x[(id & (q - 1)) + id * q] % d; }",
                "-iii");
}

static void reads_are_followed(void **state)
{
    (void)state;
    assert_uses("const int *next(const int *p) { return p + 1; }"
                "typedef struct { int v[9]; } S;"
                "kernel void k(global int *a, global int *b, global S *c, global int *d,"
                "              constant int *e, global S *out, local int *l) {" ID
                "  global int *p = id ? a : b; out[1] = c[id];"
                "  event_t copy = async_work_group_copy(l, d, 4, 0); wait_group_events(1, &copy);"
                "  out->v[0] = *next(p) + vload2(0, b).x + (a == 0) + *e; }",
                "RRRRR--");
}

static void any_way_to_a_write_counts(void **state)
{
    (void)state;
    static const char *const bodies[] = {
        "((global int *)a)[1] = 0;",
        "global int *p = b; for (int i = 0; i < *b; i++) { *p = 0; p = (global int *)a; }",
        "*same((global int *)a) = 0;",
        "put((global int *)a);",
        "other((global int *)a);",
        "atomic_inc((global int *)a);",
        "__sync_fetch_and_add((global int *)a, 1);",
        "vstore2(0, 0, (global int *)a);",
        "frexp(1.0f, (global int *)a);",
        "*(global S *)a = *(global S *)b;",
        "global int *both[] = {b, (global int *)a}; *both[*b] = 0;",
        "S s = {(global int *)a}; *s.p = 0;",
        "const global int *p = a; **(global int **)&p = 0;",
        "const global int *p = a; *(global int *)*(uintptr_t *)&p = 0;",
        "b[a - b] = 0;",
        "((global S *)b)->p = (global int *)a;",
        "^{ *(global int *)a = 0; }();",
        "async_work_group_copy((global int *)a, l, 1, 0);",
    };
    for (size_t row = 0; row < COUNT_OF(bodies); row++) {
        Text source = {0};
        text_format(&source,
                    "typedef struct { global int *p; int pad[8]; } S;"
                    "int *same(int *p) { return p; } void put(int *p) { *p = 1; }"
                    "kernel void other(global int *p) { *p = 1; }"
                    "kernel void k(const global int *a, global int *b, local int *l) {"
                    "  *b = 1; %s }",
                    bodies[row]);
        assert_uses(text_string(&source), "---");
        text_free(&source);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strides_multiply_an_id),
        cmocka_unit_test(counters_and_data_are_no_strides),
        cmocka_unit_test(reads_are_followed),
        cmocka_unit_test(any_way_to_a_write_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
