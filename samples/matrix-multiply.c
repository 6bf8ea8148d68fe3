/* A launch in two dimensions, whose work-groups share tiles of their inputs in local memory. */
#include <stdlib.h>

#include "common/sample.h"

static const About about = {
    .summary = "Multiplies two square matrices, a tile at a time.",
    .unit = "rows",
    .default_size = 512,
    .largest_size = 8192,
};

enum { TILE = 16 }; /* as in matrix-multiply.cl */

/* Small whole numbers add up exactly in any order, so the check needs no tolerance. */
static float *random_matrix(size_t size)
{
    float *matrix = sample_allocate(size * size, sizeof *matrix);
    for (size_t i = 0; i < size * size; i++)
        matrix[i] = (float)(sample_random() >> 28) - 8;
    return matrix;
}

static bool is_product(const float *left, const float *right, const float *product, size_t size)
{
    for (size_t row = 0; row < size; row++) {
        for (size_t column = 0; column < size; column++) {
            float sum = 0;
            for (size_t i = 0; i < size; i++)
                sum += left[row * size + i] * right[i * size + column];
            if (product[row * size + column] != sum)
                return false;
        }
    }
    return true;
}

int main(int argc, char **argv)
{
    Sample sample = sample_open(&about, argc, argv);
    cl_uint size = sample.options.size;
    size_t bytes = sizeof(float) * size * size;
    float *left = random_matrix(size), *right = random_matrix(size);
    float *product = sample_allocate(bytes, 1);
    sample.work = (double)size * size * size;
    sample.work_unit = "multiply-adds";

    cl_mem left_buffer = sample_buffer(&sample, bytes, left);
    cl_mem right_buffer = sample_buffer(&sample, bytes, right);
    cl_mem product_buffer = sample_buffer(&sample, bytes, NULL);
    cl_kernel kernel = sample_kernel(&sample, "multiply");
    SET_ARGUMENT(kernel, 0, left_buffer);
    SET_ARGUMENT(kernel, 1, right_buffer);
    SET_ARGUMENT(kernel, 2, product_buffer);
    SET_ARGUMENT(kernel, 3, size);

    /* The range is rounded up to whole work-groups. */
    size_t side = (sample.options.size + TILE - 1) / TILE * TILE;
    size_t items[2] = {side, side}, group[2] = {TILE, TILE};
    while (sample_repeat(&sample))
        check(clEnqueueNDRangeKernel(sample.queue, kernel, 2, NULL, items, group, 0, NULL, NULL),
              "clEnqueueNDRangeKernel");
    sample_read(&sample, product_buffer, bytes, product);
    sample_say(&sample, "The %u by %u product begins with %g.\n", size, size, product[0]);
    bool correct = sample.options.verify && is_product(left, right, product, size);

    clReleaseKernel(kernel);
    clReleaseMemObject(left_buffer);
    clReleaseMemObject(right_buffer);
    clReleaseMemObject(product_buffer);
    free(left);
    free(right);
    free(product);
    return sample_close(&sample, correct);
}
