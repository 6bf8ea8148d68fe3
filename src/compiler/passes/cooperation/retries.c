/* Before GPUs had local atomics, the lanes of a warp took turns by tagging what they stored. One
 * wins each round, as one exchange does, and that needs neither lockstep nor waiting.
 *
 *     do { new = tag | f(*p); *p = new; } while (*p != new);
 *         ->    do { old = *p; new = tag | f(old); } while (!cmpxchg(p, old, new));
 */
#include "compiler/passes/cooperation/retries.h"

#include "compiler/ir/build.h"

enum { FIRST_LOAD, STORE, SECOND_LOAD, ACCESSES };

/* True if the block keeps nothing from round to round, and has just these accesses to one place. */
static bool find_accesses(LLVMBasicBlockRef block, LLVMValueRef *accesses)
{
    unsigned count = 0;
    FOR_INSTRUCTIONS (instruction, block) {
        if (!has_side_effects(instruction) && ir_opcode(instruction) != LLVMLoad &&
            ir_opcode(instruction) != LLVMPHI)
            continue;
        if (count == ACCESSES ||
            ir_opcode(instruction) != (count == STORE ? LLVMStore : LLVMLoad) ||
            !LLVMGetVolatile(instruction))
            return false;
        accesses[count++] = instruction;
        if (address_of(instruction) != address_of(accesses[FIRST_LOAD]) ||
            accessed_type(instruction) != accessed_type(accesses[FIRST_LOAD]))
            return false;
    }
    return count == ACCESSES;
}

static bool repeats_unless_equal(LLVMBasicBlockRef block, LLVMValueRef left, LLVMValueRef right)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (ir_opcode(branch) != LLVMBr || !LLVMIsConditional(branch))
        return false;
    LLVMValueRef test = LLVMGetCondition(branch);
    if (ir_opcode(test) != LLVMICmp || LLVMGetICmpPredicate(test) > LLVMIntNE)
        return false;
    unsigned side = LLVMGetOperand(test, 0) != left;
    return LLVMGetOperand(test, side) == left && LLVMGetOperand(test, !side) == right &&
           LLVMGetSuccessor(branch, LLVMGetICmpPredicate(test) == LLVMIntEQ) == block;
}

static void exchange(LLVMBasicBlockRef block, const LLVMValueRef *accesses)
{
    LLVMValueRef stored = LLVMGetOperand(accesses[STORE], 0);
    LLVMBuilderRef builder = ir_builder_before(accesses[STORE]);
    LLVMSetVolatile(accesses[FIRST_LOAD], false);
    LLVMSetOrdering(accesses[FIRST_LOAD], LLVMAtomicOrderingMonotonic);
    LLVMValueRef result =
        LLVMBuildAtomicCmpXchg(builder, address_of(accesses[STORE]), accesses[FIRST_LOAD], stored,
                               LLVMAtomicOrderingMonotonic, LLVMAtomicOrderingMonotonic, false);
    LLVMValueRef has_won = build_get_part(builder, result, 1);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    LLVMSetCondition(branch, LLVMGetSuccessor(branch, 0) == block
                                 ? LLVMBuildNot(builder, has_won, "")
                                 : has_won);
    LLVMDisposeBuilder(builder);
    ir_replace(accesses[SECOND_LOAD], stored);
    LLVMInstructionEraseFromParent(accesses[STORE]);
}

void exchange_in_retry_loops(LLVMValueRef kernel)
{
    FOR_BLOCKS (block, kernel) {
        LLVMValueRef accesses[ACCESSES];
        if (find_accesses(block, accesses) &&
            space_of(object_of(address_of(accesses[STORE]))) == IR_LOCAL &&
            accessed_type(accesses[STORE]) == LLVMInt32TypeInContext(LLVMGetValueContext(kernel)) &&
            repeats_unless_equal(block, accesses[SECOND_LOAD], LLVMGetOperand(accesses[STORE], 0)))
            exchange(block, accesses);
    }
}
