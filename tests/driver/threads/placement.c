/* A worker leaves a core that is taken, and keeps its affinity. */
#include "driver/threads/placement.h"

#include <pthread.h>
#include <sched.h>

#include "os/clock.h"
#include "support/unit.h"

enum { TRIES = 100 };

static cpu_set_t own_affinity(void)
{
    cpu_set_t cores;
    assert_int_equal(sched_getaffinity(0, sizeof cores, &cores), 0);
    return cores;
}

static void *own_loop_on(void *core)
{
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(*(unsigned *)core, &only);
    sched_setaffinity(0, sizeof only, &only);
    placement_note_owner();
    return NULL;
}

/* The system may move a thread too, at any moment, but seldom does. */
static int count_moves(bool is_own_loop)
{
    int moves = 0;
    for (int count = 0; count < TRIES;) {
        pthread_t owner;
        sleep_for(3 * MILLISECOND);
        unsigned core = core_current();
        if (is_own_loop)
            placement_note_owner();
        else if (pthread_create(&owner, NULL, own_loop_on, &core) == 0)
            pthread_join(owner, NULL);
        if (core_current() != core)
            continue;
        placement_avoid_owner();
        moves += core_current() != core;
        count++;
    }
    return moves;
}

static void searcher_leaves_only_another_owners_core(void **state)
{
    (void)state;
    cpu_set_t before = own_affinity();
    if (CPU_COUNT(&before) < 2)
        skip();
    assert_in_range(count_moves(false), TRIES / 2, TRIES);
    assert_in_range(count_moves(true), 0, TRIES / 4);
    cpu_set_t after = own_affinity();
    assert_true(CPU_EQUAL(&before, &after));
}

static void thread_stays_if_all_cores_are_taken(void **state)
{
    (void)state;
    CoreSet all;
    memset(&all, 0xFF, sizeof all);
    cpu_set_t before = own_affinity();
    core_move_off(&all);
    cpu_set_t after = own_affinity();
    assert_true(CPU_EQUAL(&before, &after));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(searcher_leaves_only_another_owners_core),
        cmocka_unit_test(thread_stays_if_all_cores_are_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
