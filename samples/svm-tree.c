/* The host links a binary search tree with ordinary pointers, and a kernel follows them. */
#include <err.h>
#include <stdlib.h>

#include "common/sample.h"

static const About about = {
    .summary = "Searches a pointer-linked tree that the host and the device share.",
    .unit = "nodes",
    .default_size = 1 << 16,
    .need = NEED_SVM,
};

typedef struct Node {
    struct Node *children[2]; /* with smaller and with larger keys */
    cl_uint key;
    cl_uint depth; /* left for the kernel to fill in */
} Node;

/* Returns the depth at which the node went in. */
static cl_uint insert(Node **root, Node *node)
{
    cl_uint depth = 0;
    Node **link = root;
    for (; *link != NULL; depth++)
        link = &(*link)->children[node->key > (*link)->key];
    *link = node;
    return depth;
}

/* Coarse-grained memory belongs to the host between a map and an unmap. */
static void map(const Sample *sample, Node *nodes, cl_map_flags flags)
{
    size_t bytes = sample->options.size * sizeof *nodes;
    check(clEnqueueSVMMap(sample->queue, CL_TRUE, flags, nodes, bytes, 0, NULL, NULL),
          "clEnqueueSVMMap");
}

static void unmap(const Sample *sample, Node *nodes)
{
    check(clEnqueueSVMUnmap(sample->queue, nodes, 0, NULL, NULL), "clEnqueueSVMUnmap");
}

int main(int argc, char **argv)
{
    Sample sample = sample_open(&about, argc, argv);
    size_t count = sample.options.size;
    cl_uint *depths = sample_allocate(count, sizeof *depths);
    Node *nodes = clSVMAlloc(sample.context, CL_MEM_READ_WRITE, count * sizeof *nodes, 0);
    if (nodes == NULL)
        errx(EXIT_FAILURE, "clSVMAlloc failed: try a smaller -x");

    map(&sample, nodes, CL_MAP_WRITE);
    Node *root = NULL;
    for (cl_uint i = 0; i < count; i++) {
        /* Multiplying by an odd number scatters the keys and keeps them distinct. */
        nodes[i] = (Node){.key = i * 2654435761u, .depth = CL_UINT_MAX};
        depths[i] = insert(&root, &nodes[i]);
    }
    unmap(&sample, nodes);

    cl_kernel kernel = sample_kernel(&sample, "measure_depths");
    check(clSetKernelArgSVMPointer(kernel, 0, nodes), "clSetKernelArgSVMPointer");
    while (sample_repeat(&sample))
        sample_launch(&sample, kernel, count, NULL);

    map(&sample, nodes, CL_MAP_READ);
    sample_say(&sample, "The last of %zu nodes is at depth %u.\n", count, nodes[count - 1].depth);
    bool correct = true;
    for (size_t i = 0; i < count; i++)
        correct = correct && nodes[i].depth == depths[i];
    unmap(&sample, nodes);

    check(clFinish(sample.queue), "clFinish");
    clReleaseKernel(kernel);
    clSVMFree(sample.context, nodes);
    free(depths);
    return sample_close(&sample, correct);
}
