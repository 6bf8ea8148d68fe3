/* Runs parts of tests in child processes, and looks at the process from inside. */
#ifndef CLEAT_TESTS_GUEST_CHILD_H
#define CLEAT_TESTS_GUEST_CHILD_H

#include "support/fixture.h"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED 1
#elif defined(__has_feature)
#define IS_SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define IS_SANITIZED 0
#endif

/* Forks, and fails the test unless `body` returns or exits with 0 within a minute. */
void assert_child_succeeds(void (*body)(void));

/* Builds a kernel, runs it on enough work-items for every thread, and checks the results. */
void assert_kernels_work(void);

/* A number from /proc/self/status, such as "Threads:" or "VmRSS:" (in KiB). */
long process_status(const char *label);

#endif
