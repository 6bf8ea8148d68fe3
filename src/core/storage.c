/* Allocates within a budget, and places large blocks for speed. */
#include "core/storage.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    PAGE = 4 << 10,
    HUGE_PAGE = 2 << 20,
    SLACK = 128, /* whole vectors may be read at the end */

    /* Arrays that a kernel walks in step compete for cache sets, and their loads falsely wait for
     * each other's stores, if their addresses agree in the low bits. So starts are staggered. */
    STAGGER_FROM = 64 << 10,
    STAGGER_STEP = 5 * 256,
    STAGGER_PLACES = 16,
};

static uint64_t budget;
static _Atomic uint64_t used;
static atomic_uint staggered_count;

void storage_set_budget(uint64_t bytes)
{
    budget = bytes;
}

static bool charge(size_t size)
{
    uint64_t before = atomic_load(&used);
    while (size <= budget - before) {
        if (atomic_compare_exchange_weak(&used, &before, before + size))
            return true;
    }
    return false;
}

bool storage_allocate(Storage *storage, size_t size, size_t alignment)
{
    if (!charge(size))
        return false;
    size_t offset = 0;
    if (size >= STAGGER_FROM) {
        size_t place = atomic_fetch_add(&staggered_count, 1) % STAGGER_PLACES;
        offset = place * STAGGER_STEP & ~(alignment - 1);
        size_t boundary = size >= HUGE_PAGE ? HUGE_PAGE : PAGE;
        alignment = alignment > boundary ? alignment : boundary;
    }

    /* Aligned by hand: malloc reuses a freed block, and so saves page faults, more readily than
     * posix_memalign does. The budget keeps the sum from wrapping. */
    char *block = malloc(alignment + offset + size + SLACK);
    if (block == NULL) {
        atomic_fetch_sub(&used, size);
        return false;
    }
    char *start = block + (-(uintptr_t)block & (alignment - 1));
    if (size >= HUGE_PAGE)
        madvise(start, (offset + size) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    *storage = (Storage){start + offset, size, block, false};
    return true;
}

bool storage_reserve(Storage *storage, size_t size)
{
    void *block = mmap(NULL, size + SLACK, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (block == MAP_FAILED)
        return false;
    if (size >= HUGE_PAGE)
        madvise(block, size, MADV_HUGEPAGE);
    *storage = (Storage){block, size, block, true};
    return true;
}

void storage_free(Storage *storage)
{
    if (storage->is_reserved) {
        munmap(storage->block, storage->size + SLACK);
    } else {
        free(storage->block);
        atomic_fetch_sub(&used, storage->size);
    }
    *storage = (Storage){0};
}
