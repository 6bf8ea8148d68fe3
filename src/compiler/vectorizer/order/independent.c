/* Finds whether work-items may be run in any order, unseen. */
#include "compiler/bridge/analysis.h"
#include "compiler/vectorizer/order/order.h"

bool only_loads_and_stores(LLVMValueRef function)
{
    FOR_BLOCKS (block, function) {
        FOR_INSTRUCTIONS (instruction, block) {
            LLVMOpcode opcode = ir_opcode(instruction);
            if (opcode == LLVMLoad || opcode == LLVMStore
                    ? is_volatile_or_atomic(instruction)
                    : has_side_effects(instruction) && !is_hint(instruction) &&
                          !is_call_to(instruction, PRIMITIVE_ALL) &&
                          !is_call_to(instruction, PRIMITIVE_BARRIER))
                return false;
        }
    }
    return true;
}
