/* What the quick variant of a kernel leaves out, and what it keeps. */
#include <string.h>

#include "compiler/client.h"

static const char *code_of(const char *text, uint32_t flags)
{
    Request source = source_request(MODULE_EXECUTABLE, text);
    Request code = request_for(REQUEST_CODE, MODULE_EXECUTABLE, get(&source)->output);
    code.kernel = "k";
    code.form = CODE_IR;
    code.target.cpu.level = CPU_LEVEL_AVX512;
    code.variant.flags = VARIANT_SMALL_RANGE | VARIANT_SMALL_BUFFERS | flags;
    return get(&code)->output.data;
}

static void a_small_kernel_keeps_its_packets_and_its_loops(void **state)
{
    (void)state;
    const char *text = "kernel void k(global float *a) {"
                       "    float x = a[get_global_id(0)];"
                       "    for (int i = 0; i < 3; i++) x = x * x;"
                       "    a[get_global_id(0)] = x; }";
    const char *product = "fmul <16 x float>";
    assert_non_null(strstr(strstr(code_of(text, 0), product) + 1, product));
    const char *first = strstr(code_of(text, VARIANT_QUICK), product);
    assert_non_null(first);
    assert_null(strstr(first + 1, product));
}

static void a_large_kernel_runs_one_work_item_at_a_time(void **state)
{
    (void)state;
    const char *quick =
        code_of("#define TEN(step) step step step step step step step step step step\n"
                "kernel void k(global float *a) {"
                "    float x = a[get_global_id(0)];"
                "    TEN(TEN(TEN(x = x * x; x = x * 3;)))"
                "    a[get_global_id(0)] = x; }",
                VARIANT_QUICK);
    assert_non_null(strstr(quick, "fmul float"));
    assert_null(strstr(quick, "<16 x float>"));
}

/* The product and the sum meet only once the callee is inlined. */
static void it_rounds_where_the_full_variant_does(void **state)
{
    (void)state;
    const char *text = "#pragma clang fp contract(fast)\n"
                       "float square(float x) { return x * x; }\n"
                       "kernel void k(global float *a) {"
                       "    a[get_global_id(0)] = square(a[get_global_id(0)]) + 1; }";
    assert_non_null(strstr(code_of(text, 0), "@llvm.fma.v16f32"));
    assert_non_null(strstr(code_of(text, VARIANT_QUICK), "@llvm.fma.v16f32"));
}

static void lockstep_stays_in_packets(void **state)
{
    (void)state;
    const char *sub_groups =
        "kernel void k(global float *a) {"
        "    a[get_global_id(0)] *= sub_group_broadcast(a[get_global_id(0)], 1);"
        "}";
    assert_non_null(strstr(code_of(sub_groups, VARIANT_QUICK), "fmul <16 x float>"));
    const char *tiny = "kernel void k(global float *a) {"
                       "    local float shared[16];"
                       "    shared[get_local_id(0)] = a[get_global_id(0)] * 3;"
                       "    a[get_global_id(0)] = shared[get_local_id(0) ^ 1]; }";
    assert_non_null(
        strstr(code_of(tiny, VARIANT_QUICK | VARIANT_TINY_GROUPS), "fmul <16 x float>"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_kernel_keeps_its_packets_and_its_loops),
        cmocka_unit_test(a_large_kernel_runs_one_work_item_at_a_time),
        cmocka_unit_test(it_rounds_where_the_full_variant_does),
        cmocka_unit_test(lockstep_stays_in_packets),
    };
    return cmocka_run_group_tests(tests, start_compiler, stop_compiler);
}
