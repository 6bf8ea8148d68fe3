/* Which facts about its arguments a launch is compiled for. */
#include "driver/program/stand_in.h"

enum { ITEMS = 40, LENGTH = 3 * ITEMS };

static cl_mem counting_buffer(void)
{
    cl_int values[LENGTH];
    for (cl_int index = 0; index < LENGTH; index++)
        values[index] = index;
    return make_buffer(sizeof values, values);
}

static cl_kernel strided_kernel(const char *options)
{
    cl_kernel kernel =
        build_kernel("kernel void k(global int *out, global int *in, int a, long b) {"
                     "  int id = get_global_id(0);"
                     "  out[id] = 1000 * in[id * a] + in[id * b]; }",
                     options);
    cl_mem in = counting_buffer();
    set_argument(kernel, 1, in);
    clReleaseMemObject(in);
    return kernel;
}

static void assert_strides(cl_kernel kernel, cl_int a, cl_long b, const char *requests)
{
    set_argument(kernel, 2, a);
    set_argument(kernel, 3, b);
    assert_int_equal(launch_for_int(kernel, ITEMS, 0), (ITEMS - 1) * (1000 * a + b));
    assert_string_equal(stand_in_requests(), requests);
}

static void unit_strides_are_facts_at_once(void **state)
{
    (void)state;
    cl_kernel kernel = strided_kernel(NULL);
    assert_strides(kernel, 1, 1, " 0=1=1");
    assert_strides(kernel, 1, 2, " 0=1");
    assert_strides(kernel, 1, 3, "");
    assert_strides(kernel, 2, 1, " 0=1");
    assert_strides(kernel, 2, 2, " 0");
    clReleaseKernel(kernel);
}

static void counter_that_passes_one_compiles_nothing(void **state)
{
    (void)state;
    cl_kernel kernel = strided_kernel(NULL);
    for (cl_int step = 0; step < 4; step++)
        assert_strides(kernel, step, 3 - step, step == 0 ? " 0" : "");
    clReleaseKernel(kernel);
}

static void debugger_sees_the_arguments(void **state)
{
    (void)state;
    cl_kernel kernel = strided_kernel("-g");
    assert_strides(kernel, 1, 1, " 0");
    clReleaseKernel(kernel);
}

static void mixes_of_strides_stop_compiling(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel(
        "kernel void k(global int *out, global int *in, int a, int b, int c, int d, int e) {"
        "  int i = get_global_id(0); out[i] = in[i * a] + in[i * b] + in[i * c] + in[i * d] +"
        "  in[i * e]; }",
        NULL);
    cl_mem in = counting_buffer();
    set_argument(kernel, 1, in);
    for (unsigned mix = 0; mix < 32; mix++) {
        for (cl_uint index = 0; index < 5; index++)
            set_argument(kernel, 2 + index, (cl_int){1 + (mix >> index & 1)});
        assert_int_equal(launch_for_int(kernel, ITEMS, 0),
                         (ITEMS - 1) * (5 + __builtin_popcount(mix)));
    }
    unsigned compilations = 0;
    for (const char *letter = stand_in_requests(); *letter != '\0'; letter++)
        compilations += *letter == ' ';
    assert_int_equal(compilations, 10);
    clReleaseMemObject(in);
    clReleaseKernel(kernel);
}

/* Each case has a program of its own, with the same code. */
static void assert_buffers(cl_mem out, cl_mem first, cl_mem second, cl_int sum, const char *request)
{
    stand_in_reset(NULL);
    cl_kernel kernel = build_kernel("kernel void k(global int *out, global int *a, global int *b) {"
                                    "  *out = 5; *out = *a + (b ? *b : 0); }",
                                    NULL);
    set_argument(kernel, 0, out);
    set_argument(kernel, 1, first);
    set_argument(kernel, 2, second);
    enqueue_range(kernel, 1, 0);
    assert_int_equal(read_int(out, 0), sum);
    assert_string_equal(stand_in_requests(), request);
    clReleaseKernel(kernel);
}

static void only_written_buffers_must_be_distinct(void **state)
{
    (void)state;
    cl_int values[128] = {[0] = 7, [64] = 9};
    cl_mem whole = make_buffer(sizeof values, values);
    cl_mem other = make_buffer(sizeof values, values);
    cl_mem halves[2];
    for (size_t half = 0; half < 2; half++)
        halves[half] = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                         &(cl_buffer_region){half * 256, 256}, NULL);
    assert_buffers(other, whole, whole, 14, " 0");
    assert_buffers(other, whole, NULL, 7, " 0");
    assert_buffers(other, halves[1], whole, 16, " 0");
    assert_buffers(other, whole, other, 12, " 0!");
    assert_buffers(halves[1], halves[0], NULL, 7, " 0");
    assert_buffers(halves[1], whole, halves[0], 14, " 0!");
    assert_buffers(whole, halves[1], NULL, 14, " 0!");
    cl_mem all[] = {halves[0], halves[1], whole, other};
    for (size_t index = 0; index < COUNT_OF(all); index++)
        clReleaseMemObject(all[index]);
}

static void many_buffers_can_be_distinct(void **state)
{
    (void)state;
    enum { COUNT = 50 };
    Text source = {0};
    text_add(&source, "kernel void k(global int *out");
    for (int index = 1; index < COUNT; index++)
        text_format(&source, ", global int *p%d", index);
    text_format(&source, ") { *out = 1; *p%d = 2; *out += 10; }", COUNT - 1);
    cl_kernel kernel = build_kernel(text_string(&source), NULL);
    cl_mem buffers[COUNT];
    for (cl_uint index = 0; index < COUNT; index++) {
        buffers[index] = make_buffer(sizeof(cl_int), NULL);
        set_argument(kernel, index, buffers[index]);
    }
    enqueue_range(kernel, 1, 0);
    assert_int_equal(read_int(buffers[0], 0), 11);
    set_argument(kernel, COUNT - 1, buffers[0]);
    enqueue_range(kernel, 1, 0);
    assert_int_equal(read_int(buffers[0], 0), 12);
    assert_string_equal(stand_in_requests(), " 0 0!");
    for (size_t index = 0; index < COUNT; index++)
        clReleaseMemObject(buffers[index]);
    clReleaseKernel(kernel);
    text_free(&source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(unit_strides_are_facts_at_once, stand_in_reset),
        cmocka_unit_test_setup(counter_that_passes_one_compiles_nothing, stand_in_reset),
        cmocka_unit_test_setup(debugger_sees_the_arguments, stand_in_reset),
        cmocka_unit_test_setup(mixes_of_strides_stop_compiling, stand_in_reset),
        cmocka_unit_test_setup(only_written_buffers_must_be_distinct, stand_in_reset),
        cmocka_unit_test_setup(many_buffers_can_be_distinct, stand_in_reset),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
