/* A relaxed atomic operation that leaves memory as it was is only a load. Most minima, maxima and
 * claims are such, and a load takes no lock, leaves the cache line shared, and has a vector form.
 *
 *     old = atomic_min(p, v)    ->    old = *p; if (v < old) old = atomic_min(p, v)
 */
#include "compiler/bridge/rewrite.h"
#include "compiler/ir/build.h"
#include "compiler/vectorizer/atomics/atomics.h"
#include "compiler/vectorizer/atomics/relaxed.h"
#include "compiler/vectorizer/plan/deferred.h"

static bool was_loaded(LLVMValueRef value, LLVMValueRef address)
{
    while (ir_opcode(value) == LLVMBitCast)
        value = LLVMGetOperand(value, 0);
    return ir_opcode(value) == LLVMPHI || address_of(value) == address;
}

static bool often_changes_nothing(LLVMValueRef atomic, uint64_t word_bytes)
{
    LLVMOpcode opcode = ir_opcode(atomic);
    if ((opcode != LLVMAtomicRMW && opcode != LLVMAtomicCmpXchg) ||
        space_of(object_of(address_of(atomic))) == IR_LOCAL)
        return false;
    /* A wider load could be torn. */
    LLVMValueRef operand = LLVMGetOperand(atomic, 1);
    if (!is_integer(LLVMTypeOf(operand)) ||
        size_in_memory(module_of(atomic), LLVMTypeOf(operand)) > word_bytes)
        return false;
    if (opcode == LLVMAtomicCmpXchg)
        return !was_loaded(operand, address_of(atomic));
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(atomic);
    if (operation == LLVMAtomicRMWBinOpXchg) /* as a flag is set */
        return LLVMIsConstant(operand) || LLVMIsAArgument(operand) != NULL;
    return can_be_probed(operation) && deferral_of(atomic).kind == DEFER_NOTHING;
}

static LLVMValueRef would_change(LLVMBuilderRef builder, LLVMValueRef atomic, LLVMValueRef old)
{
    LLVMValueRef operand = LLVMGetOperand(atomic, 1);
    return ir_opcode(atomic) == LLVMAtomicCmpXchg
               ? LLVMBuildICmp(builder, LLVMIntEQ, operand, old, "")
               : build_would_change(builder, LLVMGetAtomicRMWBinOp(atomic), operand, old);
}

static void probe(LLVMValueRef atomic)
{
    LLVMBasicBlockRef before = LLVMGetInstructionParent(atomic);
    LLVMBasicBlockRef rest = split_block_at(atomic);
    LLVMBuilderRef builder = ir_builder_before(atomic);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMPositionBuilderAtEnd(builder, before);

    LLVMValueRef operands[3] = {0};
    for (unsigned index = 0; index < operand_count(atomic); index++)
        operands[index] = LLVMGetOperand(atomic, index);
    LLVMValueRef old =
        build_load(builder, LLVMTypeOf(operands[1]), operands[0], LLVMGetAlignment(atomic));
    Fork fork = fork_begin(builder, would_change(builder, atomic, old), false);
    LLVMValueRef result = build_copy(builder, atomic, operands);
    bool compares = ir_opcode(atomic) == LLVMAtomicCmpXchg;
    LLVMValueRef found = build_get_part(builder, result, 0);
    LLVMValueRef done = compares ? build_get_part(builder, result, 1) : NULL;
    fork_end(&fork);
    result = fork_value(&fork, found, old);
    if (compares) {
        done = fork_value(&fork, done, LLVMConstNull(LLVMTypeOf(done)));
        result = build_set_part(builder, LLVMGetPoison(LLVMTypeOf(atomic)), 0, result);
        result = build_set_part(builder, result, 1, done);
    }
    LLVMBuildBr(builder, rest);
    LLVMDisposeBuilder(builder);
    ir_replace(atomic, result);
}

bool probe_atomics(Planner *planner)
{
    if (!atomics_only_gather_results(planner))
        return false;
    LLVMModuleRef module = LLVMGetGlobalParent(planner->item);
    IrValues instructions = instructions_of(planner->item);
    bool changed = false;
    /* From the end, so that each instruction moves to a new block once. */
    for (size_t index = instructions.count; index-- > 0;) {
        if (often_changes_nothing(instructions.items[index],
                                  size_in_memory(module, ir_size_type(module)))) {
            probe(instructions.items[index]);
            changed = true;
        }
    }
    array_free(&instructions);
    return changed;
}
