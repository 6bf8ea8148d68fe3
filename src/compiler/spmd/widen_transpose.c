/* Converts between one vector for each part, and the order of memory, where each lane's parts are
 * adjacent.
 *
 *     x0 x1 x2 x3,  y0 y1 y2 y3    <->    x0 y0 x1 y1 x2 y2 x3 y3
 *
 * For a power of two of parts this is a network of zips, each of which is about one instruction.
 * LLVM's lowering of a single wide shuffle takes more of both instructions and time. */
#include "compiler/spmd/widener.h"

static bool is_power_of_two(unsigned number)
{
    return (number & (number - 1)) == 0;
}

static LLVMValueRef pick(const Widener *widener, LLVMValueRef first, LLVMValueRef second, int start,
                         int step)
{
    int indices[MAX_WIDTH];
    for (unsigned lane = 0; lane < widener->width; lane++)
        indices[lane] = start + (int)lane * step;
    return build_shuffle(widener->builder, first, second, indices, widener->width);
}

static LLVMValueRef in_direction(const Widener *widener, LLVMValueRef vector, int step)
{
    return step < 0 ? pick(widener, vector, NULL, (int)widener->width - 1, -1) : vector;
}

static LLVMValueRef zip(const Widener *widener, LLVMValueRef first, LLVMValueRef second,
                        unsigned half)
{
    unsigned width = widener->width;
    int indices[MAX_WIDTH];
    for (unsigned lane = 0; lane < width; lane++)
        indices[lane] = (int)(half * width / 2 + lane / 2 + lane % 2 * width);
    return build_shuffle(widener->builder, first, second, indices, width);
}

LLVMValueRef interleave(const Widener *widener, const LLVMValueRef *parts, unsigned count, int step)
{
    unsigned total = (unsigned)abs(step);
    LLVMValueRef vectors[MAX_PARTS];
    for (unsigned part = 0; part < total; part++)
        vectors[part] = part < count ? in_direction(widener, parts[part], step)
                                     : LLVMGetPoison(LLVMTypeOf(parts[0]));
    if (!is_power_of_two(total)) {
        int indices[MAX_PARTS * MAX_WIDTH];
        for (unsigned place = 0; place < total * widener->width; place++)
            indices[place] = (int)(place % total * widener->width + place / total);
        return build_shuffle(widener->builder,
                             build_concatenation(widener->builder, vectors, total), NULL, indices,
                             total * widener->width);
    }
    for (unsigned round = 1; round < total; round *= 2) {
        LLVMValueRef zipped[MAX_PARTS];
        for (unsigned index = 0; index < total; index++)
            zipped[index] =
                zip(widener, vectors[index / 2], vectors[index / 2 + total / 2], index % 2);
        for (unsigned index = 0; index < total; index++)
            vectors[index] = zipped[index];
    }
    return build_concatenation(widener->builder, vectors, total);
}

void deinterleave(const Widener *widener, LLVMValueRef flat, int step, LLVMValueRef *parts,
                  unsigned count)
{
    unsigned total = (unsigned)abs(step);
    bool network =
        is_power_of_two(total) && LLVMGetVectorSize(LLVMTypeOf(flat)) == total * widener->width;
    LLVMValueRef vectors[MAX_PARTS] = {0};
    for (unsigned index = 0; index < (network ? total : count); index++)
        vectors[index] = network ? pick(widener, flat, NULL, (int)(index * widener->width), 1)
                                 : pick(widener, flat, NULL, (int)index, (int)total);
    for (unsigned round = 1; network && round < total; round *= 2) {
        LLVMValueRef unzipped[MAX_PARTS];
        for (unsigned index = 0; index < total; index++) {
            const LLVMValueRef *pair = &vectors[2 * index % total];
            unzipped[index] = pick(widener, pair[0], pair[1], index >= total / 2, 2);
        }
        for (unsigned index = 0; index < total; index++)
            vectors[index] = unzipped[index];
    }
    for (unsigned part = 0; part < count; part++)
        parts[part] = in_direction(widener, vectors[part], step);
}
