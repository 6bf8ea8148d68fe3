/* Makes and destroys memory objects, and keeps their lists of mappings. */
#include "core/memory.h"

#include <string.h>

#include "core/lock.h"
#include "core/mapped.h"
#include "core/residence.h"

enum { RESERVE_FROM = 64 << 10 };

static void destroy_memory(void *object)
{
    Memory *memory = object;
    mapped_forget(memory->context, memory);
    if (memory->residence != NULL)
        residence_destroy(memory);
    storage_free(&memory->storage);
    farewell_run(&memory->farewells, memory);
    object_release(memory->parent);
    object_release(memory->context);
    array_free(&memory->mappings);
    free(memory);
}

static Memory *new_memory(Context *context, cl_mem_object_type type, cl_mem_flags flags,
                          size_t size, char *data)
{
    Memory *memory = calloc(1, sizeof *memory);
    if (memory == NULL)
        return NULL;
    object_init(&memory->object, OBJECT_MEMORY, destroy_memory);
    memory->context = object_retain(context);
    memory->type = type;
    memory->flags = flags;
    memory->size = size;
    memory->kernel_address = memory->data = data;
    return memory;
}

static Memory *settle(Memory *memory)
{
    if (memory == NULL || memory->context->remote == NULL || residence_create(memory))
        return memory;
    object_release(memory);
    return NULL;
}

/* What lives on a remote device may never touch its room on the host, and may exceed the host's
 * memory. */
static bool find_room(const Context *context, size_t size, Storage *storage)
{
    if (context->remote != NULL && size >= RESERVE_FROM)
        return storage_reserve(storage, size);
    return storage_allocate(storage, size, DEVICE_ALIGNMENT);
}

Memory *memory_create(Context *context, cl_mem_object_type type, cl_mem_flags flags, size_t size,
                      void *host_pointer)
{
    if (flags & CL_MEM_USE_HOST_PTR)
        return settle(new_memory(context, type, flags, size, host_pointer));

    Storage storage;
    if (!find_room(context, size, &storage))
        return NULL;
    Memory *memory = new_memory(context, type, flags, size, storage.bytes);
    if (memory != NULL)
        memory->storage = storage;
    else
        storage_free(&storage);
    return settle(memory);
}

Memory *memory_create_view(Memory *parent, cl_mem_object_type type, cl_mem_flags flags,
                           size_t origin, size_t size)
{
    Memory *memory = new_memory(parent->context, type, flags, size, parent->data + origin);
    if (memory != NULL) {
        memory->parent = object_retain(parent);
        memory->origin = origin;
    }
    return settle(memory);
}

void memory_describe_image(Memory *memory, const Image *image)
{
    memory->image = *image;
    memory->format_word = image_format_word(image->format.image_channel_order,
                                            image->format.image_channel_data_type, memory->size);
    memory->descriptor = (ImageDescriptor){
        .format = memory->format_word,
        .width = (int32_t)image->sides[0],
        .height = (int32_t)image->sides[1],
        .depth = (int32_t)image->sides[2],
        .pixels = (uintptr_t)memory->data,
        .row_pitch = image->row_pitch,
        .slice_pitch = image->slice_pitch,
    };
    memory->kernel_address = &memory->descriptor;
}

bool memory_add_mapping(Memory *memory, const Mapping *mapping)
{
    lock_take(LOCK_OBJECTS);
    bool is_added = array_try_push(&memory->mappings, *mapping);
    lock_drop(LOCK_OBJECTS);
    return is_added;
}

bool memory_remove_mapping(Memory *memory, const void *pointer, Mapping *removed)
{
    bool is_found = false;
    lock_take(LOCK_OBJECTS);
    for (size_t index = memory->mappings.count; index-- > 0 && !is_found;) {
        Mapping *mapping = &memory->mappings.items[index];
        is_found = memory->data + mapping->place.offset == pointer;
        if (is_found) {
            *removed = *mapping;
            memmove(mapping, mapping + 1, (--memory->mappings.count - index) * sizeof *mapping);
        }
    }
    lock_drop(LOCK_OBJECTS);
    return is_found;
}

size_t memory_count_mappings(Memory *memory)
{
    lock_take(LOCK_OBJECTS);
    size_t count = memory->mappings.count;
    lock_drop(LOCK_OBJECTS);
    return count;
}
