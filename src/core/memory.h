/* Memory objects: buffers, images and pipes. */
#ifndef CLEAT_CORE_MEMORY_H
#define CLEAT_CORE_MEMORY_H

#include "core/context.h"

typedef struct _cl_mem Memory;

struct _cl_mem {
    Object object;
    Context *context;
    cl_mem_object_type type;
    cl_mem_flags flags; /* with what it inherits from its parent */
    size_t size;
    char *data; /* its bytes in host memory */

    /* What a kernel on the host receives: `data` for a buffer, else the address of a descriptor. */
    void *kernel_address;
    uint32_t format_word; /* of an image: see abi/image.h */
};

/* The size of the SVM allocation of `context` that holds `pointer`, or 0 if none does. */
size_t svm_block_size(Context *context, const void *pointer);

#endif
