/* Compiles candidates while launches go on, each on a thread of its own.
 *
 * Nothing waits without a limit for such a thread to load code: the application may be inside
 * `dlopen`, and so hold the loader's lock. */
#ifndef CLEAT_DRIVER_PROGRAM_BACKGROUND_H
#define CLEAT_DRIVER_PROGRAM_BACKGROUND_H

#include "driver/program/code_choice.h"

typedef struct BackgroundJob {
    CodeChoice *choice;
    Variant variant;
    /* Runs under LOCK_CHOICES, and takes over the candidate, which is NULL on failure. It never
     * runs in a forked child. */
    void (*end)(CodeChoice *choice, CodeCandidate *candidate, uint64_t compile_time);
} BackgroundJob;

/* The jobs that are under way. */
unsigned background_count(void);

/* Under LOCK_CHOICES. A choice has at most one job, which keeps its build alive. */
bool background_has_job(const CodeChoice *choice);
bool background_start(BackgroundJob job);

/* With no lock held, for code that a launch needs. `leaves` is called once a compiler is at work.
 * If it says so, the job goes on in the background, `exit` will give it a moment to finish, and the
 * result is true. Otherwise it ends on this thread, and `reason` gets the cause of any failure. */
typedef bool LeavesJob(const PendingRequest *pending, const void *context);
bool background_start_here(BackgroundJob job, LeavesJob *leaves, const void *context, Text *reason);

/* Under LOCK_CHOICES, which these drop meanwhile. The first waits for the choice's job, if there is
 * one, and ends it; `reason` gets the cause of a failure. The second loads no code, and gives up if
 * the job is still being compiled when it is `patience` nanoseconds old. */
void background_finish(const CodeChoice *choice, Text *reason);
void background_await(const CodeChoice *choice, uint64_t patience);

void background_forget_after_fork(void);

#endif
