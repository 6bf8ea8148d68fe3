/* The clock that stand_in.h describes. */
#include <time.h>

#include "driver/program/stand_in.h"
#include "os/clock.h"

atomic_uint stand_in_microseconds;

/* A spinning thread must see some time pass, and no other thread may see that. */
__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec *time)
{
    static _Thread_local uint64_t looks;
    (void)clock;
    uint64_t now = (uint64_t)atomic_load(&stand_in_microseconds) * MICROSECOND + 10 * ++looks;
    *time = (struct timespec){(time_t)(now / SECOND), (long)(now % SECOND)};
    return 0;
}
