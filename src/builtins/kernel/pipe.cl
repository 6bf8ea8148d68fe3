/* Pipes, under the names that Clang calls. Nothing here waits for another work-item, which may be a
 * lane of the same vector. A reservation is the slot of its first packet. */
#include "builtins/types.h"

#include "abi/pipe.h"

typedef global PipeHeader *Pipe;

COLLECTIVE uint work_group_reduce_max(uint value);
COLLECTIVE uint sub_group_reduce_max(uint value);

HELPER ulong load(global ulong *count)
{
    return __atomic_load_n(count, __ATOMIC_SEQ_CST);
}

HELPER global uint *lengths_of(Pipe header)
{
    ulong offset = pipe_lengths_offset(header->packet_size, header->capacity);
    return (global uint *)((global uchar *)header + offset);
}

HELPER global uchar *packet_of(Pipe header, Reservation first, uint index)
{
    ulong slot = (ulong)first + index;
    slot -= slot >= header->capacity ? header->capacity : 0;
    return (global uchar *)(header + 1) + slot * header->packet_size;
}

/* `end` may run `lead` packets ahead of what `other` has published. */
static Reservation reserve(Pipe header, global PipeEnd *end, global PipeEnd *other, ulong lead,
                           uint count)
{
    ulong first = load(&end->reserved);
    do {
        if (count == 0 || first + count > load(&other->published) + lead)
            return NO_RESERVATION;
    } while (!__atomic_compare_exchange_n(&end->reserved, &first, first + count, false,
                                          __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
    uint slot = first % header->capacity;
    lengths_of(header)[slot] = count;
    return slot;
}

static void commit(Pipe header, global PipeEnd *end, Reservation first)
{
    if (first == NO_RESERVATION)
        return;
    ulong count = lengths_of(header)[first];
    ulong committed = __atomic_add_fetch(&end->committed, count, __ATOMIC_SEQ_CST);
    if (committed == load(&end->reserved))
        __atomic_fetch_max(&end->published, committed, __ATOMIC_SEQ_CST);
}

HELPER bool holds(Pipe header, Reservation first, uint index)
{
    return first != NO_RESERVATION && index < lengths_of(header)[first];
}

BUILTIN bool is_valid_reserve_id(Reservation reservation)
{
    return reservation != NO_RESERVATION;
}

Reservation __reserve_read_pipe(Pipe header, uint count, uint size, uint alignment)
{
    return reserve(header, &header->readers, &header->writers, 0, count);
}

Reservation __reserve_write_pipe(Pipe header, uint count, uint size, uint alignment)
{
    return reserve(header, &header->writers, &header->readers, header->capacity, count);
}

void __commit_read_pipe(Pipe header, Reservation first, uint size, uint alignment)
{
    commit(header, &header->readers, first);
}

void __commit_write_pipe(Pipe header, Reservation first, uint size, uint alignment)
{
    commit(header, &header->writers, first);
}

/* A kernel's packet type must not overrun the packets that the pipe was made with. */
int __read_pipe_4(Pipe header, Reservation first, uint index, generic void *packet, uint size,
                  uint alignment)
{
    if (!holds(header, first, index) || size > header->packet_size)
        return -1;
    __builtin_memcpy(packet, packet_of(header, first, index), size);
    return 0;
}

int __write_pipe_4(Pipe header, Reservation first, uint index, const generic void *packet,
                   uint size, uint alignment)
{
    if (!holds(header, first, index) || size > header->packet_size)
        return -1;
    __builtin_memcpy(packet_of(header, first, index), packet, size);
    return 0;
}

/* One work-item reserves or commits for its group. The barrier puts the group's packets first. */
#define DEFINE_GROUP_FORMS(group, direction, is_leader, barrier)                                   \
    CLEAT_COLLECTIVE Reservation __##group##_reserve_##direction##_pipe(Pipe header, uint count,   \
                                                                        uint size, uint alignment) \
    {                                                                                              \
        uint first = 0;                                                                            \
        if (is_leader)                                                                             \
            first = __reserve_##direction##_pipe(header, count, size, alignment);                  \
        return group##_reduce_max(first);                                                          \
    }                                                                                              \
    CLEAT_COLLECTIVE void __##group##_commit_##direction##_pipe(Pipe header, Reservation first,    \
                                                                uint size, uint alignment)         \
    {                                                                                              \
        barrier();                                                                                 \
        if (is_leader)                                                                             \
            __commit_##direction##_pipe(header, first, size, alignment);                           \
    }

#define DEFINE_DIRECTION(direction, access)                                                        \
    int __##direction##_pipe_2(Pipe header, generic void *packet, uint size, uint alignment)       \
    {                                                                                              \
        if (size > header->packet_size)                                                            \
            return -1;                                                                             \
        Reservation first = __reserve_##direction##_pipe(header, 1, size, alignment);              \
        int status = __##direction##_pipe_4(header, first, 0, packet, size, alignment);            \
        __commit_##direction##_pipe(header, first, size, alignment);                               \
        return status;                                                                             \
    }                                                                                              \
    uint __get_pipe_num_packets_##access(Pipe header, uint size, uint alignment)                   \
    {                                                                                              \
        ulong taken = load(&header->readers.reserved);                                             \
        return MIN(load(&header->writers.published) - taken, header->capacity);                    \
    }                                                                                              \
    uint __get_pipe_max_packets_##access(Pipe header, uint size, uint alignment)                   \
    {                                                                                              \
        return header->capacity;                                                                   \
    }                                                                                              \
    DEFINE_GROUP_FORMS(work_group, direction,                                                      \
                       __cleat_sub_group_id() + __cleat_sub_group_lane() == 0, __cleat_barrier)    \
    DEFINE_GROUP_FORMS(sub_group, direction, __cleat_sub_group_lane() == 0,                        \
                       __cleat_sub_group_barrier)

DEFINE_DIRECTION(read, ro)
DEFINE_DIRECTION(write, wo)
