/* Atomic operations that the compiler leaves out, combines or puts off, against sums on the host.
 */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "support/fixture.h"

enum { ITEMS = 60003, GROUP = 64, WORDS = 4 * ITEMS };

static cl_uint data[ITEMS];
static cl_uint first[WORDS];
static cl_uint second[WORDS];
static cl_uint expected[WORDS];

static int start(void **state)
{
    cl_uint seed = 3;
    for (size_t id = 0; id < ITEMS; id++) {
        seed = seed * 1664525 + 1013904223;
        data[id] = seed >> 8;
    }
    return fixture_open(state);
}

static int clear(void **state)
{
    (void)state;
    memset(first, 0, sizeof first);
    memset(second, 0, sizeof second);
    memset(expected, 0, sizeof expected);
    return 0;
}

static const char *const helpers =
    "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
    "#define ADD_REAL(space) __attribute__((overloadable))"
    "float add_real(volatile space uint *p, float amount) {"
    "    union { uint bits; float real; } old, next;"
    "    do { old.bits = *p; next.real = old.real + amount; }"
    "    while (atomic_cmpxchg(p, old.bits, next.bits) != old.bits);"
    "    return old.real; }\n"
    "ADD_REAL(global) ADD_REAL(local)\n"
    "void subtract_double(volatile global ulong *p, double amount) {"
    "    ulong found = *p, old;"
    "    do { old = found; found = atom_cmpxchg(p, old, as_ulong(as_double(old) - amount)); }"
    "    while (found != old); }\n";

/* The statements have the id x, its datum d, the buffers a and b, and the number n. With
 * `is_one_buffer`, b is a. */
static void run_on(const char *statements, size_t items, cl_uint number, bool is_one_buffer)
{
    Text source = {0};
    text_format(&source,
                "%s kernel void k(global uint *a, global uint *b, global const uint *data, uint n)"
                "{ uint x = get_global_id(0), d = data[x]; %s }",
                helpers, statements);
    cl_kernel kernel = build_kernel(text_string(&source), NULL);
    text_free(&source);
    cl_mem buffers[] = {make_buffer(sizeof first, first), make_buffer(sizeof second, second),
                        make_buffer(sizeof data, data)};
    for (cl_uint index = 0; index < COUNT_OF(buffers); index++)
        set_argument(kernel, index, buffers[index == 1 && is_one_buffer ? 0 : index]);
    set_argument(kernel, 3, number);
    enqueue_range(kernel, items, items % GROUP == 0 ? GROUP : 0);
    read_buffer(buffers[0], sizeof first, first);
    read_buffer(buffers[1], sizeof second, second);
    for (size_t index = 0; index < COUNT_OF(buffers); index++)
        clReleaseMemObject(buffers[index]);
    clReleaseKernel(kernel);
}

static void run(const char *statements, cl_uint number)
{
    run_on(statements, ITEMS, number, false);
}

static cl_uint bits_of(float real)
{
    cl_uint bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

/* More bins than a thread's table has slots, and fewer. */
static void integer_sums_all_arrive(void **state)
{
    static const cl_uint sizes[] = {1, 200, 50000};
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
        clear(state);
        run("if (d % 5) atomic_add(&a[d % n], d); else atomic_sub(&a[x % n], 3);"
            "if (d & 64) atom_add((global ulong *)b + 1, (ulong)d << 20);",
            sizes[size]);
        cl_ulong total = 0;
        for (cl_uint id = 0; id < ITEMS; id++) {
            expected[(data[id] % 5 ? data[id] : id) % sizes[size]] += data[id] % 5 ? data[id] : -3U;
            total += data[id] & 64 ? (cl_ulong)data[id] << 20 : 0;
        }
        assert_memory_equal(first, expected, sizeof first);
        assert_memory_equal(&second[2], &total, sizeof total);
    }
}

static void a_work_item_sees_its_own_sums(void **state)
{
    static const char *const readers[] = {"atomic_add(&a[x], d); b[ITEMS + x] = b[x];",
                                          "atomic_add(&a[x], d); a[ITEMS + x] = a[x];"};
    for (size_t reader = 0; reader < COUNT_OF(readers); reader++) {
        Text statements = {0};
        text_format(&statements, "enum { ITEMS = %d }; %s", ITEMS, readers[reader]);
        clear(state);
        run_on(text_string(&statements), ITEMS, 0, reader == 0);
        text_free(&statements);
        assert_memory_equal(&first[ITEMS], data, sizeof data);
    }
}

/* Whole numbers, whose sums are exact in any order. */
static void real_sums_all_arrive(void **state)
{
    static const cl_uint sizes[] = {1, 100, 9000};
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
        clear(state);
        run("if (d & 3) add_real(&a[d % n], d >> 4 & 15); subtract_double((global ulong *)b, d);",
            sizes[size]);
        double total = 0;
        for (size_t id = 0; id < ITEMS; id++) {
            expected[data[id] % sizes[size]] += data[id] & 3 ? data[id] >> 4 & 15 : 0;
            total -= data[id];
        }
        for (size_t bin = 0; bin < sizes[size]; bin++)
            assert_int_equal(first[bin], bits_of((float)expected[bin]));
        assert_memory_equal(second, &total, sizeof total);
    }
}

/* Each 1 is lost beside 2^24, unless several are first added to each other. */
static void reals_are_added_in_a_work_item_s_order(void **state)
{
    (void)state;
    run("add_real(&a[x], 16777216); for (uint i = 0; i < n; i++) add_real(&a[x], 1);"
        "add_real(&a[x], -16777216.0f + (d & 255));",
        20);
    for (size_t id = 0; id < ITEMS; id++)
        assert_int_equal(first[id], bits_of((float)(data[id] & 255)));
}

/* Checks that `tickets` has, for the work-items of each bin, each number from 0 once. */
static void expect_tickets(const cl_uint *tickets, cl_uint bins, cl_uint (*bin_of)(cl_uint id))
{
    cl_uint *starts = calloc(bins + 1, sizeof *starts);
    assert_non_null(starts);
    for (cl_uint id = 0; id < ITEMS; id++)
        starts[bin_of(id) + 1]++;
    for (cl_uint bin = 0; bin < bins; bin++)
        starts[bin + 1] += starts[bin];
    for (cl_uint id = 0; id < ITEMS; id++) {
        cl_uint bin = bin_of(id);
        assert_true(tickets[id] < starts[bin + 1] - starts[bin]);
        assert_int_equal(expected[starts[bin] + tickets[id]]++, 0);
    }
    free(starts);
}

static cl_uint bin_by_datum(cl_uint id)
{
    return id < ITEMS / 2 ? data[id] % 5 : data[id] % 999;
}

static void lanes_that_meet_get_different_results(void **state)
{
    run("b[x] = atomic_inc(&a[x < n ? d % 5 : d % 999]);", ITEMS / 2);
    expect_tickets(second, 999, bin_by_datum);
    clear(state);
    run("b[x] = add_real(&a[x < n ? d % 5 : d % 999], 1);", ITEMS / 2);
    expect_tickets(second, 999, bin_by_datum);
}

/* Groups of 64 count 7 bins, each in its own memory. */
static void local_loops_count_everything(void **state)
{
    static const char *const counters[] = {
        "add_real(&bins[d % 7], 1); barrier(CLK_LOCAL_MEM_FENCE);"
        "if (id < 7) a[x] = as_float(bins[id]);",
        "volatile local uint *bin = &bins[d % 7]; uint count;"
        "do *bin = count = id << 26 | (*bin & 0xffff) + 1; while (*bin != count);"
        "b[x] = count & 0xffff; barrier(CLK_LOCAL_MEM_FENCE);"
        "if (id < 7) a[x] = bins[id] & 0xffff;"};
    enum { COUNTED = 100 * GROUP };
    for (size_t counter = 0; counter < COUNT_OF(counters); counter++) {
        Text statements = {0};
        text_format(&statements,
                    "local uint bins[64]; uint id = get_local_id(0); bins[id] = 0;"
                    "barrier(CLK_LOCAL_MEM_FENCE); %s",
                    counters[counter]);
        clear(state);
        run_on(text_string(&statements), COUNTED, 0, false);
        text_free(&statements);
        cl_ulong sum = 0;
        for (size_t id = 0; id < COUNTED; id++)
            sum += ++expected[id - id % GROUP + data[id] % 7] - (cl_ulong)second[id];
        assert_memory_equal(first, expected, sizeof first);
        assert_true(counter == 0 || sum == 0);
    }
}

static void local_histograms_count_each_byte(void **state)
{
    (void)state;
    enum { COUNTED = 100 * GROUP };
    run_on("local uint bins[256], own[64][4]; uint id = get_local_id(0);"
           "vstore4((uint4)0, id, bins); vstore4((uint4)0, id, &own[0][0]);"
           "barrier(CLK_LOCAL_MEM_FENCE);"
           "atomic_inc(&bins[data[x + 1] >> 8 & 255]);"
           "atomic_add(&bins[((global const uchar4 *)data)[x + 2].z], 3);"
           "own[id][data[x + 1] & 3] += 5;"
           "barrier(CLK_LOCAL_MEM_FENCE);"
           "vstore4(vload4(id, bins) + vload4(id, &own[0][0]), x, a);",
           COUNTED, 0, false);
    for (size_t id = 0; id < COUNTED; id++) {
        cl_uint *bins = &expected[id / GROUP * 256];
        bins[data[id + 1] >> 8 & 255]++;
        bins[data[id + 2] >> 16 & 255] += 3;
        expected[4 * id + (data[id + 1] & 3)] += 5;
    }
    assert_memory_equal(first, expected, sizeof first);
}

static void bounds_and_bits_are_the_extremes(void **state)
{
    (void)state;
    for (size_t word = 0; word < 4000; word++)
        first[word] = expected[word] = word % 4 == 1 || word % 4 == 3 ? ~0U : 0;
    run("global uint *p = &a[d % 1000 * 4];"
        "atomic_max((global int *)p, (int)(d << 8)); atomic_min(p + 1, d << 8);"
        "atomic_or(p + 2, 1 << x % 29); atomic_and(p + 3, ~(1 << x % 31));",
        0);
    for (cl_uint id = 0; id < ITEMS; id++) {
        cl_uint *word = &expected[(size_t)data[id] % 1000 * 4];
        cl_uint value = data[id] << 8;
        word[0] = (cl_int)value > (cl_int)word[0] ? value : word[0];
        word[1] = value < word[1] ? value : word[1];
        word[2] |= 1U << id % 29;
        word[3] &= ~(1U << id % 31);
    }
    assert_memory_equal(first, expected, sizeof first);
}

static void bounds_with_a_buffer_of_their_own_all_arrive(void **state)
{
    (void)state;
    run("atomic_max(&a[d % n], x); if (d & 1) atomic_or(&b[x % n], 1 << d % 31);", 5000);
    for (cl_uint id = 0; id < ITEMS; id++) {
        expected[data[id] % 5000] = id;
        expected[5000 + id % 5000] |= data[id] & 1 ? 1U << data[id] % 31 : 0;
    }
    assert_memory_equal(first, expected, 5000 * sizeof *first);
    assert_memory_equal(second, &expected[5000], 5000 * sizeof *second);
}

static void each_place_is_claimed_once(void **state)
{
    static const char *const claims[] = {
        "b[x] = atomic_xchg(&a[d % n], 1) == 0;", "b[x] = atomic_max(&a[d % n], 9) == 0;",
        "b[x] = atomic_cmpxchg(&a[d % n], 0, x + 1) == 0;",
        "b[x] = (atomic_or(&a[d % n / 32], 1 << d % n % 32) >> d % n % 32 & 1) == 0;",
        ("uint key = d % n + 1, old;"
         "for (uint slot = key / 4 * 5; (old = atomic_cmpxchg(&a[slot], 0, key)) && old != key;)"
         "    slot++;"
         "b[x] = old == 0;")};
    for (size_t claim = 0; claim < COUNT_OF(claims); claim++) {
        clear(state);
        run(claims[claim], 20000);
        for (size_t id = 0; id < ITEMS; id++)
            expected[data[id] % 20000] += second[id];
        for (size_t id = 0; id < ITEMS; id++)
            assert_int_equal(expected[data[id] % 20000], 1);
    }
}

/* Work-item x appends d % 4 records (x, step) behind five that are there. */
static void expect_records(const cl_uint *ids, const cl_uint *steps, size_t stride, cl_uint count,
                           cl_uint limit)
{
    cl_uint total = 5;
    for (size_t id = 0; id < ITEMS; id++)
        total += data[id] % 4;
    assert_int_equal(count, total);
    cl_uint end = total < limit ? total : limit;
    for (size_t record = 0; record < 2 * ITEMS - 5; record++) {
        cl_uint id = ids[record * stride];
        cl_uint step = steps[record * stride];
        if (record < 5 || record >= end) {
            assert_int_equal(id | step, 0);
            continue;
        }
        assert_true(id < ITEMS && step <= data[id] % 4);
        assert_int_equal(step, ++expected[id]);
    }
}

static void appended_records_keep_their_order(void **state)
{
    enum { HALF = 2 * ITEMS };
    static const cl_uint limits[] = {3, 1000, HALF - 5};
    for (size_t limit = 0; limit < COUNT_OF(limits); limit++) {
        clear(state);
        first[0] = 5;
        run("for (uint step = 1; step <= d % 4; step++) { int i = atomic_inc(a);"
            "    if (i < (int)n) { a[2 * i + 1] = x; a[2 * i + 2] = step; } }",
            limits[limit]);
        expect_records(&first[1], &first[2], 2, first[0], limits[limit]);
    }
    for (size_t limit = 0; limit < COUNT_OF(limits); limit++) {
        clear(state);
        first[0] = 5;
        run("for (uint step = 1; step <= d % 4; step++) { uint i = atomic_inc(a);"
            "    if (i >= n) continue; b[2 * i] = x; b[2 * i + 1] = step + (data[x / 2] >> 24); }",
            limits[limit]);
        expect_records(&second[0], &second[1], 2, first[0], limits[limit]);
    }
    clear(state);
    first[7] = 10;
    run("for (uint step = 1; step <= d % 4; step++)"
        "    vstore2((uint2)(x, step), 0, b + atomic_add(a + n, 2));",
        7);
    expect_records(&second[0], &second[1], 2, first[7] / 2, HALF);

    clear(state);
    first[0] = 5;
    run("for (uint step = 1; step <= d % 4; step++)"
        "    { uint i = atomic_inc(a); a[n + i] = x; b[i] = step; }",
        9);
    expect_records(&first[9], second, 1, first[0], HALF);
}

/* As in a log, whose counter is never reset. */
static void appends_count_on_from_anywhere(void **state)
{
    static const cl_uint starts[] = {(1U << 29) - 100, (1U << 31) - 100, -100U};
    for (size_t index = 0; index < COUNT_OF(starts); index++) {
        clear(state);
        first[0] = starts[index];
        run("b[atomic_inc(a) - n] = x;", starts[index]);
        assert_int_equal(first[0], starts[index] + ITEMS);
        for (size_t record = 0; record < ITEMS; record++) {
            assert_true(second[record] < ITEMS);
            assert_int_equal(expected[second[record]]++, 0);
        }
    }
}

static void appends_leave_other_fields_alone(void **state)
{
    (void)state;
    memset(second, 1, sizeof second);
    run("b[2 * atomic_inc(a)] = x;", 0);
    assert_int_equal(first[0], ITEMS);
    for (size_t record = 0; record < ITEMS; record++) {
        assert_true(second[2 * record] < ITEMS);
        assert_int_equal(expected[second[2 * record]]++, 0);
        assert_int_equal(second[2 * record + 1], 0x01010101);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(integer_sums_all_arrive, clear),
        cmocka_unit_test_setup(a_work_item_sees_its_own_sums, clear),
        cmocka_unit_test_setup(real_sums_all_arrive, clear),
        cmocka_unit_test_setup(reals_are_added_in_a_work_item_s_order, clear),
        cmocka_unit_test_setup(lanes_that_meet_get_different_results, clear),
        cmocka_unit_test_setup(local_loops_count_everything, clear),
        cmocka_unit_test_setup(local_histograms_count_each_byte, clear),
        cmocka_unit_test_setup(bounds_and_bits_are_the_extremes, clear),
        cmocka_unit_test_setup(bounds_with_a_buffer_of_their_own_all_arrive, clear),
        cmocka_unit_test_setup(each_place_is_claimed_once, clear),
        cmocka_unit_test_setup(appended_records_keep_their_order, clear),
        cmocka_unit_test_setup(appends_count_on_from_anywhere, clear),
        cmocka_unit_test_setup(appends_leave_other_fields_alone, clear),
    };
    return cmocka_run_group_tests(tests, start, fixture_close);
}
