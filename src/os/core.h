/* The core on which the calling thread runs. */
#ifndef CLEAT_OS_CORE_H
#define CLEAT_OS_CORE_H

#include <stdbool.h>
#include <stdint.h>

/* Cores past this many share their numbers with the first ones. */
enum { CORE_NUMBERS = 1024 };

typedef struct CoreSet {
    uint64_t words[CORE_NUMBERS / 64];
} CoreSet;

/* Takes a few nanoseconds, and may be out of date at once. */
unsigned core_current(void);

/* Moves the thread to a core outside the set, if it may use one, and leaves its affinity as it was.
 * Takes tens of microseconds. */
void core_move_off(const CoreSet *taken);

static inline bool core_set_has(const CoreSet *set, unsigned core)
{
    return (set->words[core / 64] >> core % 64 & 1) != 0;
}

static inline void core_set_add(CoreSet *set, unsigned core)
{
    set->words[core / 64] |= (uint64_t)1 << core % 64;
}

#endif
