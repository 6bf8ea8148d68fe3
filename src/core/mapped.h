/* The memory that the host has mapped, kept only while kernels are checked.
 *
 * A map counts from its enqueue call until that of its unmap. It covers its whole object, as the
 * specification has it, and so whatever else shares those bytes. */
#ifndef CLEAT_CORE_MAPPED_H
#define CLEAT_CORE_MAPPED_H

#include "base/array.h"
#include "core/context.h"

/* Each forbids a kernel more than the one before. */
typedef enum MapState { NOT_MAPPED, MAPPED_FOR_READING, MAPPED_FOR_WRITING } MapState;

typedef struct Mapped {
    const void *owner;   /* a memory object, or the start of an SVM block */
    const void *pointer; /* by which it will be unmapped */
    uintptr_t start;
    size_t size;
    MapState state;
} Mapped;

typedef ARRAY_OF(Mapped) MappedList;

/* These do nothing unless the context's kernels are checked. */
void mapped_add(const Context *context, const void *owner, const void *pointer, Bytes object,
                cl_map_flags flags);
void mapped_remove(const Context *context, const void *owner, const void *pointer);
void mapped_forget(const Context *context, const void *owner);

/* Appends all that is mapped now. False if memory ran out. */
bool mapped_snapshot(MappedList *list);

MapState mapped_state(const MappedList *list, uintptr_t start, uint64_t size);

#endif
