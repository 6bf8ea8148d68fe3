/* Loops that run in batches, and ranges that run in other blocks, give what plain C gives: at every
 * length, alignment and direction, and on buffers that overlap. The kernels are C too. */
#include <stdio.h>
#include <string.h>

#include "support/fixture.h"

typedef cl_uint uint;

/* x, y and z are the ids, and nx and ny the sides of the range. */
typedef void Item(uint *out, uint *in, int n, int a, int x, int y, int z, int nx, int ny);

typedef struct Case {
    Item *item;
    const char *body;
} Case;

#define CASE(name, ...)                                                                            \
    static void name##_item(uint *out, uint *in, int n, int a, int x, int y, int z, int nx,        \
                            int ny)                                                                \
    {                                                                                              \
        (void)out, (void)in, (void)n, (void)a, (void)x, (void)y, (void)z, (void)nx, (void)ny;      \
        __VA_ARGS__                                                                                \
    }                                                                                              \
    static const Case name = {name##_item, #__VA_ARGS__};

/* Of the casts in kernels, which there need an address space. */
#define BYTES(pointer) ((unsigned char *)(pointer))

static const char opening[] =
    "#define BYTES(pointer) ((global uchar *)(pointer))\n"
    "kernel void k(global uint *out, global uint *in, int given_n, int a) {\n"
    "    int n = N, x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);\n"
    "    int nx = get_global_size(0), ny = get_global_size(1);\n";

/* clang-format off */
/* NOLINTBEGIN(readability-non-const-parameter,bugprone-implicit-widening-of-multiplication-result) */
CASE(forward, for (int i = 1; i < n; i++) out[x * n + i] = out[x * n + i - 1] * 3 + in[x * n + i];)
CASE(backward, for (int i = n - 2; i >= 0; i--)
         out[x * n + i] = out[x * n + i] * 5 - in[x * n + i + 1] * out[x * n + i + 1];)
CASE(shifted, for (int i = a; i <= n - 1; i++) out[x * n + i - a] = in[x * n + i] + (uint)i;)
CASE(carried, uint last = 1, sum = 0; int i = 0;
     for (; i != n; i++) { uint old = last; last = in[x * n + i]; sum = sum * 7 + old; }
     out[x * n] = sum + last + (uint)i;)
CASE(by_bytes, for (size_t i = (size_t)a; i < (size_t)n; i++)
         BYTES(out + x * n)[i] = (unsigned char)(BYTES(in + x * n)[i - (size_t)a] + i);)
CASE(through_index, for (int i = 0; i < n; i++)
         out[x * n + i] = in[x * n + (int)(in[x * n + i] % (uint)n)];)
CASE(own_index, for (int i = 0; i < n; i++) out[x * n + i] = out[x * n + i / 2] + in[x * n + i];)
CASE(strided, for (int i = x; i < n * nx - a; i += nx) out[i] = out[i] * 3 + in[i];)
CASE(falling, for (int i = (n - 1) * nx + x; i > a; i -= nx) out[i] = in[i] ^ (uint)i;)
CASE(one_place, for (int i = 0; i < n; i++) out[x + i * (a / 8)] += in[x + i * nx];)
CASE(wrapping, uint i = (uint)(x * n) - 8U; out[i + 8] = in[i + 9] * 3 + in[i + 8] + in[i + 11];)
CASE(few_rounds, for (int i = x % 8; i < 53; i += 8) out[x * 7 + i / 8] = in[x * 7 + i / 8] + 1;)

CASE(transposed, out[(x * ny + y) * n + z] += in[(z * ny + y) * nx + x];)
CASE(turned, out[(z * nx + x) * ny + y] += in[(z * ny + y) * nx + x];)
CASE(by_columns, out[(z * nx + x) * ny + y] += in[(z * nx + x) * ny + y] + (uint)x;)
CASE(window, uint sum = 0; for (int i = 0; i < 9; i++) sum = sum * 3 + in[(z * ny + y) * nx + x + i];
     out[(z * ny + y) * nx + x] += sum;)
CASE(each_once, out[(z * ny + y) * nx + x] += (uint)(x + 3 * y + 5 * z);)
/* NOLINTEND(readability-non-const-parameter,bugprone-implicit-widening-of-multiplication-result) */
/* clang-format on */

typedef struct Run {
    size_t global[3];
    size_t local[3];
    size_t words;
    int n;
    int a;
    bool is_in_place;
} Run;

/* `length` is an expression for n. */
static cl_kernel build_case(const Case *which, const char *length)
{
    char source[1024];
    char options[32];
    snprintf(source, sizeof source, "%s%s }", opening, which->body);
    snprintf(options, sizeof options, "-DN=%s", length);
    return build_kernel(source, options);
}

static void check(const Case *which, cl_kernel kernel, Run run)
{
    size_t bytes = run.words * sizeof(uint);
    uint *in = allocate(run.words, sizeof *in);
    uint *wanted = allocate(run.words, sizeof *wanted);
    for (uint index = 0; index < run.words; index++) {
        in[index] = index * 2654435761U;
        wanted[index] = index * 40503U + 1;
    }
    cl_mem buffers[] = {make_buffer(bytes, wanted), make_buffer(bytes, in)};
    set_argument(kernel, 0, buffers[0]);
    set_argument(kernel, 1, buffers[!run.is_in_place]);
    set_argument(kernel, 2, run.n);
    set_argument(kernel, 3, run.a);
    assert_ok(clEnqueueNDRangeKernel(fixture.queue, kernel, 3, NULL, run.global, run.local, 0, NULL,
                                     NULL));
    const int sides[] = {(int)run.global[0], (int)run.global[1], (int)run.global[2]};
    for (int z = 0; z < sides[2]; z++)
        for (int y = 0; y < sides[1]; y++)
            for (int x = 0; x < sides[0]; x++)
                which->item(wanted, run.is_in_place ? wanted : in, run.n, run.a, x, y, z, sides[0],
                            sides[1]);
    read_buffer(buffers[0], bytes, in);
    bool agrees = memcmp(in, wanted, bytes) == 0;
    free(in);
    free(wanted);
    clReleaseMemObject(buffers[0]);
    clReleaseMemObject(buffers[1]);
    if (!agrees)
        fail_msg("%s\nis wrong for %d x %d x %d work-items, n = %d and a = %d%s", which->body,
                 sides[0], sides[1], sides[2], run.n, run.a, run.is_in_place ? ", in place" : "");
}

static const Case *const loops[] = {&forward,  &backward,      &shifted,   &carried,
                                    &by_bytes, &through_index, &own_index, &strided,
                                    &falling,  &one_place,     &wrapping};

static Run row_run(size_t items, int n, int a, bool is_in_place)
{
    return (Run){{items, 1, 1}, {32, 1, 1}, items * (size_t)n + 64, n, a, is_in_place};
}

/* So few work-items get the longest batches. */
static void every_length_and_alignment(void **state)
{
    (void)state;
    for (size_t row = 0; row < COUNT_OF(loops); row++) {
        cl_kernel kernel = build_case(loops[row], "given_n");
        for (int n = 1; n <= 72; n++)
            check(loops[row], kernel, row_run(64, n, n % 5, false));
        for (int a = 0; a < 3; a++)
            check(loops[row], kernel, row_run(64, 101, a, true));
        clReleaseKernel(kernel);
    }
}

static void many_work_items_and_known_lengths(void **state)
{
    (void)state;
    enum { MANY = 80000 };
    for (size_t row = 0; row < COUNT_OF(loops); row++) {
        cl_kernel kernel = build_case(loops[row], "given_n");
        for (int n = 3; n <= 21; n += 6)
            check(loops[row], kernel, row_run(MANY, n, 1, false));
        clReleaseKernel(kernel);
        kernel = build_case(loops[row], "68");
        check(loops[row], kernel, row_run(64, 68, 3, false));
        clReleaseKernel(kernel);
    }
    cl_kernel kernel = build_case(&few_rounds, "7");
    check(&few_rounds, kernel, row_run(64, 7, 0, false));
    clReleaseKernel(kernel);
}

static void other_blocks_cover_the_range(void **state)
{
    (void)state;
    static const Case *const cases[] = {&transposed, &turned, &by_columns, &window, &each_once};
    static const size_t ranges[][2][3] = {
        {{1168, 1012, 1}, {16, 4, 1}}, {{48, 124, 203}, {16, 4, 1}}, {{256, 256, 2}, {8, 8, 1}},
        {{1200064, 1, 1}, {64, 1, 1}}, {{3, 400002, 1}, {1, 2, 1}},  {{40, 40, 750}, {8, 4, 2}},
        {{3024, 3004, 1}, {16, 4, 1}},
    };
    for (size_t row = 0; row < COUNT_OF(cases); row++) {
        cl_kernel kernel = build_case(cases[row], "given_n");
        for (size_t range = 0; range < COUNT_OF(ranges); range++) {
            const size_t *global = ranges[range][0];
            Run run = {.words = global[0] * global[1] * global[2] + 16, .n = (int)global[2]};
            memcpy(run.global, global, sizeof run.global);
            memcpy(run.local, ranges[range][1], sizeof run.local);
            check(cases[row], kernel, run);
        }
        clReleaseKernel(kernel);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_length_and_alignment),
        cmocka_unit_test(many_work_items_and_known_lengths),
        cmocka_unit_test(other_blocks_cover_the_range),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
