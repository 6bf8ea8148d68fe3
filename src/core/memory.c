/* Makes and destroys memory objects, and keeps their lists of mappings. */
#include "core/memory.h"

#include "core/lock.h"
#include "core/mapped.h"

static void destroy_memory(void *object)
{
    Memory *memory = object;
    mapped_forget(memory->context, memory);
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

Memory *memory_create(Context *context, cl_mem_object_type type, cl_mem_flags flags, size_t size,
                      void *host_pointer)
{
    if (flags & CL_MEM_USE_HOST_PTR)
        return new_memory(context, type, flags, size, host_pointer);

    Storage storage;
    if (!storage_allocate(&storage, size, DEVICE_ALIGNMENT))
        return NULL;
    Memory *memory = new_memory(context, type, flags, size, storage.bytes);
    if (memory != NULL)
        memory->storage = storage;
    else
        storage_free(&storage);
    return memory;
}

Memory *memory_create_view(Memory *parent, cl_mem_object_type type, cl_mem_flags flags,
                           size_t origin, size_t size)
{
    Memory *memory = new_memory(parent->context, type, flags, size, parent->data + origin);
    if (memory != NULL) {
        memory->parent = object_retain(parent);
        memory->origin = origin;
    }
    return memory;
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

bool memory_add_mapping(Memory *memory, void *pointer)
{
    lock_take(LOCK_OBJECTS);
    bool is_added = array_try_push(&memory->mappings, pointer);
    lock_drop(LOCK_OBJECTS);
    return is_added;
}

bool memory_remove_mapping(Memory *memory, void *pointer)
{
    bool is_found = false;
    lock_take(LOCK_OBJECTS);
    FOR_EACH (mapping, &memory->mappings) {
        is_found = *mapping == pointer;
        if (is_found) {
            *mapping = memory->mappings.items[--memory->mappings.count];
            break;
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
