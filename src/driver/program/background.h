/* Compiles candidates while launches go on, each on a thread of its own.
 *
 * No launch ever waits for such a thread to load code: the application may be inside `dlopen`, and
 * so hold the loader's lock. */
#ifndef CLEAT_DRIVER_PROGRAM_BACKGROUND_H
#define CLEAT_DRIVER_PROGRAM_BACKGROUND_H

#include "driver/program/code_choice.h"

typedef struct BackgroundJob {
    CodeChoice *choice;
    Variant variant;
    bool is_owed; /* launches have gone ahead without it, so `exit` gives it a moment to finish */
    /* Runs under LOCK_CHOICES, and takes over the candidate, which is NULL on failure. It never
     * runs in a forked child. */
    void (*end)(CodeChoice *choice, CodeCandidate *candidate, uint64_t compile_time);
} BackgroundJob;

/* The jobs that are under way. */
unsigned background_count(void);

/* Under LOCK_CHOICES. A choice has at most one job, which keeps its build alive. */
bool background_has_job(const CodeChoice *choice);
bool background_start(BackgroundJob job);

/* Under LOCK_CHOICES, which it drops meanwhile. Waits for the choice's job to be compiled, and ends
 * it. False if it is not by the time that it is `patience` nanoseconds old; UINT64_MAX is no limit.
 * `reason` gets the cause of a failure. */
bool background_await(const CodeChoice *choice, uint64_t patience, Text *reason);

void background_forget_after_fork(void);

#endif
