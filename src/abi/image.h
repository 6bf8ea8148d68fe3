/* Images and samplers as kernels see them, in C and in OpenCL C. An image argument is the address
 * of an ImageDescriptor. Layouts are the same for 32- and 64-bit processes. */
#ifndef CLEAT_ABI_IMAGE_H
#define CLEAT_ABI_IMAGE_H

#include "abi/integers.h"

/* Every kind of image has three sides, and those it lacks are 1. The layers of an array, 1D as well
 * as 2D, are its depth, and lie `slice_pitch` apart. */
typedef struct ImageDescriptor {
    uint32_t format; /* from image_format_word */
    int32_t width;
    int32_t height;
    int32_t depth;
    uint64_t pixels;    /* the address of the first pixel, on the device */
    uint64_t row_pitch; /* pitches are in bytes, and multiples of the size of a pixel */
    uint64_t slice_pitch;
} ImageDescriptor;

/* The values of cl_channel_order and cl_channel_type that kernels can read and write. */
enum {
    IMAGE_R = 0x10B0,
    IMAGE_A = 0x10B1,
    IMAGE_RG = 0x10B2,
    IMAGE_RA = 0x10B3,
    IMAGE_RGBA = 0x10B5,
    IMAGE_BGRA = 0x10B6,
    IMAGE_ARGB = 0x10B7,
    IMAGE_INTENSITY = 0x10B8,
    IMAGE_LUMINANCE = 0x10B9,
    IMAGE_DEPTH = 0x10BD,
    IMAGE_SRGBA = 0x10C1,
    IMAGE_SBGRA = 0x10C2,
    IMAGE_ABGR = 0x10C3,

    IMAGE_SNORM_INT8 = 0x10D0,
    IMAGE_SNORM_INT16 = 0x10D1,
    IMAGE_UNORM_INT8 = 0x10D2,
    IMAGE_UNORM_INT16 = 0x10D3,
    IMAGE_SIGNED_INT8 = 0x10D7,
    IMAGE_SIGNED_INT16 = 0x10D8,
    IMAGE_SIGNED_INT32 = 0x10D9,
    IMAGE_UNSIGNED_INT8 = 0x10DA,
    IMAGE_UNSIGNED_INT16 = 0x10DB,
    IMAGE_UNSIGNED_INT32 = 0x10DC,
    IMAGE_HALF_FLOAT = 0x10DD,
    IMAGE_FLOAT = 0x10DE,
};

/* The format word holds, from its low bits up, fields of IMAGE_FIELD_BITS each. All but the last
 * follow from the order and the type; they are spelt out so that kernels need no tables. */
enum {
    IMAGE_FIELD_BITS = 5,
    IMAGE_FIELD_ORDER = 0,     /* counted from IMAGE_R */
    IMAGE_FIELD_TYPE = 1,      /* counted from IMAGE_SNORM_INT8 */
    IMAGE_FIELD_CHANNELS = 2,  /* 1, 2 or 4 */
    IMAGE_FIELD_TYPE_SIZE = 3, /* bytes per channel: 1, 2 or 4 */
    IMAGE_FIELD_IS_SMALL = 4,  /* 1 if every byte offset fits in an int */
};

/* 0 for an order or a type that is not listed above. */
static inline uint32_t image_channel_count(uint32_t order)
{
    if (order == IMAGE_R || order == IMAGE_A || order == IMAGE_INTENSITY ||
        order == IMAGE_LUMINANCE || order == IMAGE_DEPTH)
        return 1;
    if (order == IMAGE_RG || order == IMAGE_RA)
        return 2;
    if (order == IMAGE_RGBA || order == IMAGE_BGRA || order == IMAGE_ARGB || order == IMAGE_ABGR ||
        order == IMAGE_SRGBA || order == IMAGE_SBGRA)
        return 4;
    return 0;
}

static inline uint32_t image_channel_size(uint32_t type)
{
    if (type == IMAGE_SNORM_INT8 || type == IMAGE_UNORM_INT8 || type == IMAGE_SIGNED_INT8 ||
        type == IMAGE_UNSIGNED_INT8)
        return 1;
    if (type == IMAGE_SNORM_INT16 || type == IMAGE_UNORM_INT16 || type == IMAGE_SIGNED_INT16 ||
        type == IMAGE_UNSIGNED_INT16 || type == IMAGE_HALF_FLOAT)
        return 2;
    if (type == IMAGE_SIGNED_INT32 || type == IMAGE_UNSIGNED_INT32 || type == IMAGE_FLOAT)
        return 4;
    return 0;
}

/* Whether kernels can read and write the format. IMAGE_DEPTH is for 2D images and their arrays. */
static inline bool image_format_is_supported(uint32_t order, uint32_t type)
{
    if (image_channel_count(order) == 0 || image_channel_size(type) == 0)
        return false;
    if (order == IMAGE_BGRA || order == IMAGE_ARGB || order == IMAGE_ABGR)
        return image_channel_size(type) == 1;
    if (order == IMAGE_INTENSITY || order == IMAGE_LUMINANCE)
        return type < IMAGE_SIGNED_INT8 || type > IMAGE_UNSIGNED_INT32;
    if (order == IMAGE_DEPTH)
        return type == IMAGE_UNORM_INT16 || type == IMAGE_FLOAT;
    if (order == IMAGE_SRGBA || order == IMAGE_SBGRA)
        return type == IMAGE_UNORM_INT8;
    return true;
}

/* For a supported format. `extent` is the distance in bytes from the first pixel to the end. */
static inline uint32_t image_format_word(uint32_t order, uint32_t type, uint64_t extent)
{
    return (order - IMAGE_R) << IMAGE_FIELD_ORDER * IMAGE_FIELD_BITS |
           (type - IMAGE_SNORM_INT8) << IMAGE_FIELD_TYPE * IMAGE_FIELD_BITS |
           image_channel_count(order) << IMAGE_FIELD_CHANNELS * IMAGE_FIELD_BITS |
           image_channel_size(type) << IMAGE_FIELD_TYPE_SIZE * IMAGE_FIELD_BITS |
           (extent <= 0x7FFFFFFF ? 1U : 0U) << IMAGE_FIELD_IS_SMALL * IMAGE_FIELD_BITS;
}

/* A sampler is these bits, which are also Clang's values of the CLK_* constants. */
enum {
    SAMPLER_NORMALIZED = 0x01,

    SAMPLER_ADDRESS_NONE = 0x00,
    SAMPLER_ADDRESS_CLAMP_TO_EDGE = 0x02,
    SAMPLER_ADDRESS_CLAMP = 0x04,
    SAMPLER_ADDRESS_REPEAT = 0x06,
    SAMPLER_ADDRESS_MIRRORED_REPEAT = 0x08,
    SAMPLER_ADDRESS_MASK = 0x0E,

    SAMPLER_FILTER_NEAREST = 0x10,
    SAMPLER_FILTER_LINEAR = 0x20,
};

#endif
