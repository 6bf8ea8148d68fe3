/* The kernels of passes/fused.cl, against the same work on the host. */
#include <stdlib.h>
#include <string.h>

#include "support/fixture.h"

enum { WORDS = 8192, SIDE = 16, ITEMS = SIDE * SIDE };

typedef union Data {
    cl_uint words[WORDS];
    cl_uint quads[WORDS / 4][4];
    float reals[WORDS];
    cl_uchar bytes[4 * WORDS];
} Data;

static Data input;
static Data wanted;

static int fill_input(void **state)
{
    (void)state;
    for (cl_uint place = 0; place < WORDS; place++)
        input.words[place] = (place * place + 1) * 2654435761U >> place % 3;
    memset(&wanted, 0, sizeof wanted);
    return 0;
}

/* With a `group_side` the range is a square, and otherwise a line that is longer than `count`. */
static void expect(const char *name, cl_int count, size_t group_side)
{
    cl_program program = build_program("#include \"fused.cl\"", "-I \"" KERNELS "\"");
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    cl_mem in = make_buffer(sizeof input, &input);
    cl_mem out = make_buffer(sizeof wanted, NULL);
    set_argument(kernel, 0, in);
    set_argument(kernel, 1, out);
    set_argument(kernel, 2, count);
    size_t global[] = {group_side != 0 ? SIDE : (size_t)count + 70, group_side != 0 ? SIDE : 1};
    size_t local[] = {group_side, group_side};
    assert_ok(clEnqueueNDRangeKernel(fixture.queue, kernel, 2, NULL, global,
                                     group_side != 0 ? local : NULL, 0, NULL, NULL));
    static Data found;
    read_buffer(out, sizeof found, &found);
    assert_memory_equal(&found, &wanted, sizeof wanted);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseMemObject(in);
    clReleaseMemObject(out);
}

static int by_size(const void *left, const void *right)
{
    return *(const cl_uchar *)left - *(const cl_uchar *)right;
}

static void a_network_on_bytes_finds_medians(void **state)
{
    (void)state;
    enum { COUNT = 203 };
    for (int place = 0; place < 4 * COUNT; place++) {
        cl_uchar near[7];
        for (int tap = 0; tap < 7; tap++) {
            int pixel = place / 4 + tap - 3;
            pixel = pixel < 0 ? 0 : pixel;
            near[tap] = input.bytes[4 * (pixel < COUNT ? pixel : COUNT - 1) + place % 4];
        }
        qsort(near, COUNT_OF(near), 1, by_size);
        wanted.bytes[place ^ 3] = near[3];
    }
    expect("network", COUNT, 0);
}

static void sums_in_registers_make_a_product(void **state)
{
    (void)state;
    enum { COUNT = 23, COLUMNS = 8 * COUNT };
    for (size_t place = 0; place < WORDS; place++)
        input.reals[place] = (float)(input.words[place] % 31);
    for (int place = 0; place < 8 * COLUMNS; place++)
        for (int step = 0; step < COUNT; step++)
            wanted.reals[place] += input.reals[step * COLUMNS + place % COLUMNS] *
                                   input.reals[step * 8 + place / COLUMNS];
    expect("product", COUNT, 0);
}

static cl_uint mix(cl_uint value)
{
    return (value ^ value >> 3) * 5 + (value << 7) - (value >> 9);
}

static void whole_vectors_follow_their_own_lanes(void **state)
{
    (void)state;
    enum { COUNT = 101 };
    for (cl_uint id = 0; id < ITEMS; id++) {
        cl_uint value[4];
        memcpy(value, input.quads[id], sizeof value);
        for (cl_uint turn = 0; turn < id % 5; turn++) {
            cl_uint mixed[4];
            const cl_uint divisors[] = {3, 5, turn + 1, 1};
            for (int part = 0; part < 4; part++)
                mixed[part] = mix(value[part] + input.quads[(id * 7 + turn) % COUNT][part]);
            for (int part = 0; part < 4; part++)
                value[part] =
                    id & 2 ? mixed[(part + 1) % 4] / divisors[part] + input.quads[id + 1][part]
                           : mixed[part];
        }
        value[2] = id;
        if (id % 3 != 0)
            memcpy(wanted.quads[id ^ 5], value, sizeof value);
    }
    expect("parting", COUNT, 8);
}

static void joined_rows_keep_their_own_values(void **state)
{
    (void)state;
    enum { COUNT = 4 };
    for (cl_uint side = 4; side <= 8; side *= 2) {
        for (cl_uint id = 0; id < ITEMS; id++) {
            cl_uint y = id / SIDE % side;
            cl_uint value = input.words[id ^ SIDE];
            for (cl_uint turn = 0; turn < COUNT + value % 3; turn++) {
                value = mix(value);
                value = y & 1 ? value / (y + 3) : value + input.words[id + (turn % 4 - y) * SIDE];
                value = (value ^ value >> 5) * 3 + (value << 11) - (value >> 2);
            }
            wanted.words[id] = value;
        }
        expect("rows", COUNT, side);
    }
}

static void joined_bytes_saturate(void **state)
{
    (void)state;
    enum { COUNT = 1000 };
    for (int id = 0; id < COUNT; id++) {
        int shade = input.bytes[id];
        int most = 0;
        for (int turn = 0; turn < COUNT % 7; turn++) {
            shade = (shade > 246 ? 255 : shade + 9) ^ 0x5a;
            most = shade > most ? shade : most;
            shade = ((shade < 3 ? 0 : shade - 3) + most) % 256;
        }
        wanted.bytes[id] = (cl_uchar)shade;
    }
    expect("shades", COUNT, 0);
}

static void interleaved_chains_end_where_each_would(void **state)
{
    (void)state;
    enum { COUNT = 3001 };
    for (cl_uint id = 0; id < COUNT; id++) {
        cl_uint place = id;
        while (place < 5000)
            place = 2 * place + 1 + input.words[input.words[place] % 4096] % 2;
        wanted.words[id] = place;
    }
    expect("chase", COUNT, 0);
}

static void a_turned_region_serves_each_work_item(void **state)
{
    (void)state;
    for (int id = 0; id < ITEMS; id++)
        if (id % 8 < 7)
            wanted.words[id] = input.words[id] - input.words[id + 2];
    expect("turning", SIDE, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_network_on_bytes_finds_medians, fill_input),
        cmocka_unit_test_setup(sums_in_registers_make_a_product, fill_input),
        cmocka_unit_test_setup(whole_vectors_follow_their_own_lanes, fill_input),
        cmocka_unit_test_setup(joined_rows_keep_their_own_values, fill_input),
        cmocka_unit_test_setup(joined_bytes_saturate, fill_input),
        cmocka_unit_test_setup(interleaved_chains_end_where_each_would, fill_input),
        cmocka_unit_test_setup(a_turned_region_serves_each_work_item, fill_input),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
