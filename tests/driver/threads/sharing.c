/* How work is cut into tiles and shared, with more threads than the machine may have cores. */
#include <pthread.h>

#include "driver/devices/cpu/tiling.h"
#include "driver/schedule/scheduler.h"
#include "os/clock.h"
#include "support/fixture.h"

enum { THREADS = 13, MOST_STEPS = 5000 };

typedef struct Tally {
    unsigned char visits[MOST_STEPS];
    atomic_int bodies;
    int awaited; /* each body waits until this many have started */
} Tally;

static void visit_steps(void *context, LoopShare *share)
{
    Tally *tally = context;
    atomic_fetch_add(&tally->bodies, 1);
    while (atomic_load(&tally->bodies) < tally->awaited)
        sched_yield();
    uint64_t first = 0;
    uint64_t count = 0;
    while (share_next(share, &first, &count)) {
        for (uint64_t step = first; step < first + count; step++)
            tally->visits[step]++;
    }
}

static bool visits_each_step_once(LoopPlan plan, int awaited)
{
    Tally tally = {.awaited = awaited};
    parallel_run(plan, visit_steps, &tally);
    for (uint64_t step = 0; step < MOST_STEPS; step++) {
        if (tally.visits[step] != (step < plan.steps))
            return false;
    }
    return atomic_load(&tally.bodies) <= (int)plan.threads;
}

/* Even for a loop that was expected to be brief, and whether the workers are new, awake or asleep.
 */
static void every_thread_comes_to_a_loop_that_lasts(void **state)
{
    (void)state;
    for (int round = 0; round < 12; round++) {
        assert_true(visits_each_step_once((LoopPlan){MOST_STEPS, 1, THREADS, round % 2}, THREADS));
        sleep_for(round % 3 * 2 * MILLISECOND);
    }
}

static void *run_loops(void *failures)
{
    for (unsigned round = 0; round < 300; round++) {
        LoopPlan plan = {1 + round * round % MOST_STEPS, 1 + round % 5, 1 + round % THREADS,
                         round % 2};
        atomic_fetch_add((atomic_int *)failures, !visits_each_step_once(plan, 1));
    }
    return NULL;
}

static void loops_of_several_threads_share_the_pool(void **state)
{
    (void)state;
    atomic_int failures = 0;
    pthread_t threads[3];
    for (size_t index = 0; index < COUNT_OF(threads); index++)
        assert_ok(pthread_create(&threads[index], NULL, run_loops, &failures));
    for (size_t index = 0; index < COUNT_OF(threads); index++)
        pthread_join(threads[index], NULL);
    assert_int_equal(atomic_load(&failures), 0);
}

static void flat_tiles_are_whole_steps_and_enough_for_the_threads(void **state)
{
    (void)state;
    static const size_t sizes[][3] = {
        {1 << 24, 1, 1}, {100003, 1, 1}, {1920, 1080, 1}, {3, 70000, 1}, {96, 96, 96}};
    const CpuCode code = {.flat = 1, .width = 16, .step = {32, 2}, .work = 10, .row_axis = 1};
    for (size_t index = 0; index < COUNT_OF(sizes); index++) {
        Range range = {3, .global = {sizes[index][0], sizes[index][1], sizes[index][2]},
                       .local = {1, 1, 1}};
        CpuLaunch launch = {0};
        LoopPlan plan = tiling_plan(&range, &code, 64, &launch);
        assert_true(plan.steps >= 4 * 64 * plan.grain);
        for (int axis = 0; axis < 2; axis++) {
            uint64_t side = launch.tile_size[axis];
            assert_true(side % code.step[axis] == 0 || side == range.global[axis]);
            assert_int_equal(launch.tile_count[axis], (range.global[axis] + side - 1) / side);
        }
    }
}

static int start_pool(void **state)
{
    (void)state;
    scheduler_init(THREADS);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_thread_comes_to_a_loop_that_lasts),
        cmocka_unit_test(loops_of_several_threads_share_the_pool),
        cmocka_unit_test(flat_tiles_are_whole_steps_and_enough_for_the_threads),
    };
    return cmocka_run_group_tests(tests, start_pool, NULL);
}
