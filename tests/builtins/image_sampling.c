/* Every addressing and filter mode on every kind of image, against the specification's formulas. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "builtins/launch.h"

enum { POINTS = 400, MAX_PIXELS = 64 };

typedef struct Kind {
    const char *options;
    cl_image_desc shape;
    int dimensions;
    int sides[3]; /* the layers follow the dimensions */
} Kind;

typedef struct Sampler {
    cl_bool is_normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
} Sampler;

static const Kind kinds[] = {
    {"-DKIND=image1d_array_t -DAT=xy",
     {.image_type = CL_MEM_OBJECT_IMAGE1D_ARRAY, .image_width = 5, .image_array_size = 3},
     1,
     {5, 3, 1}},
    {"-DKIND=image2d_t -DAT=xy",
     {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 7, .image_height = 3},
     2,
     {7, 3, 1}},
    {"-DKIND=image2d_array_t -DAT=xyzw",
     {.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY,
      .image_width = 3,
      .image_height = 1,
      .image_array_size = 4},
     2,
     {3, 1, 4}},
    {"-DKIND=image3d_t -DAT=xyzw",
     {.image_type = CL_MEM_OBJECT_IMAGE3D, .image_width = 5, .image_height = 3, .image_depth = 4},
     3,
     {5, 3, 4}},
};

static float pixels[MAX_PIXELS];

/* The index that the addressing mode makes of `index`, or -1 for the border. */
static int address(const Sampler *sampler, int index, int side)
{
    if (sampler->addressing == CL_ADDRESS_CLAMP)
        return index >= 0 && index < side ? index : -1;
    if (sampler->addressing == CL_ADDRESS_CLAMP_TO_EDGE)
        return (int)fmin(fmax(index, 0), side - 1);
    int phase = (index % (2 * side) + 2 * side) % (2 * side);
    if (sampler->addressing == CL_ADDRESS_REPEAT)
        return phase % side;
    return phase < side ? phase : 2 * side - 1 - phase;
}

/* Filters along `axis` and those below it, from the pixel at `start`. */
static double sample(const Kind *kind, const Sampler *sampler, const float at[4], int axis,
                     int start)
{
    if (axis < 0)
        return pixels[start];
    int side = kind->sides[axis];
    if (axis >= kind->dimensions) {
        int layer = (int)fmin(fmax(rintf(at[axis]), 0), side - 1);
        return sample(kind, sampler, at, axis - 1, start * side + layer);
    }
    bool is_linear = sampler->filter == CL_FILTER_LINEAR;
    double position = (sampler->is_normalized ? at[axis] * side : at[axis]) - (is_linear ? 0.5 : 0);
    double fraction = is_linear ? position - floor(position) : 0;
    double sum = 0;
    for (int step = 0; step < 2; step++) {
        int index = address(sampler, (int)floor(position) + step, side);
        if (index >= 0)
            sum += (step == 0 ? 1 - fraction : fraction) *
                   sample(kind, sampler, at, axis - 1, start * side + index);
    }
    return sum;
}

static void check_sampler(const Kind *kind, const Sampler *sampler)
{
    static const char source[] =
        "kernel void test(read_only KIND image, sampler_t sampler, global float4 *points) {"
        "    global float4 *point = points + get_global_id(0);"
        "    point->w = read_imagef(image, sampler, point->AT).x;"
        "}";
    /* Odd multiples of 1/128 are exact, and never on the edge between two pixels. */
    float points[POINTS][4];
    for (int index = 0; index < POINTS * 4; index++) {
        float part = (float)(lrand48() % 320 * 2 - 255) / 128;
        bool is_scaled = !sampler->is_normalized || index % 4 >= kind->dimensions;
        points[index / 4][index % 4] = is_scaled ? 3 * part : part;
    }

    cl_sampler_properties properties[] = {CL_SAMPLER_NORMALIZED_COORDS,
                                          sampler->is_normalized,
                                          CL_SAMPLER_ADDRESSING_MODE,
                                          sampler->addressing,
                                          CL_SAMPLER_FILTER_MODE,
                                          sampler->filter,
                                          0};
    cl_sampler handle = clCreateSamplerWithProperties(fixture.context, properties, NULL);
    cl_image_format format = {CL_R, CL_FLOAT};
    launch_source(source, kind->options, POINTS,
                  ARGUMENTS(IMAGE(format, kind->shape, pixels), VALUE(handle), BUFFER(points)));
    clReleaseSampler(handle);

    for (int index = 0; index < POINTS; index++) {
        const float *at = points[index];
        double wanted = sample(kind, sampler, at, 2, 0);
        if (!(fabs(at[3] - wanted) < 1e-4))
            fail_msg("%s, addressing %#x, filter %#x at (%g, %g, %g): %g, not %g", kind->options,
                     sampler->addressing, sampler->filter, at[0], at[1], at[2], at[3], wanted);
    }
}

static void every_sampler_on_every_kind(void **state)
{
    (void)state;
    static const Sampler modes[] = {
        {CL_FALSE, CL_ADDRESS_CLAMP, 0},          {CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, 0},
        {CL_TRUE, CL_ADDRESS_CLAMP, 0},           {CL_TRUE, CL_ADDRESS_REPEAT, 0},
        {CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, 0},
    };
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        for (size_t mode = 0; mode < 2 * COUNT_OF(modes); mode++) {
            Sampler sampler = modes[mode / 2];
            sampler.filter = mode % 2 == 0 ? CL_FILTER_NEAREST : CL_FILTER_LINEAR;
            check_sampler(&kinds[kind], &sampler);
        }
    }
}

static void wild_coordinates_stay_inside(void **state)
{
    (void)state;
    static const char source[] =
        "constant sampler_t loose = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;"
        "constant sampler_t tiled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | "
        "CLK_FILTER_NEAREST;"
        "kernel void test(read_only image2d_t image, global float *values) {"
        "    float2 at = values[get_global_id(0)];"
        "    values[get_global_id(0)] = min(read_imagef(image, loose, at), read_imagef(image, "
        "tiled, at)).x;"
        "}";
    float values[] = {NAN, INFINITY, -INFINITY, 3e9F, -3e9F, -1e-30F};
    cl_image_format format = {CL_R, CL_FLOAT};
    launch_source(source, "", COUNT_OF(values),
                  ARGUMENTS(IMAGE(format, kinds[1].shape, pixels), BUFFER(values)));
    for (size_t index = 0; index < COUNT_OF(values); index++)
        assert_true(values[index] >= 1 && values[index] <= MAX_PIXELS);
}

int main(void)
{
    for (int index = 0; index < MAX_PIXELS; index++)
        pixels[index] = (float)(1 + index * 29 % MAX_PIXELS);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sampler_on_every_kind),
        cmocka_unit_test(wild_coordinates_stay_inside),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
