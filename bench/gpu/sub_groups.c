/* What sub-groups gain on a GPU: the sum of each row of a matrix, one work-group to a row, in three
 * ways. An implementation without sub-groups builds only the first. */
#include <stdio.h>
#include <stdlib.h>

#include "device.h"
#include "system.h"

enum { ROW = 256, ROWS = 1 << 19, LAUNCHES = 10, SAMPLES = 15 };

static const struct {
    const char *name;
    const char *options;
    const char *body; /* leaves the sum of `value` in work-item 0 */
} ways[] = {
    {"local_memory", "",
     "local float tree[256];\n"
     "tree[id] = value;\n"
     "for (int half_way = 128; half_way > 0; half_way /= 2) {\n"
     "    barrier(CLK_LOCAL_MEM_FENCE);\n"
     "    if (id < half_way)\n"
     "        tree[id] = value += tree[id + half_way];\n"
     "}\n"},
    {"sub_groups", "-cl-std=CL3.0",
     "local float parts[32];\n"
     "value = sub_group_reduce_add(value);\n"
     "if (get_sub_group_local_id() == 0)\n"
     "    parts[get_sub_group_id()] = value;\n"
     "barrier(CLK_LOCAL_MEM_FENCE);\n"
     "if (get_sub_group_id() == 0)\n"
     "    value = sub_group_reduce_add(id < get_num_sub_groups() ? parts[id] : 0.0f);\n"},
    {"work_group_reduce", "-cl-std=CL3.0", "value = work_group_reduce_add(value);\n"},
};

/* NULL if it does not build. */
static cl_kernel build(const Device *device, size_t way)
{
    const char *parts[] = {
        "kernel void sum_rows(global const float *matrix, global float *sums) {\n"
        "int id = get_local_id(0);\n"
        "float value = matrix[get_global_id(0)];\n",
        ways[way].body, "if (id == 0) sums[get_group_id(0)] = value; }\n"};
    cl_program program = clCreateProgramWithSource(device->context, 3, parts, NULL, NULL);
    cl_int status = clBuildProgram(program, 1, &device->id, ways[way].options, NULL, NULL);
    cl_kernel kernel = status == CL_SUCCESS ? clCreateKernel(program, "sum_rows", NULL) : NULL;
    clReleaseProgram(program);
    return kernel;
}

static double time_launches(const Device *device, cl_kernel kernel)
{
    size_t global = (size_t)ROW * ROWS, local = ROW;
    double samples[SAMPLES];
    for (int sample = 0; sample < SAMPLES; sample++) {
        double start = now_ms();
        for (int launch = 0; launch < LAUNCHES; launch++)
            require(clEnqueueNDRangeKernel(device->queue, kernel, 1, NULL, &global, &local, 0, NULL,
                                           NULL),
                    "clEnqueueNDRangeKernel");
        require(clFinish(device->queue), "clFinish");
        samples[sample] = (now_ms() - start) / LAUNCHES;
    }
    return median(samples, SAMPLES);
}

/* The values are small whole numbers, so every order of adding gives the same sum. */
static void verify(const float *matrix, const float *sums)
{
    for (size_t row = 0; row < ROWS; row++) {
        float sum = 0;
        for (size_t column = 0; column < ROW; column++)
            sum += matrix[row * ROW + column];
        if (sums[row] != sum)
            die("row %zu sums to %g, not %g", row, sum, sums[row]);
    }
}

static void measure_way(const Device *device, size_t way, cl_mem input, const float *matrix)
{
    cl_kernel kernel = build(device, way);
    if (kernel == NULL) {
        printf("%-18s does not build\n", ways[way].name);
        return;
    }
    float *sums = allocate(ROWS * sizeof *sums);
    cl_mem output =
        clCreateBuffer(device->context, CL_MEM_COPY_HOST_PTR, ROWS * sizeof *sums, sums, NULL);
    require(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&input), "clSetKernelArg");
    require(clSetKernelArg(kernel, 1, sizeof(cl_mem), (const void *)&output), "clSetKernelArg");
    double ms = time_launches(device, kernel);
    require(clEnqueueReadBuffer(device->queue, output, CL_TRUE, 0, ROWS * sizeof *sums, sums, 0,
                                NULL, NULL),
            "clEnqueueReadBuffer");
    verify(matrix, sums);
    printf("%-18s %.3f ms\n", ways[way].name, ms);
    clReleaseMemObject(output);
    clReleaseKernel(kernel);
    free(sums);
}

int main(void)
{
    Device device = device_find(CL_DEVICE_TYPE_GPU);
    device_open(&device);
    size_t count = (size_t)ROW * ROWS;
    float *matrix = allocate(count * sizeof *matrix);
    for (size_t index = 0; index < count; index++)
        matrix[index] = (float)(1 + ((uint32_t)index * 2654435761U >> 24));
    cl_mem input =
        clCreateBuffer(device.context, CL_MEM_COPY_HOST_PTR, count * sizeof *matrix, matrix, NULL);
    for (size_t way = 0; way < sizeof ways / sizeof *ways; way++)
        measure_way(&device, way, input, matrix);
    clReleaseMemObject(input);
    free(matrix);
    device_close(&device);
    return 0;
}
