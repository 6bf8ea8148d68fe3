/* One list for the process, as few objects are mapped at a time. */
#include "core/mapped.h"

#include "core/lock.h"

static MappedList all; /* under LOCK_OBJECTS */

static bool is_checked(const Context *context)
{
    return context->devices[0]->root->checks != CHECK_NOTHING;
}

/* If memory has run out, this map goes unchecked. */
void mapped_add(const Context *context, const void *owner, const void *pointer, Bytes object,
                cl_map_flags flags)
{
    if (!is_checked(context))
        return;
    bool writes = (flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0;
    Mapped mapped = {owner, pointer, (uintptr_t)object.data, object.length,
                     writes ? MAPPED_FOR_WRITING : MAPPED_FOR_READING};
    lock_take(LOCK_OBJECTS);
    (void)array_try_push(&all, mapped);
    lock_drop(LOCK_OBJECTS);
}

/* Removes the first with this pointer, or with NULL every one of the owner's. */
static void remove_from_list(const void *owner, const void *pointer)
{
    lock_take(LOCK_OBJECTS);
    for (size_t index = all.count; index-- > 0;) {
        if (all.items[index].owner != owner ||
            (pointer != NULL && all.items[index].pointer != pointer))
            continue;
        all.items[index] = all.items[--all.count];
        if (pointer != NULL)
            break;
    }
    lock_drop(LOCK_OBJECTS);
}

void mapped_remove(const Context *context, const void *owner, const void *pointer)
{
    if (is_checked(context))
        remove_from_list(owner, pointer);
}

void mapped_forget(const Context *context, const void *owner)
{
    mapped_remove(context, owner, NULL);
}

bool mapped_snapshot(MappedList *list)
{
    bool is_complete = true;
    lock_take(LOCK_OBJECTS);
    FOR_EACH (mapped, &all)
        is_complete = is_complete && array_try_push(list, *mapped);
    lock_drop(LOCK_OBJECTS);
    return is_complete;
}

MapState mapped_state(const MappedList *list, uintptr_t start, uint64_t size)
{
    MapState state = NOT_MAPPED;
    FOR_EACH (mapped, list) {
        bool overlaps = mapped->start - start < size || start - mapped->start < mapped->size;
        if (overlaps && mapped->state > state)
            state = mapped->state;
    }
    return state;
}
