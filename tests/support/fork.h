/* Forks a test, also under a sanitizer. */
#ifndef CLEAT_TESTS_SUPPORT_FORK_H
#define CLEAT_TESTS_SUPPORT_FORK_H

#include <sys/types.h>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED 1
#elif defined(__has_feature)
#define IS_SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define IS_SANITIZED 0
#endif

/* Returns as `fork` does, and fails the test if it cannot. The child has a minute to live.
 * `spinning` is the number of threads that the test keeps inside a kernel. */
pid_t fork_test(unsigned spinning);

#endif
