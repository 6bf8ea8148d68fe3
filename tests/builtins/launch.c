/* Wraps host arrays as memory objects around one launch. */
#include "builtins/launch.h"

enum { MAX_ARGUMENTS = 8 };

static cl_mem wrap(const Argument *argument)
{
    if (argument->format == NULL)
        return make_buffer(argument->size, argument->data);
    cl_int status = 0;
    cl_mem memory = clCreateImage(fixture.context, CL_MEM_COPY_HOST_PTR, argument->format,
                                  argument->shape, argument->data, &status);
    assert_ok(status);
    return memory;
}

static cl_int read_back(const Argument *argument, cl_mem memory)
{
    const cl_image_desc *shape = argument->shape;
    if (shape == NULL)
        return clEnqueueReadBuffer(fixture.queue, memory, CL_TRUE, 0, argument->size,
                                   argument->data, 0, NULL, NULL);
    size_t origin[3] = {0};
    size_t region[3] = {shape->image_width, 1, 1};
    size_t *next_side = &region[1];
    if (shape->image_height != 0)
        *next_side++ = shape->image_height;
    if (shape->image_depth + shape->image_array_size != 0)
        *next_side = shape->image_depth + shape->image_array_size;
    return clEnqueueReadImage(fixture.queue, memory, CL_TRUE, origin, region, 0, 0, argument->data,
                              0, NULL, NULL);
}

void launch(cl_program program, const char *name, const size_t sizes[6], const Argument *arguments)
{
    cl_int status = 0;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    assert_ok(status);
    cl_mem memories[MAX_ARGUMENTS] = {0};
    for (cl_uint index = 0; arguments[index].data != NULL; index++) {
        const Argument *argument = &arguments[index];
        memories[index] = argument->is_value ? NULL : wrap(argument);
        status = argument->is_value
                     ? clSetKernelArg(kernel, index, argument->size, argument->data)
                     : clSetKernelArg(kernel, index, sizeof(cl_mem), (void *)&memories[index]);
        assert_ok(status);
    }
    assert_ok(clEnqueueNDRangeKernel(fixture.queue, kernel, 3, NULL, sizes,
                                     sizes[3] != 0 ? sizes + 3 : NULL, 0, NULL, NULL));
    assert_ok(clFinish(fixture.queue));
    for (size_t index = 0; index < MAX_ARGUMENTS; index++) {
        if (memories[index] != NULL) {
            assert_ok(read_back(&arguments[index], memories[index]));
            clReleaseMemObject(memories[index]);
        }
    }
    clReleaseKernel(kernel);
}

void launch_source(const char *source, const char *options, size_t count, const Argument *arguments)
{
    cl_program program = build_program(source, options);
    launch(program, "test", (const size_t[6]){count, 1, 1}, arguments);
    clReleaseProgram(program);
}
