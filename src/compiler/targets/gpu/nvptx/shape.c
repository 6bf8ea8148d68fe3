/* The driver may group a flat kernel's work-items anyhow, and a warp lies along x. This finds the
 * axes along which the kernel's accesses are neighbours, by which the driver shapes its blocks. */
#include "compiler/ir/query.h"
#include "compiler/targets/gpu/nvptx/address.h"
#include "compiler/targets/gpu/nvptx/nvptx.h"

enum {
    MOST_ACCESSES = 1024,
    MANY_ACCESSES = 8,
    LOOP_WEIGHT = MANY_ACCESSES,
    TILE_SHARE = 4, /* tiles pay if this part of the accesses is scattered along x */
};

typedef struct Densities {
    unsigned dense[3]; /* for y and z, of those that are scattered along x */
    unsigned irregular;
} Densities;

static void count_access(Densities *counts, LLVMValueRef address, unsigned weight,
                         LLVMModuleRef module)
{
    LaneDistance along_x = lane_distance(address, 0, module);
    counts->dense[0] += along_x == LANES_NEAR ? weight : 0;
    counts->irregular += along_x == LANES_UNKNOWN ? weight : 0;
    for (unsigned axis = 1; axis < 3 && along_x == LANES_FAR; axis++)
        counts->dense[axis] += lane_distance(address, axis, module) == LANES_NEAR ? weight : 0;
}

static bool is_loop(LLVMBasicBlockRef block)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned side = 0; side < LLVMGetNumSuccessors(branch); side++)
        if (LLVMGetSuccessor(branch, side) == block)
            return true;
    return false;
}

static const char *dense_axes(const Densities *counts)
{
    unsigned other = counts->dense[2] > counts->dense[1] ? 2 : 1;
    unsigned along_x = counts->dense[0] + counts->irregular;
    if (counts->dense[other] > 0 && counts->dense[other] * TILE_SHARE >= along_x) {
        static const char *const names[][2] = {{"y", "yx"}, {"z", "zx"}};
        return names[other - 1][along_x > 0];
    }
    return counts->dense[0] >= MANY_ACCESSES && counts->irregular == 0 ? "x" : NULL;
}

bool nvptx_note_dense_axes(LLVMValueRef entry)
{
    Densities counts = {0};
    unsigned total = 0;
    FOR_BLOCKS (block, entry) {
        FOR_INSTRUCTIONS (instruction, block) {
            LLVMValueRef address = address_of(instruction);
            if (address == NULL || space_of(address) != IR_GLOBAL)
                continue;
            if (++total > MOST_ACCESSES)
                return false;
            count_access(&counts, address, is_loop(block) ? LOOP_WEIGHT : 1,
                         module_of(instruction));
        }
    }
    const char *axes = dense_axes(&counts);
    if (axes != NULL)
        LLVMAddTargetDependentFunctionAttr(entry, NVPTX_DENSE_AXES, axes);
    return axes != NULL && axes[1] != '\0';
}
