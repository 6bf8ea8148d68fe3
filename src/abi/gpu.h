/* How the driver calls a GPU kernel. This header is both C and OpenCL C.
 *
 * The kernel keeps its own parameters, except that a local argument is the 32-bit offset of its
 * memory among the local arguments, and takes a GpuLaunch after them. One range may take several
 * launches, as the groups of a launch all have one size and their number is bounded. */
#ifndef CLEAT_ABI_GPU_H
#define CLEAT_ABI_GPU_H

#include "abi/integers.h"

enum {
    GPU_MAX_GROUP_SIZE = 1024,
    GPU_WARP_SIZE = 32,
    GPU_LOCAL_ALIGNMENT = 128,
    GPU_PRINT_BYTES = 16 << 20,
    GPU_MAX_ARGUMENT_BYTES = 4096, /* without the GpuLaunch */
};

#define GPU_ENTRY_PREFIX "cleat_kernel_"

/* The first line of a kernel's PTX: the name of its entry point, and how many bytes of its local
 * variables precede the local arguments in dynamic shared memory. A flat kernel may add the axes
 * along which many of its accesses are neighbours, as in "yx". A module of several kernels has a
 * line for each. */
#define PTX_HEADING "// cleat entry "

/* A kernel whose body opens with this line may start before the one ahead of it has ended. */
#define PTX_AWAITS_PREDECESSOR "\tgriddepcontrol.wait; // cleat: may overlap\n"

/* Dimensions past `dimensions` have size 1 and offset 0. */
typedef struct GpuLaunch {
    uint64_t first_id[3];    /* the global id of this launch's first work-item */
    uint64_t first_group[3]; /* and its group id */
    uint64_t global_size[3];
    uint64_t global_offset[3];
    uint64_t group_count[3];
    uint32_t local_size[3]; /* as enqueued */
    uint32_t dimensions;
    uint32_t groups_ahead[3]; /* from a group to one that starts about when it ends */
    uint32_t padding;
    uint64_t globals; /* address of the program-scope variables, or 0 */
    uint64_t prints;  /* address of a PrintBuffer, or 0 */
} GpuLaunch;

/* Calls of printf, each a PrintRecord, in up to GPU_PRINT_BYTES that follow this. */
typedef struct PrintBuffer {
    uint64_t used;
    uint64_t lost; /* calls that found no room */
} PrintBuffer;

/* It is followed by the PrintfCall of abi/service.h, and then by copies of the format and of the
 * strings that it prints. The call holds those as offsets from the record's start, and the shape of
 * such an argument has PRINT_IS_OFFSET. */
typedef struct PrintRecord {
    uint64_t size; /* a multiple of 8 */
} PrintRecord;

enum { PRINT_IS_OFFSET = 1 << 24 };

#endif
