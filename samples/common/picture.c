/* Pictures in host memory, and PNG files of them. */
#include "common/picture.h"

#include <err.h>
#include <png.h>
#include <stdlib.h>

Picture picture_create(size_t width, size_t height)
{
    return (Picture){width, height, sample_allocate(width * height, sizeof(cl_uchar4))};
}

Picture picture_read(const char *path)
{
    png_image file = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&file, path))
        errx(BAD_USAGE, "cannot read %s: %s", path, file.message);
    if (file.width > LARGEST_SIDE || file.height > LARGEST_SIDE)
        errx(BAD_USAGE, "%s has a side longer than %d pixels", path, LARGEST_SIDE);

    Picture picture = picture_create(file.width, file.height);
    file.format = PNG_FORMAT_RGBA;
    if (!png_image_finish_read(&file, NULL, picture.pixels, 0, NULL))
        errx(BAD_USAGE, "cannot read %s: %s", path, file.message);
    return picture;
}

void picture_write(const Sample *sample, const Picture *picture)
{
    const char *path = sample->options.output;
    png_image file = {.version = PNG_IMAGE_VERSION,
                      .width = picture->width,
                      .height = picture->height,
                      .format = PNG_FORMAT_RGBA};
    /* libpng would remove the file after a failure, even if it were a device or a link. */
    FILE *stream = fopen(path, "wb");
    if (stream == NULL || !png_image_write_to_stdio(&file, stream, 0, picture->pixels, 0, NULL) ||
        fclose(stream) != 0)
        err(EXIT_FAILURE, "cannot write %s", path);
    sample_say(sample, "Wrote %s, %zu by %zu pixels.\n", path, picture->width, picture->height);
}
