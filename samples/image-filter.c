/* Images in place of buffers: the device converts their pixels, and a sampler handles the edges. */
#include <math.h>
#include <stdlib.h>

#include "common/picture.h"

static const About about = {
    .summary = "Finds the edges in a picture.",
    .unit = "pixels on a side",
    .default_size = 512,
    .largest_size = LARGEST_SIDE,
    .need = NEED_IMAGES,
    .output = "edges.png",
    .takes_input = true,
};

/* Rings of red, green and blue, around three centres. */
static Picture draw_rings(size_t side)
{
    Picture picture = picture_create(side, side);
    for (size_t y = 0; y < side; y++) {
        for (size_t x = 0; x < side; x++) {
            for (int colour = 0; colour < 3; colour++) {
                double radius = hypot((double)x / (double)side - 0.3 - 0.2 * colour,
                                      (double)y / (double)side - (colour == 1 ? 0.3 : 0.65));
                picture.pixels[y * side + x].s[colour] = (int)(12 * radius) % 2 == 0 ? 90 : 30;
            }
        }
    }
    return picture;
}

static cl_mem create_image(const Sample *sample, const Picture *picture, cl_mem_flags access)
{
    cl_int status;
    cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                           .image_width = picture->width,
                           .image_height = picture->height};
    cl_mem image = clCreateImage(sample->context, access | CL_MEM_COPY_HOST_PTR, &format, &shape,
                                 picture->pixels, &status);
    check(status, "clCreateImage");
    return image;
}

static size_t step_within(size_t place, int step, size_t size)
{
    return place + step < size ? place + step : place; /* a step below 0 wraps round */
}

static double edge_at(const Picture *source, size_t pixel, int colour)
{
    double across = 0, down = 0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            size_t row = step_within(pixel / source->width, y, source->height);
            size_t column = step_within(pixel % source->width, x, source->width);
            int value = source->pixels[row * source->width + column].s[colour];
            across += value * (y == 0 ? 2 * x : x);
            down += value * (x == 0 ? 2 * y : y);
        }
    }
    return fmin(sqrt(across * across + down * down), 255);
}

int main(int argc, char **argv)
{
    Sample sample = sample_open(&about, argc, argv);
    const char *file = sample.options.input;
    Picture source = file != NULL ? picture_read(file) : draw_rings(sample.options.size);
    Picture edges = picture_create(source.width, source.height);
    size_t origin[3] = {0}, region[3] = {source.width, source.height, 1};
    sample.work = (double)(source.width * source.height);
    sample.work_unit = "pixels";

    cl_mem input = create_image(&sample, &source, CL_MEM_READ_ONLY);
    cl_mem output = create_image(&sample, &edges, CL_MEM_WRITE_ONLY);
    cl_kernel kernel = sample_kernel(&sample, "find_edges");
    SET_ARGUMENT(kernel, 0, input);
    SET_ARGUMENT(kernel, 1, output);

    while (sample_repeat(&sample))
        sample_launch_2d(&sample, kernel, source.width, source.height);
    check(clEnqueueReadImage(sample.queue, output, CL_TRUE, origin, region, 0, 0, edges.pixels, 0,
                             NULL, NULL),
          "clEnqueueReadImage");
    picture_write(&sample, &edges);
    bool correct = sample.options.verify;
    for (size_t i = 0; i < source.width * source.height; i++)
        for (int colour = 0; colour < 3; colour++)
            correct = correct && fabs(edges.pixels[i].s[colour] - edge_at(&source, i, colour)) < 1;

    clReleaseKernel(kernel);
    clReleaseMemObject(input);
    clReleaseMemObject(output);
    free(source.pixels);
    free(edges.pixels);
    return sample_close(&sample, correct);
}
