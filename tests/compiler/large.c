/* Kernels that are large enough to take the compiler's cheaper roads, against the host. */
#include <math.h>

#include "base/text.h"
#include "support/fixture.h"

enum { ITEMS = 203 }; /* so that the last packet has idle lanes */

#define START "kernel void k(global uint *a) { uint i = get_global_id(0), x = a[i];\n"

static cl_uint data[ITEMS];

static void run(Text *source, cl_uint step, cl_uint modulus)
{
    for (cl_uint item = 0; item < ITEMS; item++)
        data[item] = item * step % modulus;
    cl_kernel kernel = build_kernel(text_string(source), "");
    cl_mem buffer = make_buffer(sizeof data, data);
    set_argument(kernel, 0, buffer);
    size_t items = ITEMS;
    assert_ok(clEnqueueNDRangeKernel(fixture.queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    read_buffer(buffer, sizeof data, data);
    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    text_free(source);
}

static void a_row_of_tests(void **state)
{
    (void)state;
    Text source = {0};
    text_add(&source, START);
    for (unsigned test = 0; test < 60; test++)
        text_format(&source, "if (x == %u) a[i] += %u + i;\n", test % 40, test);
    text_add(&source, "}");
    run(&source, 1, 50);
    for (cl_uint item = 0; item < ITEMS; item++) {
        cl_uint x = item % 50;
        assert_int_equal(data[item], x + (x < 40 ? x + item : 0) + (x < 20 ? x + 40 + item : 0));
    }
}

static void write_tree(Text *source, unsigned first, unsigned count)
{
    if (count == 1) {
        text_format(source, "a[i] = i * %u + %u;\n", first + 2, first * first);
        return;
    }
    text_format(source, "if (x < %u) {", first + count / 2);
    write_tree(source, first, count / 2);
    text_add(source, "} else {");
    write_tree(source, first + count / 2, count - count / 2);
    text_add(source, "}");
}

static void a_decision_tree(void **state)
{
    (void)state;
    enum { LEAVES = 300 };
    Text source = {0};
    text_add(&source, START);
    write_tree(&source, 0, LEAVES);
    text_add(&source, "}");
    run(&source, 37, LEAVES);
    for (cl_uint item = 0; item < ITEMS; item++) {
        cl_uint leaf = item * 37 % LEAVES;
        assert_int_equal(data[item], item * (leaf + 2) + leaf * leaf);
    }
}

static void a_state_machine(void **state)
{
    (void)state;
    enum { STATES = 70 };
    Text source = {0};
    text_add(&source, START "uint at = x % 16, sum = 0;"
                            "for (;;) { uint c = x & 3; x >>= 2; switch (at) {\n");
    for (unsigned at = 0; at < STATES; at++)
        text_format(&source,
                    "case %u: if (c == 1) { at = %u; sum += %u; continue; }"
                    "if (!x) { a[i] = sum + %u; return; } at = %u; break;\n",
                    at, (7 * at + 1) % STATES, at, at, (at + 5) % STATES);
    text_add(&source, "default: return; } sum *= 3; } }");
    run(&source, 2654435761U, UINT32_MAX);
    for (cl_uint item = 0; item < ITEMS; item++) {
        cl_uint x = item * 2654435761U % UINT32_MAX;
        cl_uint at = x % 16;
        cl_uint sum = 0;
        for (; x > 3 || x == 1; x >>= 2) {
            sum = x % 4 == 1 ? sum + at : sum * 3;
            at = (x % 4 == 1 ? 7 * at + 1 : at + 5) % STATES;
        }
        assert_int_equal(data[item], sum + at);
    }
}

enum { STEPS = 40, SITES = 30 };

static cl_uint stir(cl_uint x, cl_uint y, cl_uint count)
{
    static const cl_uint table[] = {3, 5, 7, 11};
    for (; count != 0; count--)
        x += table[count] + 100 / count;
    for (unsigned step = 0; step < STEPS; step++) {
        x = (x ^ y >> (step % 13 + 1)) * (2 * step + 3);
        y += x;
    }
    return x ^ y;
}

/* A lane that is not to call would leave the table, and loop for long. One call is uniform. */
static void a_function_that_stays_a_call(void **state)
{
    (void)state;
    Text source = {0};
    text_add(&source, "constant uint table[] = {3, 5, 7, 11};"
                      "__attribute__((noinline)) uint2 stir(uint2 v, ulong count) {"
                      "for (; count != 0; count--) v.x += table[count] + 100 / count;");
    for (unsigned step = 0; step < STEPS; step++)
        text_format(&source, "v.x = (v.x ^ v.y >> %u) * %u; v.y += v.x;\n", step % 13 + 1,
                    2 * step + 3);
    text_add(&source, "return v; }\n" START "uint2 v = stir((uint2)(1, get_work_dim()), 2);"
                      "x += v.x ^ v.y;");
    for (unsigned site = 0; site < SITES; site++)
        text_format(&source,
                    "{ ulong count = (ulong)(x & 4) << 40 | (x & 3); if (count < 4) {"
                    "v = stir((uint2)(x, i + %u), count); x = v.x ^ v.y; } else x += 3; }\n",
                    site);
    text_add(&source, "a[i] = x; }");
    run(&source, 1, ITEMS);
    for (cl_uint item = 0; item < ITEMS; item++) {
        cl_uint x = item + stir(1, 1, 2);
        for (unsigned site = 0; site < SITES; site++)
            x = x & 4 ? x + 3 : stir(x, item + site, x & 3);
        assert_int_equal(data[item], x);
    }
}

/* Large angles take the function's rare path. */
static void many_calls_of_a_built_in(void **state)
{
    (void)state;
    enum { CALLS = 100 };
    Text source = {0};
    text_add(&source, START "float sum = 0;");
    for (unsigned call = 0; call < CALLS; call++)
        text_format(&source, "sum += sin((float)(x * %u));\n", call * call + 1);
    text_add(&source, "a[i] = (int)(sum * 1024); }");
    run(&source, 7, 1000);
    for (cl_uint item = 0; item < ITEMS; item++) {
        double sum = 0;
        for (unsigned call = 0; call < CALLS; call++)
            sum += sin(item * 7 % 1000 * (call * call + 1));
        assert_true(fabs((cl_int)data[item] - sum * 1024) < 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_of_tests),           cmocka_unit_test(a_decision_tree),
        cmocka_unit_test(a_state_machine),          cmocka_unit_test(a_function_that_stays_a_call),
        cmocka_unit_test(many_calls_of_a_built_in),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
