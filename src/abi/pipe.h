/* Pipes as kernels see them, in C and in OpenCL C. A pipe argument is the address of pipe_size
 * bytes, aligned to PIPE_ALIGNMENT. The driver zeroes the header and sets its two sizes; the rest
 * may hold anything. Layouts are the same for 32- and 64-bit processes. */
#ifndef CLEAT_ABI_PIPE_H
#define CLEAT_ABI_PIPE_H

#include "abi/integers.h"

enum { PIPE_ALIGNMENT = 128 };

/* Counts of packets since the pipe was made. Reservations are committed in any order, so the other
 * end sees them when none is open: then `committed` has caught up with `reserved`. */
typedef struct PipeEnd {
    uint64_t reserved;
    uint64_t committed;
    uint64_t published;
    uint64_t padding[4]; /* the ends' counts lie in different cache lines */
} PipeEnd;

/* After the header come the packets, and then for each packet a uint32_t: the length of the open
 * reservation that starts there. */
typedef struct PipeHeader {
    uint64_t packet_size;
    PipeEnd writers;
    uint64_t capacity; /* in packets */
    PipeEnd readers;
} PipeHeader;

static inline uint64_t pipe_lengths_offset(uint64_t packet_size, uint64_t capacity)
{
    uint64_t words = (packet_size * capacity + sizeof(uint32_t) - 1) / sizeof(uint32_t);
    return sizeof(PipeHeader) + words * sizeof(uint32_t);
}

static inline uint64_t pipe_size(uint64_t packet_size, uint64_t capacity)
{
    return pipe_lengths_offset(packet_size, capacity) + capacity * sizeof(uint32_t);
}

#endif
