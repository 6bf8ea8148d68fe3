/* Trials on hot kernels. Time stands still here, but for what the kernels add to it. */
#include "driver/program/stand_in.h"

enum { GROUP = 64, MOST_ITEMS = 4096 * GROUP, ITEMS = 64 * GROUP, CODES = 4 };
enum { OWN, FIRST, SECOND_ALTERNATIVE, FACTS };

/* The first work-item of each group spends that code's cost, in microseconds. */
#define KERNEL(name, code)                                                                         \
    "kernel void " name "(global uchar *marks, global int *clock, global int *costs, int n,"       \
    "  int step) { int id = get_global_id(0);"                                                     \
    "  if (id < n) marks[id * step] += 1 << 2 * " #code ";"                                        \
    "  if (get_local_id(0) == 0) atomic_add(clock, costs[" #code "]); }"

static const char with_strategies[] = KERNEL("k", 0) KERNEL("k_1", 1) KERNEL("k_2", 2);
static const char with_facts[] = KERNEL("k", 0) KERNEL("k_facts", 3);

static unsigned char marks[2 * MOST_ITEMS];
static atomic_int costs[CODES];

static cl_int step;

static void set_step(const Rig *rig, cl_int value)
{
    step = value;
    set_argument(rig->kernel, 4, step);
}

static Rig set_up(Rig rig, const cl_int code_costs[CODES])
{
    for (size_t code = 0; code < CODES; code++)
        costs[code] = code_costs[code];
    assert_ok(clSetKernelArgSVMPointer(rig.kernel, 0, marks));
    assert_ok(clSetKernelArgSVMPointer(rig.kernel, 1, &stand_in_microseconds));
    assert_ok(clSetKernelArgSVMPointer(rig.kernel, 2, costs));
    set_step(&rig, 2);
    return rig;
}

/* On one thread, so that no other moves the clock. */
static Rig open_timed(const char *source, const char *options, const cl_int code_costs[CODES])
{
    return set_up(rig_open(source, options, 1), code_costs);
}

/* Checks that each work-item below `bound` has run once, and returns a bit for each code that ran.
 */
static unsigned check_marks(size_t items, cl_int bound)
{
    unsigned codes = 0;
    for (size_t index = 0; index < items; index++) {
        unsigned mark = marks[index * (size_t)step];
        assert_int_equal(__builtin_popcount(mark & 0x55), index < (size_t)bound);
        assert_int_equal(mark & 0xAA, 0);
        codes |= mark != 0 ? 1U << __builtin_ctz(mark) / 2 : 0;
    }
    return codes;
}

static unsigned launch(const Rig *rig, size_t items, cl_int bound)
{
    memset(marks, 0, 2 * items);
    set_argument(rig->kernel, 3, bound);
    rig_run(rig, items, GROUP);
    rig_settle(rig);
    return check_marks(items, bound);
}

/* The bound is new in each launch, unless it is given. Returns the codes of the last. */
static unsigned repeat(const Rig *rig, int launches, size_t items, cl_int bound)
{
    unsigned codes = 0;
    for (int count = 0; count < launches; count++)
        codes = launch(rig, items, bound != 0 ? bound : (cl_int)items - count % 2);
    return codes;
}

static void faster_alternative_wins_and_is_recalled(void **state)
{
    (void)state;
    const cl_int code_costs[CODES] = {100, 150, 70};
    Rig rig = open_timed(with_strategies, NULL, code_costs);
    assert_int_equal(repeat(&rig, 100, ITEMS, 0), 1 << SECOND_ALTERNATIVE);
    assert_string_equal(stand_in_requests(), " 0! 1! 0=2! 2!");
    rig_close(&rig);

    rig = open_timed(with_strategies, NULL, code_costs);
    assert_int_equal(launch(&rig, ITEMS, 5), 1 << SECOND_ALTERNATIVE);
    assert_string_equal(stand_in_requests(), "");
    /* It has to keep winning. */
    costs[SECOND_ALTERNATIVE] = 120;
    assert_int_equal(repeat(&rig, 100, ITEMS, 0), 1 << OWN);
    rig_close(&rig);
}

static void few_groups_are_timed_by_whole_launches(void **state)
{
    (void)state;
    Rig rig = open_timed(with_strategies, NULL, (cl_int[CODES]){1000, 500, 2000});
    for (int count = 0; count < 100; count++)
        assert_int_equal(__builtin_popcount(launch(&rig, (size_t)2 * GROUP, GROUP + count % 2)), 1);
    assert_int_equal(launch(&rig, (size_t)2 * GROUP, 5), 1 << FIRST);
    rig_close(&rig);
}

static void threads_share_a_trial(void **state)
{
    (void)state;
    Rig rig = set_up(rig_open(with_strategies, NULL, 0), (cl_int[CODES]){100, 10, 1000});
    unsigned codes = 0;
    for (int count = 0; count < 10; count++)
        codes |= launch(&rig, MOST_ITEMS, MOST_ITEMS - count);
    assert_true(codes & 1 << FIRST);
    rig_close(&rig);
}

static void slower_alternatives_cost_little(void **state)
{
    (void)state;
    Rig rig = open_timed(with_strategies, NULL, (cl_int[CODES]){100, 1000, 99});
    unsigned start = stand_in_microseconds;
    assert_int_equal(repeat(&rig, 50, ITEMS, 0), 1 << OWN);
    assert_string_equal(stand_in_requests(), " 0! 1! 0=2! 2!");
    assert_in_range(stand_in_microseconds - start, 50 * 6400, 51 * 6400);
    rig_close(&rig);
}

static void short_cold_and_debugged_kernels_are_left_alone(void **state)
{
    (void)state;
    Rig rig = open_timed(with_strategies, NULL, (cl_int[CODES]){15, 1, 1});
    assert_int_equal(repeat(&rig, 3000, GROUP, GROUP), 1 << OWN);
    costs[OWN] = 1000;
    assert_int_equal(repeat(&rig, 15, GROUP, GROUP), 1 << OWN);
    assert_string_equal(stand_in_requests(), " 0!");
    rig_close(&rig);

    rig = open_timed(with_strategies, "-g", (cl_int[CODES]){1000, 1, 1});
    assert_int_equal(repeat(&rig, 30, ITEMS, 0), 1 << OWN);
    assert_string_equal(stand_in_requests(), " 0!");
    rig_close(&rig);
}

static void setting_turns_it_off(void **state)
{
    (void)state;
    setenv("CLEAT_TUNING", "0", 1);
    Rig rig = open_timed(with_strategies, NULL, (cl_int[CODES]){1000, 1, 1});
    assert_int_equal(repeat(&rig, 30, ITEMS, 0), 1 << OWN);
    assert_string_equal(stand_in_requests(), " 0!");
    rig_close(&rig);
    unsetenv("CLEAT_TUNING");
}

static void specialized_code_runs_only_with_its_arguments(void **state)
{
    (void)state;
    const cl_int code_costs[CODES] = {100, [FACTS] = 50};
    Rig rig = open_timed(with_facts, NULL, code_costs);
    assert_int_equal(repeat(&rig, 20, ITEMS, 1000), 1 << FACTS);
    assert_int_equal(launch(&rig, ITEMS, 1001), 1 << OWN);
    assert_int_equal(launch(&rig, ITEMS, 1000), 1 << FACTS);
    assert_string_equal(stand_in_requests(), " 0! 0=1000=2!");

    /* It follows new values, but not for ever. */
    for (cl_int bound = 2000; bound < 2003; bound++)
        repeat(&rig, (int[]){30, 100, 400}[bound - 2000], ITEMS, bound);
    assert_string_equal(stand_in_requests(), " 0=2000=2! 0=2001=2!");
    rig_close(&rig);

    rig = open_timed(with_facts, NULL, code_costs);
    assert_int_equal(launch(&rig, ITEMS, 2001), 1 << FACTS);
    assert_int_equal(launch(&rig, ITEMS, 2002), 1 << OWN);
    rig_close(&rig);
}

static void hot_unit_stride_gets_its_own_code(void **state)
{
    (void)state;
    Rig rig = open_timed(with_facts, NULL, (cl_int[CODES]){100, [FACTS] = 100});
    assert_int_equal(launch(&rig, ITEMS, 7), 1 << OWN);
    set_step(&rig, 1);
    assert_int_equal(launch(&rig, ITEMS, 7), 1 << OWN);
    assert_int_equal(repeat(&rig, 10, ITEMS, 0), 1 << FACTS);
    assert_string_equal(stand_in_requests(), " 0! 0=1!");
    rig_close(&rig);
}

/* One group waits, through the last cost, until the host has seen the compile end. */
static void one_long_launch_finds_the_winner(void **state)
{
    (void)state;
    static const char source[] =
        "void pause(global volatile int *costs) {"
        "  if (get_group_id(0) == 1000 && get_local_id(0) == 0) {"
        "    costs[3] = 1; while (costs[3] == 1) {} } }\n"
        "#define atomic_add(clock, cost) pause(costs), atomic_add(clock, cost)\n" KERNEL("k", 0)
            KERNEL("k_1", 1);
    Rig rig = open_timed(source, NULL, (cl_int[CODES]){100, 50});
    memset(marks, 0, sizeof marks);
    set_argument(rig.kernel, 3, (cl_int){MOST_ITEMS});
    assert_ok(clEnqueueNDRangeKernel(rig.queue, rig.kernel, 1, NULL, &(size_t){MOST_ITEMS},
                                     &(size_t){GROUP}, 0, NULL, NULL));
    assert_ok(clFlush(rig.queue));
    await_count(&costs[3], 1);
    rig_settle(&rig);
    costs[3] = 2;
    assert_ok(clFinish(rig.queue));
    assert_int_equal(check_marks(MOST_ITEMS, MOST_ITEMS), 1 << OWN | 1 << FIRST);
    assert_int_equal(marks[(size_t)2 * (MOST_ITEMS - 1)], 1 << 2 * FIRST);
    rig_settle(&rig);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(faster_alternative_wins_and_is_recalled, stand_in_reset),
        cmocka_unit_test_setup(few_groups_are_timed_by_whole_launches, stand_in_reset),
        cmocka_unit_test_setup(threads_share_a_trial, stand_in_reset),
        cmocka_unit_test_setup(slower_alternatives_cost_little, stand_in_reset),
        cmocka_unit_test_setup(short_cold_and_debugged_kernels_are_left_alone, stand_in_reset),
        cmocka_unit_test_setup(setting_turns_it_off, stand_in_reset),
        cmocka_unit_test_setup(specialized_code_runs_only_with_its_arguments, stand_in_reset),
        cmocka_unit_test_setup(hot_unit_stride_gets_its_own_code, stand_in_reset),
        cmocka_unit_test_setup(one_long_launch_finds_the_winner, stand_in_reset),
    };
    setenv("CLEAT_TIERS", "0", 1);
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
