/* A kernel that reads a few words per work-item from arrays larger than the cache waits for
 * memory's latency: all resident work-items together have too few bytes on the way to fill its
 * bandwidth. So each also asks the cache for what its counterpart in a later group will read.
 *
 *     %p = f(ctaid, tid, arguments)        %q = f(ctaid + launch.groups_ahead, tid, arguments)
 *     load %p                              prefetch.global.L2 %q
 *                                          load %p
 *
 * A prefetch of an address that is not mapped does nothing, so %q needs no check. But it takes
 * long, so the last groups look no further than themselves. */
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include "abi/gpu.h"
#include "compiler/bridge/streams.h"
#include "compiler/ir/map.h"
#include "compiler/ir/query.h"
#include "compiler/targets/gpu/nvptx/nvptx.h"

enum {
    LONGEST_ADDRESS = 32,
    MOST_PREFETCHES = 8,
    OPERATIONS_PER_BYTE = 10, /* that a GPU does while its memory moves one */
};

#define REGISTER_PREFIX "llvm.nvvm.read.ptx.sreg."

/* The axis whose group id the value is, or -1. */
static int group_axis(LLVMValueRef value)
{
    LLVMValueRef callee = LLVMIsACallInst(value) != NULL ? ir_callee(value) : NULL;
    if (callee == NULL || !ir_name_starts_with(callee, REGISTER_PREFIX "ctaid."))
        return -1;
    return ir_name(callee)[strlen(REGISTER_PREFIX "ctaid.")] - 'x';
}

/* Whether the value is the same in every group, and need not be looked into. */
static bool is_given(LLVMValueRef value)
{
    if (LLVMIsALoadInst(value) != NULL) {
        LLVMValueRef pointer = LLVMGetOperand(value, 0);
        if (LLVMIsAGetElementPtrInst(pointer) != NULL &&
            LLVMIsAConstantInt(LLVMGetOperand(pointer, 1)) != NULL)
            pointer = LLVMGetOperand(pointer, 0);
        return LLVMIsAArgument(pointer) != NULL && ir_space_of(pointer) != IR_GLOBAL;
    }
    if (LLVMIsACallInst(value) != NULL && ir_callee(value) != NULL)
        return ir_name_starts_with(ir_callee(value), REGISTER_PREFIX) && group_axis(value) < 0;
    return LLVMIsAInstruction(value) == NULL;
}

/* Whether computing it again is cheap and harmless, whatever its operands. */
static bool is_arithmetic(LLVMValueRef value)
{
    static const LLVMOpcode opcodes[] = {
        LLVMAdd, LLVMSub,   LLVMMul,  LLVMShl,  LLVMLShr, LLVMAShr,   LLVMAnd,          LLVMOr,
        LLVMXor, LLVMTrunc, LLVMZExt, LLVMSExt, LLVMICmp, LLVMSelect, LLVMGetElementPtr};
    for (size_t row = 0; row < COUNT_OF(opcodes); row++) {
        if (LLVMGetInstructionOpcode(value) == opcodes[row])
            return true;
    }
    return nvptx_is_bound(value);
}

typedef struct Slice {
    unsigned size;
    bool follows_group;
    bool is_unknown;
} Slice;

static void measure_slice(LLVMValueRef value, Slice *slice)
{
    if (group_axis(value) >= 0) {
        slice->follows_group = true;
    } else if (!is_given(value)) {
        slice->is_unknown |= ++slice->size > LONGEST_ADDRESS || !is_arithmetic(value);
        for (int index = 0; !slice->is_unknown && index < LLVMGetNumOperands(value); index++)
            measure_slice(LLVMGetOperand(value, (unsigned)index), slice);
    }
}

static bool is_stream(LLVMValueRef load)
{
    if (LLVMIsALoadInst(load) == NULL || LLVMGetVolatile(load) ||
        ir_space_of(LLVMGetOperand(load, 0)) != IR_GLOBAL)
        return false;
    Slice slice = {0};
    measure_slice(LLVMGetOperand(load, 0), &slice);
    return slice.follows_group && !slice.is_unknown;
}

static LLVMValueRef load_distance(LLVMBuilderRef builder, LLVMValueRef entry, int axis)
{
    LLVMContextRef context = LLVMGetValueContext(entry);
    LLVMTypeRef i32 = LLVMInt32TypeInContext(context);
    LLVMValueRef offset = ir_integer(
        i32, (long long)(offsetof(GpuLaunch, groups_ahead) + (size_t)axis * sizeof(uint32_t)));
    LLVMValueRef field = LLVMBuildInBoundsGEP2(builder, LLVMInt8TypeInContext(context),
                                               LLVMGetLastParam(entry), &offset, 1, "");
    return LLVMBuildLoad2(builder, i32, field, "");
}

static LLVMValueRef later_group(LLVMBuilderRef builder, LLVMValueRef entry, LLVMValueRef group)
{
    int axis = group_axis(group);
    LLVMValueRef later = LLVMBuildAdd(builder, group, load_distance(builder, entry, axis), "");
    char name[32];
    snprintf(name, sizeof name, "read.ptx.sreg.nctaid.%c", 'x' + axis);
    LLVMValueRef count = nvvm_call(builder, name, NULL);
    return LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntULT, later, count, ""), later,
                           group, "");
}

/* What the value is in the later group. A sum that overflows there only spoils the prefetch. */
static LLVMValueRef look_ahead(LLVMBuilderRef builder, LLVMValueRef entry, LLVMValueRef value,
                               Map *later)
{
    if (is_given(value) || map_get(later, value) != NULL)
        return is_given(value) ? value : map_get(later, value);
    LLVMValueRef copy = NULL;
    if (group_axis(value) >= 0) {
        copy = later_group(builder, entry, value);
    } else {
        copy = LLVMInstructionClone(value);
        for (unsigned index = 0; index < (unsigned)LLVMGetNumOperands(value); index++)
            LLVMSetOperand(copy, index,
                           look_ahead(builder, entry, LLVMGetOperand(value, index), later));
        LLVMInsertIntoBuilder(builder, copy);
    }
    map_set(later, value, copy);
    return copy;
}

static void prefetch_before(LLVMValueRef load, LLVMValueRef entry)
{
    static const char text[] = "prefetch.global.L2 [$0];";
    LLVMBuilderRef builder = ir_builder_before(load);
    Map later = {0};
    LLVMValueRef address = look_ahead(builder, entry, LLVMGetOperand(load, 0), &later);
    LLVMTypeRef pointer = LLVMTypeOf(address);
    LLVMTypeRef type =
        LLVMFunctionType(LLVMVoidTypeInContext(LLVMGetValueContext(load)), &pointer, 1, false);
    LLVMValueRef assembly = LLVMGetInlineAsm(type, text, strlen(text), "l", 1, true, false,
                                             LLVMInlineAsmDialectATT, false);
    LLVMBuildCall2(builder, type, assembly, &address, 1, "");
    map_free(&later);
    LLVMDisposeBuilder(builder);
}

static unsigned count_operations(LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    bool computes = LLVMIsABinaryOperator(instruction) != NULL || opcode == LLVMSelect ||
                    (opcode == LLVMCall && !is_given(instruction));
    return computes ? part_count(LLVMTypeOf(instruction)) : 0;
}

/* Keeps one of those that lie near each other, and gives the bytes that a work-item moves by them
 * all: a neighbour's would be in the cache. */
static uint64_t keep_distinct(IrValues *accesses)
{
    accesses->count = keep_distinct_loads(accesses->items, accesses->count);
    uint64_t bytes = 0;
    FOR_EACH (access, accesses)
        bytes += size_in_memory(module_of(*access), accessed_type(*access));
    return bytes;
}

void nvptx_prefetch_streams(LLVMValueRef entry)
{
    IrValues loads = {0};
    uint64_t operations = 0;
    uint64_t bytes = 0;
    FOR_BLOCKS (block, entry) {
        FOR_INSTRUCTIONS (instruction, block) {
            operations += count_operations(instruction);
            if (is_stream(instruction))
                array_push(&loads, instruction);
            else if (ir_opcode(instruction) == LLVMStore &&
                     space_of(address_of(instruction)) == IR_GLOBAL)
                bytes += size_in_memory(module_of(instruction), accessed_type(instruction));
        }
    }
    bytes += keep_distinct(&loads);
    /* With more, a work-item has enough on the way by itself. And where arithmetic takes longer
     * than memory, other warps hide the wait, and a prefetch only adds to the arithmetic. */
    if (loads.count <= MOST_PREFETCHES && operations <= OPERATIONS_PER_BYTE * bytes) {
        FOR_EACH (load, &loads)
            prefetch_before(*load, entry);
    }
    array_free(&loads);
}
