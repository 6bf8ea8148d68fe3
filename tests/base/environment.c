/* A thread that reads the copy of the environment sees it as it was last remembered. */
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/environment.h"

static void *read_copy(void *name)
{
    environment_use_copy();
    environment_remember(); /* which must not look at the real one */
    return (void *)environment_value(name);
}

static const char *value_in_own_thread(const char *name)
{
    pthread_t thread;
    void *value = NULL;
    assert_int_equal(pthread_create(&thread, NULL, read_copy, (void *)name), 0);
    assert_int_equal(pthread_join(thread, &value), 0);
    return value;
}

static void changes_arrive_when_they_are_remembered(void **state)
{
    (void)state;
    setenv("CLEAT_COLOUR", "red", 1);
    assert_null(value_in_own_thread("CLEAT_COLOUR"));
    environment_remember();
    setenv("CLEAT_COLOUR", "green", 1);
    const char *earlier = value_in_own_thread("CLEAT_COLOUR");
    assert_null(value_in_own_thread("CLEAT_COL"));
    assert_string_equal(environment_value("CLEAT_COLOUR"), "green");
    environment_remember();
    assert_string_equal(value_in_own_thread("CLEAT_COLOUR"), "green");
    assert_string_equal(earlier, "red");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(changes_arrive_when_they_are_remembered)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
