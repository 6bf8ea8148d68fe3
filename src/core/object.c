/* Reference counting and destructor callbacks for every kind of handle. */
#include "core/object.h"

#include <stdlib.h>

struct Farewell {
    Farewell *next;
    FarewellFunction *function;
    void *user_data;
};

const void *object_dispatch;

void object_init(Object *object, ObjectKind kind, ObjectDestructor *destroy)
{
    object->dispatch = object_dispatch;
    object->kind = kind;
    atomic_init(&object->references, 1);
    object->destroy = destroy;
}

void *object_retain(void *handle)
{
    Object *object = handle;
    if (object != NULL && object->destroy != NULL)
        atomic_fetch_add_explicit(&object->references, 1, memory_order_relaxed);
    return handle;
}

void object_release(void *handle)
{
    Object *object = handle;
    if (object == NULL || object->destroy == NULL)
        return;
    if (atomic_fetch_sub_explicit(&object->references, 1, memory_order_acq_rel) != 1)
        return;
    /* A stale handle is then refused, for as long as its memory is not reused. */
    object->kind = OBJECT_DESTROYED;
    object->destroy(object);
}

/* Adds `change` to the count, unless the count is `unless`. */
static bool change_count(Object *object, unsigned change, unsigned unless)
{
    unsigned count = atomic_load(&object->references);
    while (count != unless) {
        if (atomic_compare_exchange_weak(&object->references, &count, count + change))
            return true;
    }
    return false;
}

void *object_try_retain(void *handle)
{
    return handle != NULL && change_count(handle, 1, 0) ? handle : NULL;
}

bool object_release_unless_last(void *handle)
{
    return change_count(handle, -1U, 1);
}

cl_uint object_references(const void *handle)
{
    const Object *object = handle;
    return atomic_load_explicit(&object->references, memory_order_relaxed);
}

bool farewell_add(FarewellList *list, FarewellFunction *function, void *user_data)
{
    Farewell *farewell = malloc(sizeof *farewell);
    if (farewell == NULL)
        return false;
    *farewell = (Farewell){atomic_load(list), function, user_data};
    while (!atomic_compare_exchange_weak(list, &farewell->next, farewell)) {
    }
    return true;
}

void farewell_run(FarewellList *list, void *handle)
{
    Farewell *farewell = atomic_exchange(list, NULL);
    while (farewell != NULL) {
        Farewell *next = farewell->next;
        farewell->function(handle, farewell->user_data);
        free(farewell);
        farewell = next;
    }
}
