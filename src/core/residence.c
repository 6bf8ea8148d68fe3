/* Tracks and moves the bytes of memory objects.
 *
 * Sub-buffers and images made from a buffer share their root's room and its runs, so devices may
 * write different parts of it at once. Bytes pass between two devices by way of the host. */
#include "core/residence.h"

#include <pthread.h>
#include <string.h>

#include "core/holders.h"

enum { HOST = 1 };

static const DeviceStatus no_memory = {CL_OUT_OF_HOST_MEMORY, "memory ran out"};

/* An object's addresses on one device, or 0. Only a root has bytes. */
typedef struct Replica {
    _Atomic uint64_t bytes;
    _Atomic uint64_t descriptor;
} Replica;

struct Residence {
    Memory *root;
    size_t origin;  /* within the root */
    bool is_shared; /* it lies in SVM, which needs no moving */

    /* Of a root. The mutex is held while bytes move. */
    pthread_mutex_t mutex;
    Holders holders;
    _Atomic uint64_t whole; /* the places, if there is just one run; else 0 */
    bool has_tried_pinning;
    bool is_pinned;

    Replica replicas[]; /* by location */
};

static bool hold_first(Residence *residence, const Memory *root)
{
    bool has_content = (root->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0 ||
                       root->type == CL_MEM_OBJECT_PIPE;
    residence->is_shared =
        (root->flags & CL_MEM_USE_HOST_PTR) && svm_block_size(root->context, root->data) != 0;
    atomic_init(&residence->whole, has_content ? HOST : 0);
    return array_try_push(&residence->holders, (HeldRun){root->size, has_content ? HOST : 0});
}

bool residence_create(Memory *memory)
{
    Residence *residence =
        calloc(1, sizeof *residence + memory->context->location_count * sizeof(Replica));
    if (residence == NULL)
        return false;
    pthread_mutex_init(&residence->mutex, NULL);
    memory->residence = residence;
    residence->root = memory;
    if (memory->parent == NULL)
        return hold_first(residence, memory);
    const Residence *parent = memory->parent->residence;
    residence->root = parent->root;
    residence->origin = parent->origin + memory->origin;
    residence->is_shared = parent->is_shared;
    return true;
}

void residence_destroy(Memory *memory)
{
    Residence *residence = memory->residence;
    const Context *context = memory->context;
    for (cl_uint index = 0; index < context->device_count; index++) {
        Device *device = context->devices[index];
        Replica *replica = &residence->replicas[device->location];
        if (replica->bytes != 0)
            device->remote->free(device, replica->bytes);
        if (replica->descriptor != 0)
            device->remote->free(device, replica->descriptor);
    }
    if (residence->is_pinned)
        context->remote->remote->unpin(context->remote, memory->data);
    array_free(&residence->holders);
    pthread_mutex_destroy(&residence->mutex);
    free(residence);
}

uint64_t memory_address_on(const Memory *memory, const Device *device)
{
    const Residence *residence = memory->residence;
    if (residence->is_shared)
        return (uintptr_t)memory->data;
    return residence->root->residence->replicas[device->location].bytes + residence->origin;
}

uint64_t memory_argument_on(const Memory *memory, const Device *device)
{
    return memory_is_image(memory) ? memory->residence->replicas[device->location].descriptor
                                   : memory_address_on(memory, device);
}

/* Of threads that race, the losers give theirs back. */
static DeviceStatus allocate_once(_Atomic uint64_t *slot, Device *device, size_t size,
                                  const void *content)
{
    uint64_t none = 0;
    uint64_t address = 0;
    DeviceStatus status = device->remote->allocate(device, size, &address);
    if (status.code != CL_SUCCESS)
        return status;
    if (content != NULL)
        status = device->remote->upload(device, address, content, size);
    if (status.code != CL_SUCCESS || !atomic_compare_exchange_strong(slot, &none, address))
        device->remote->free(device, address);
    return status;
}

DeviceStatus memory_prepare(Memory *memory, Device *device)
{
    Residence *residence = memory->residence;
    Replica *own = &residence->replicas[device->location];
    Replica *roots = &residence->root->residence->replicas[device->location];
    DeviceStatus status = DEVICE_FINE;
    if (roots->bytes == 0 && !residence->is_shared)
        status = allocate_once(&roots->bytes, device, residence->root->size, NULL);
    if (status.code != CL_SUCCESS || !memory_is_image(memory) || own->descriptor != 0)
        return status;
    ImageDescriptor descriptor = memory->descriptor;
    descriptor.pixels = memory_address_on(memory, device);
    return allocate_once(&own->descriptor, device, sizeof descriptor, &descriptor);
}

static uint64_t place_of(const Device *device)
{
    return device != NULL ? (uint64_t)1 << device->location : HOST;
}

/* Applications ask for CL_MEM_ALLOC_HOST_PTR to get quick transfers, also of other buffers. */
static void pin_once(Memory *root)
{
    Residence *residence = root->residence;
    Device *device = root->context->remote;
    if (!residence->has_tried_pinning && (root->flags & CL_MEM_ALLOC_HOST_PTR) &&
        root->storage.is_reserved)
        residence->is_pinned = device->remote->pin(device, root->data, root->size);
    residence->has_tried_pinning = true;
}

static DeviceStatus bring_run(Memory *root, HeldRun *run, size_t start, Device *device)
{
    DeviceStatus status = DEVICE_FINE;
    size_t size = run->end - start;
    if (run->places == 0 || (run->places & place_of(device)))
        return status;
    for (Device **holder = root->context->devices; !(run->places & HOST); holder++) {
        if (!(run->places & place_of(*holder)))
            continue;
        status = (*holder)->remote->download(*holder, root->data + start,
                                             memory_address_on(root, *holder) + start, size);
        if (status.code != CL_SUCCESS)
            return status;
        run->places |= HOST;
    }
    if (place_of(device) == HOST)
        return status;
    return device->remote->upload(device, memory_address_on(root, device) + start,
                                  root->data + start, size);
}

/* Under the root's mutex. */
static DeviceStatus claim_runs(Memory *root, Device *device, size_t start, size_t end,
                               Access access)
{
    Holders *holders = &root->residence->holders;
    size_t first = 0;
    size_t limit = 0;
    if (!holders_cut(holders, start, &first) || !holders_cut(holders, end, &limit))
        return no_memory;
    for (HeldRun *run = holders->items + first; run < holders->items + limit; run++) {
        DeviceStatus status =
            access != ACCESS_REPLACE ? bring_run(root, run, start, device) : DEVICE_FINE;
        if (status.code != CL_SUCCESS)
            return status;
        run->places = place_of(device) | (access == ACCESS_READ ? run->places : 0);
        start = run->end;
    }
    return DEVICE_FINE;
}

DeviceStatus memory_claim(Memory *memory, Device *device, size_t offset, size_t size, Access access)
{
    Memory *root = memory->residence->root;
    Residence *residence = root->residence;
    uint64_t place = place_of(device);
    uint64_t whole = residence->whole;
    bool is_there = access == ACCESS_READ ? (whole & place) != 0 : whole == place;
    /* The host's claims go on, as the first may pin. */
    if (residence->is_shared || size == 0 || (is_there && device != NULL))
        return DEVICE_FINE;

    size_t start = memory->residence->origin + offset;
    pthread_mutex_lock(&residence->mutex);
    if (device == NULL)
        pin_once(root);
    DeviceStatus status = claim_runs(root, device, start, start + size, access);
    holders_join(&residence->holders);
    residence->whole = residence->holders.count == 1 ? residence->holders.items[0].places : 0;
    pthread_mutex_unlock(&residence->mutex);
    return status;
}

void memory_initialize(Memory *buffer, const void *content)
{
    Device *device = buffer->context->device_count == 1 ? buffer->context->remote : NULL;
    bool is_on_device =
        device != NULL && !(buffer->flags & CL_MEM_ALLOC_HOST_PTR) &&
        memory_prepare(buffer, device).code == CL_SUCCESS &&
        device->remote->upload(device, memory_address_on(buffer, device), content, buffer->size)
                .code == CL_SUCCESS &&
        memory_claim(buffer, device, 0, buffer->size, ACCESS_REPLACE).code == CL_SUCCESS;
    if (!is_on_device)
        memcpy(buffer->data, content, buffer->size);
}
