/* Expressions that the compiler replaces with others, against the same ones on the host. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "support/fixture.h"

enum { WORDS = 512, FUNCTIONS = 256, COMPONENTS = 16 };

static void run(const char *source, const char *options, const void *input, size_t input_bytes,
                void *output, size_t output_bytes, size_t items)
{
    cl_kernel kernel = build_kernel(source, options);
    cl_mem in = make_buffer(input_bytes, input);
    cl_mem out = make_buffer(output_bytes, NULL);
    set_argument(kernel, 0, in);
    set_argument(kernel, 1, out);
    assert_ok(clEnqueueNDRangeKernel(fixture.queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    read_buffer(out, output_bytes, output);
    clReleaseKernel(kernel);
    clReleaseMemObject(in);
    clReleaseMemObject(out);
}

static const char *const products[8] = {"~(T)0", "x",       "y",       "(x & y)",
                                        "z",     "(x & z)", "(y & z)", "(x & y & z)"};

static cl_uint sum_of_products(unsigned chosen, const cl_uint *factors)
{
    cl_uint sum = 0;
    for (unsigned term = 0; term < COUNT_OF(products); term++) {
        cl_uint product = chosen >> term & 1 ? ~0U : 0;
        for (unsigned factor = 0; factor < 3; factor++)
            product &= term >> factor & 1 ? factors[factor] : ~0U;
        sum ^= product;
    }
    return sum;
}

/* Each function of three bits is the exclusive or of one choice among their products. */
static void every_function_of_three_vectors_is_right(void **state)
{
    (void)state;
    static const struct {
        const char *options;
        size_t words;
    } types[] = {{"-DT=uint", 1}, {"-DT=ulong", 2}, {"-DT=uint8", 8}, {"-DT=ulong16", 32}};
    static cl_uint input[3][WORDS];
    static cl_uint output[FUNCTIONS][WORDS];
    for (cl_uint place = 0; place < 3 * WORDS; place++)
        input[place / WORDS][place % WORDS] = (place * place + 1) * 2654435761U;

    Text source = {0};
    text_add(&source, "kernel void k(global const T *in, global T *out) {"
                      "    size_t id = get_global_id(0), count = get_global_size(0);"
                      "    T x = in[id], y = in[id + count], z = in[id + 2 * count];");
    for (unsigned chosen = 0; chosen < FUNCTIONS; chosen++) {
        text_format(&source, "out[id + %u * count] = (T)0", chosen);
        for (unsigned term = 0; term < COUNT_OF(products); term++)
            if (chosen >> term & 1)
                text_format(&source, " ^ %s", products[term]);
        text_add(&source, ";\n");
    }
    text_add(&source, "}");

    for (size_t type = 0; type < COUNT_OF(types); type++) {
        run(text_string(&source), types[type].options, input, sizeof input, output, sizeof output,
            WORDS / types[type].words);
        for (unsigned place = 0; place < FUNCTIONS * WORDS; place++) {
            unsigned word = place % WORDS;
            cl_uint factors[] = {input[0][word], input[1][word], input[2][word]};
            assert_int_equal(output[place / WORDS][word], sum_of_products(place / WORDS, factors));
        }
    }
    text_free(&source);
}

/* Chains of tests, tests in their own branches, a scalar on either side, and unlike components. */
static const char *const searching =
    "#define NOTE(test, bit) if (test) out[id * 4 + 1] += 1 << bit;\n"
    "kernel void k(global const float16 *in, volatile global uint *out) {"
    "    size_t id = get_global_id(0);"
    "    float16 v = in[2 * id] * 2, w = in[2 * id + 1] * 2;"
    "    int16 n = convert_int16_sat(v);"
    "    float key = w.s7;"
    "    out[id * 4] = v.s0 == w.s0 || v.s3 == w.s3 || v.s4 == w.s4 || v.s8 == w.s8 ||"
    "        v.s2 == w.s1 || v.sf == w.sf;"
    "    NOTE(key < v.s1, 1) NOTE(key < v.s2, 2) NOTE(key < v.s6, 6) NOTE(key < v.sa, 10)"
    "    NOTE(v.sb < key, 11) NOTE(!(key >= v.sc), 12) NOTE(key < v.se, 14)"
    "    out[id * 4 + 2] = n.s1 > -7 && n.s2 > -7 && n.s5 > -7 && n.s9 > -7 && n.sd > -7;"
    "    if (id % 2)"
    "        out[id * 4 + 3] = n.s0 == 2 || n.s1 == 2 || n.s2 == 2 || n.s3 == 2;"
    "    else"
    "        out[id * 4 + 3] = n.s4 == 2 && n.s5 != 2;"
    "}";

static void expect_answers(size_t id, const float *v, const float *w, const cl_uint *answers)
{
    assert_int_equal(answers[0], v[0] == w[0] || v[3] == w[3] || v[4] == w[4] || v[8] == w[8] ||
                                     v[2] == w[1] || v[15] == w[15]);
    float key = w[7];
    assert_int_equal(answers[1], (key < v[1]) << 1 | (key < v[2]) << 2 | (key < v[6]) << 6 |
                                     (key < v[10]) << 10 | (v[11] < key) << 11 |
                                     !(key >= v[12]) << 12 | (key < v[14]) << 14);
    int n[COMPONENTS];
    for (int component = 0; component < COMPONENTS; component++)
        n[component] = isnan(v[component]) ? 0 : 2 * (int)v[component];
    assert_int_equal(answers[2], n[1] > -7 && n[2] > -7 && n[5] > -7 && n[9] > -7 && n[13] > -7);
    assert_int_equal(answers[3], id % 2 ? n[0] == 2 || n[1] == 2 || n[2] == 2 || n[3] == 2
                                        : n[4] == 2 && n[5] != 2);
}

static void tests_of_components_keep_their_own_answers(void **state)
{
    (void)state;
    static float input[WORDS][2][COMPONENTS];
    static cl_uint output[WORDS][4];
    cl_uint seed = 1;
    for (size_t place = 0; place < (size_t)WORDS * 2 * COMPONENTS; place++) {
        seed = seed * 1664525 + 1013904223;
        int number = (int)(seed >> 16) % 10 - 4;
        input[place / COMPONENTS / 2][place / COMPONENTS % 2][place % COMPONENTS] =
            number == 5 ? NAN : (float)number;
    }
    run(searching, "", input, sizeof input, output, sizeof output, WORDS);
    for (size_t id = 0; id < WORDS; id++)
        expect_answers(id, input[id][0], input[id][1], output[id]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_function_of_three_vectors_is_right),
        cmocka_unit_test(tests_of_components_keep_their_own_answers),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
