/* Allocation for Cleat's own programs, which end with a message when memory runs out. Code that
 * loads into an application must never do that, and checks malloc's result instead. */
#ifndef CLEAT_BASE_ALLOCATE_H
#define CLEAT_BASE_ALLOCATE_H

#include <stddef.h>

__attribute__((noreturn)) void out_of_memory(void);

/* Zeroed memory for `count` elements; never NULL. */
void *allocate(size_t count, size_t element_size) __attribute__((malloc, returns_nonnull));

char *copy_string(const char *string) __attribute__((malloc, returns_nonnull));

#endif
