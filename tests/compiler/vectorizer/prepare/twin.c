/* Builds a twin's kernel, and runs both on buffers that end before a page that is not mapped. */
#include "compiler/vectorizer/prepare/twin.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/text.h"

enum { BUFFERS = 3 };

typedef struct TwinBuffer {
    char *pages;
    size_t length;
    cl_uint *expected;
    cl_mem memory;
} TwinBuffer;

static TwinBuffer open_buffer(size_t words, cl_uint seed)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t bytes = words * sizeof(cl_uint);
    TwinBuffer buffer = {.length = (bytes / page + 2) * page, .expected = test_malloc(bytes)};
    buffer.pages =
        mmap(NULL, buffer.length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(buffer.pages != MAP_FAILED);
    char *end = buffer.pages + buffer.length - page;
    assert_int_equal(mprotect(end, page, PROT_NONE), 0);
    cl_uint *content = (cl_uint *)end - words;
    for (size_t word = 0; word < words; word++) {
        seed = seed * 1664525 + 1013904223;
        content[word] = buffer.expected[word] = seed ^ seed >> 15;
    }
    cl_int status;
    buffer.memory = clCreateBuffer(fixture.context, CL_MEM_USE_HOST_PTR, bytes, content, &status);
    assert_ok(status);
    return buffer;
}

static void check_and_close(TwinBuffer *buffer, const Twin *twin, const TwinLaunch *launch)
{
    cl_uint *found = calloc(launch->words, sizeof *found);
    read_buffer(buffer->memory, launch->words * sizeof *found, found);
    for (size_t word = 0; word < launch->words; word++)
        if (found[word] != buffer->expected[word])
            fail_msg("word %zu is %#x, not %#x, with n = %d and m = %d in\n%s", word, found[word],
                     buffer->expected[word], launch->n, launch->m, twin->body);
    free(found);
    test_free(buffer->expected);
    clReleaseMemObject(buffer->memory);
    munmap(buffer->pages, buffer->length);
}

/* A kernel with a local argument can observe its group, which changes how it is compiled. */
static bool uses_spare(const Twin *twin)
{
    return strstr(twin->body, "spare") != NULL;
}

static void run_both(cl_kernel kernel, const Twin *twin, const TwinLaunch *launch)
{
    TwinBuffer buffers[BUFFERS];
    cl_uint *hosts[BUFFERS];
    for (cl_uint index = 0; index < BUFFERS; index++) {
        buffers[index] = open_buffer(launch->words, index + 1);
        const TwinBuffer *passed = &buffers[index == 1 && launch->a_is_b ? 0 : index];
        hosts[index] = passed->expected;
        set_argument(kernel, index, passed->memory);
    }
    set_argument(kernel, BUFFERS, launch->n);
    set_argument(kernel, BUFFERS + 1, launch->m);
    if (uses_spare(twin))
        assert_ok(clSetKernelArg(kernel, BUFFERS + 2, TWIN_SPARE_WORDS * sizeof(cl_uint), NULL));
    const size_t *global = launch->global;
    size_t offsets[3] = {launch->offset};
    cl_uint dimensions = 1U + (global[1] != 0) + (global[2] != 0);
    assert_ok(clEnqueueNDRangeKernel(fixture.queue, kernel, dimensions, offsets, global,
                                     launch->local[0] != 0 ? launch->local : NULL, 0, NULL, NULL));
    TwinItem id = {.width = (int)global[0]};
    for (id.z = 0; id.z == 0 || id.z < (int)global[2]; id.z++)
        for (id.y = 0; id.y == 0 || id.y < (int)global[1]; id.y++)
            for (id.x = (int)launch->offset; id.x < (int)launch->offset + id.width; id.x++)
                twin->host(hosts[0], hosts[1], hosts[2], launch->n, launch->m, id);
    for (size_t index = 0; index < BUFFERS; index++)
        check_and_close(&buffers[index], twin, launch);
}

void expect_twins_agree(const Twin *twin, const TwinLaunch *launches, size_t count)
{
    Text source = {0};
    text_format(&source,
                "#define AT(type) global type *\n"
                "typedef uchar cl_uchar; typedef uint cl_uint; typedef ulong cl_ulong;"
                "kernel void k(global uint *a, global uint *b, global uint *c, int n, int m%s) {"
                "    struct { int x, y, z, width; } id = {"
                "        get_global_id(0), get_global_id(1), get_global_id(2), get_global_size(0)};"
                "    %s }",
                uses_spare(twin) ? ", local uint *spare" : "", twin->body);
    cl_kernel kernel = build_kernel(text_string(&source), NULL);
    for (size_t index = 0; index < count; index++)
        run_both(kernel, twin, &launches[index]);
    clReleaseKernel(kernel);
    text_free(&source);
}
