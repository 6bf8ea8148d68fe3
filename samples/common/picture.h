/* Pictures in host memory, and PNG files of them. Any failure ends the program with a message. */
#ifndef SAMPLES_COMMON_PICTURE_H
#define SAMPLES_COMMON_PICTURE_H

#include "common/sample.h"

enum { LARGEST_SIDE = 8192 };

typedef struct Picture {
    size_t width, height;
    cl_uchar4 *pixels; /* red, green, blue and alpha, row by row from the top; the owner frees it */
} Picture;

Picture picture_create(size_t width, size_t height);
Picture picture_read(const char *path);

/* Writes the sample's output file, and says so. */
void picture_write(const Sample *sample, const Picture *picture);

#endif
