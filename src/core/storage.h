/* Host memory for buffers, images, pipes and SVM. */
#ifndef CLEAT_CORE_STORAGE_H
#define CLEAT_CORE_STORAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Storage {
    char *bytes;
    size_t size;
    void *block; /* what holds them */
    bool is_reserved;
} Storage;

/* Call once. Linux grants memory that it does not have, and kills the process that touches it. So
 * allocations fail when together they would pass this many bytes. */
void storage_set_budget(uint64_t bytes);

/* `alignment` is a power of two. The content is undefined. */
bool storage_allocate(Storage *storage, size_t size, size_t alignment);

/* Whole pages, which take memory only once they are touched and are outside the budget. */
bool storage_reserve(Storage *storage, size_t size);

/* Accepts a zeroed Storage. */
void storage_free(Storage *storage);

#endif
