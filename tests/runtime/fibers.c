/* Fibers, with C functions in the place of sub-groups. */
#include "cpu/fibers.h"

#include "support/fixture.h"

enum { FIBERS = 256 };

typedef struct Race {
    uint32_t finished;
    uint32_t order[FIBERS];
} Race;

static void run_race(void (*function)(void *, uint32_t), Race *race)
{
    fibers_run(&(FiberCall){(uintptr_t)function, (uintptr_t)race, FIBERS});
    assert_int_equal(race->finished, FIBERS);
}

static void finish_at_once(void *context, uint32_t index)
{
    Race *race = context;
    race->order[race->finished++] = index;
}

static void finish_after_all_later_ones(void *context, uint32_t index)
{
    volatile Race *race = context;
    while (race->finished != FIBERS - 1 - index)
        fibers_yield();
    finish_at_once(context, index);
}

static void calls_that_never_yield_run_in_order(void **state)
{
    (void)state;
    Race race = {0};
    fibers_yield();
    run_race(finish_at_once, &race);
    for (uint32_t index = 0; index < FIBERS; index++)
        assert_int_equal(race.order[index], index);
}

static void a_call_can_wait_for_those_after_it(void **state)
{
    (void)state;
    for (int round = 0; round < 2; round++) {
        Race race = {0};
        run_race(finish_after_all_later_ones, &race);
        for (uint32_t index = 0; index < FIBERS; index++)
            assert_int_equal(race.order[index], FIBERS - 1 - index);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_that_never_yield_run_in_order),
        cmocka_unit_test(a_call_can_wait_for_those_after_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
