/* A launch in two dimensions, whose work-items loop for very different lengths of time. */
#include <math.h>
#include <stdlib.h>

#include "common/picture.h"

static const About about = {
    .summary = "Draws the Mandelbrot set.",
    .unit = "pixels on a side",
    .default_size = 768,
    .largest_size = LARGEST_SIDE,
    .output = "mandelbrot.png",
};

static const cl_float2 corner = {{-2.1f, -1.35f}};
static const cl_float extent = 2.7f;
static const cl_uint most_steps = 256;

static cl_uint count_steps(size_t x, size_t y, float pixel_size)
{
    float c_real = corner.s[0] + (float)x * pixel_size, real = 0;
    float c_imaginary = corner.s[1] + (float)y * pixel_size, imaginary = 0;
    cl_uint steps = 0;
    for (; steps < most_steps && real * real + imaginary * imaginary <= 4; steps++) {
        float next_real = real * real - imaginary * imaginary + c_real;
        imaginary = 2 * real * imaginary + c_imaginary;
        real = next_real;
    }
    return steps;
}

/* The set itself is black. Around it, blue turns to white as points take longer to escape. */
static cl_uchar4 colour_of(cl_uint steps)
{
    double glow = steps == most_steps ? 0 : fmin(steps / 48.0, 1);
    return (cl_uchar4){{255 * glow * glow, 255 * glow, 255 * sqrt(glow), 255}};
}

int main(int argc, char **argv)
{
    Sample sample = sample_open(&about, argc, argv);
    size_t side = sample.options.size, pixels = side * side;
    cl_uint *counts = sample_allocate(pixels, sizeof *counts);
    cl_float pixel_size = extent / (float)side;
    sample.work = (double)pixels;
    sample.work_unit = "pixels";

    cl_mem output = sample_buffer(&sample, pixels * sizeof *counts, NULL);
    cl_kernel kernel = sample_kernel(&sample, "count_steps");
    SET_ARGUMENT(kernel, 0, output);
    SET_ARGUMENT(kernel, 1, corner);
    SET_ARGUMENT(kernel, 2, pixel_size);
    SET_ARGUMENT(kernel, 3, most_steps);

    while (sample_repeat(&sample))
        sample_launch_2d(&sample, kernel, side, side);
    sample_read(&sample, output, pixels * sizeof *counts, counts);
    Picture picture = picture_create(side, side);
    bool correct = sample.options.verify;
    for (size_t i = 0; i < pixels; i++) {
        picture.pixels[i] = colour_of(counts[i]);
        correct = correct && counts[i] == count_steps(i % side, i / side, pixel_size);
    }
    picture_write(&sample, &picture);

    clReleaseKernel(kernel);
    clReleaseMemObject(output);
    free(picture.pixels);
    free(counts);
    return sample_close(&sample, correct);
}
