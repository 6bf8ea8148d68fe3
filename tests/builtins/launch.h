/* Runs a kernel on the host's own arrays, which hold the results when the call returns. */
#ifndef CLEAT_TESTS_BUILTINS_LAUNCH_H
#define CLEAT_TESTS_BUILTINS_LAUNCH_H

#include "support/fixture.h"

typedef struct Argument {
    void *data; /* NULL ends a list */
    size_t size;
    bool is_value;
    const cl_image_format *format; /* for an image */
    const cl_image_desc *shape;
} Argument;

#define BUFFER(array) {.data = (array), .size = sizeof(array)}
#define VALUE(variable) {.data = &(variable), .size = sizeof(variable), .is_value = true}
#define IMAGE(image_format, image_shape, pixels)                                                   \
    {.data = (pixels), .format = &(image_format), .shape = &(image_shape)}
#define ARGUMENTS(...) ((const Argument[]){__VA_ARGS__, {0}})

/* `sizes` is the global size in three dimensions, then the local size or zeros. */
void launch(cl_program program, const char *kernel, const size_t sizes[6],
            const Argument *arguments);

/* Builds `source` and runs its kernel `test` over one dimension. */
void launch_source(const char *source, const char *options, size_t count,
                   const Argument *arguments);

#endif
