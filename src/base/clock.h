/* The monotonic clock, for time limits. */
#ifndef CLEAT_BASE_CLOCK_H
#define CLEAT_BASE_CLOCK_H

#include <stdint.h>

int64_t clock_milliseconds(void);

#endif
