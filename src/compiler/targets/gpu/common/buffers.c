/* Finds the buffers that no work-item writes. Their loads may be moved anywhere, and may take a
 * path that is not coherent with stores.
 *
 *     store %x, ptr %out            store %x, ptr %out
 *     load ptr %in                  load ptr %in, !invariant.load
 */
#include "compiler/ir/build.h"
#include "compiler/ir/map.h"
#include "compiler/targets/gpu/common/passes.h"

typedef struct Writes {
    LLVMValueRef kernel;
    Map objects;
    bool may_reach_any;
    bool has_fence;
    bool has_flag; /* a volatile or atomic access of global memory */
} Writes;

static bool is_parameter(LLVMValueRef value, LLVMValueRef kernel)
{
    return LLVMIsAArgument(value) != NULL && LLVMGetParamParent(value) == kernel;
}

static void note_write(Writes *writes, LLVMValueRef pointer)
{
    LLVMValueRef object = underlying_object(pointer);
    if (is_parameter(object, writes->kernel))
        map_set(&writes->objects, object, object);
    else if (space_of(object) != IR_LOCAL && ir_opcode(object) != LLVMAlloca)
        writes->may_reach_any = true;
}

static bool acquires(LLVMValueRef instruction)
{
    if (!LLVMIsAtomic(instruction))
        return false;
    LLVMAtomicOrdering ordering = ir_opcode(instruction) == LLVMAtomicCmpXchg
                                      ? LLVMGetCmpXchgSuccessOrdering(instruction)
                                      : LLVMGetOrdering(instruction);
    return ordering > LLVMAtomicOrderingMonotonic;
}

/* Other calls lead to a function of the module, which is looked at too, or to a primitive. */
static void note_instruction(Writes *writes, LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    LLVMValueRef address = address_of(instruction);
    writes->has_fence |= acquires(instruction);
    if (address != NULL && space_of(address) != IR_LOCAL)
        writes->has_flag |=
            opcode == LLVMLoad ? is_volatile_or_atomic(instruction) : opcode != LLVMStore;
    if (address != NULL && opcode != LLVMLoad)
        note_write(writes, address);
    else if (LLVMIsAMemIntrinsic(instruction) != NULL)
        note_write(writes, LLVMGetOperand(instruction, 0));
    else if (opcode == LLVMCall && ir_callee(instruction) == NULL)
        writes->may_reach_any |= has_side_effects(instruction);
}

void mark_unwritten_buffers(LLVMValueRef kernel)
{
    Writes writes = {.kernel = kernel};
    FOR_FUNCTIONS (function, LLVMGetGlobalParent(kernel))
        FOR_BLOCKS (block, function)
            FOR_INSTRUCTIONS (instruction, block)
                note_instruction(&writes, instruction);

    /* With a flag and a fence, it may wait for what another kernel writes meanwhile. */
    IrValues loads = {0};
    if (!writes.may_reach_any && !(writes.has_flag && writes.has_fence))
        loads = instructions_of(kernel);
    FOR_EACH (load, &loads) {
        if (ir_opcode(*load) != LLVMLoad || is_volatile_or_atomic(*load))
            continue;
        LLVMValueRef object = underlying_object(address_of(*load));
        if (is_parameter(object, kernel) && space_of(object) == IR_GLOBAL &&
            map_get(&writes.objects, object) == NULL)
            mark_instruction(*load, "invariant.load");
    }
    array_free(&loads);
    map_free(&writes.objects);
}
