/* Keeps integer division from trapping. OpenCL gives x / 0 and INT_MIN / -1 an unspecified value,
 * but x86 raises a signal in the application, and LLVM takes either for unreachable.
 *
 *     udiv %x, %y      udiv %x, (%y == 0 ? 1 : %y)
 *     srem %x, %y      srem %x, (%y == 0 or -1 ? 1 : %y)
 *     sdiv %x, %y      %y == -1 ? -%x : sdiv %x, (%y == 0 or -1 ? 1 : %y)
 *
 * The guard reads only the divisor, so a constant one folds it and a uniform one stays uniform. */
#include "compiler/passes/passes.h"

static bool is_safe_divisor(LLVMValueRef divisor, bool is_signed)
{
    LLVMTypeRef type = LLVMTypeOf(divisor);
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return LLVMIsAConstantInt(divisor) != NULL && !LLVMIsNull(divisor) &&
               !(is_signed && divisor == LLVMConstAllOnes(type));
    if (!LLVMIsConstant(divisor))
        return false;
    for (unsigned index = 0; index < LLVMGetVectorSize(type); index++) {
        LLVMValueRef lane = LLVMGetAggregateElement(divisor, index);
        if (lane == NULL || !is_safe_divisor(lane, is_signed))
            return false;
    }
    return true;
}

static void guard(LLVMValueRef division, LLVMOpcode opcode, bool is_signed)
{
    LLVMBuilderRef builder = ir_builder_before(division);
    LLVMValueRef dividend = LLVMGetOperand(division, 0);
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    LLVMTypeRef type = LLVMTypeOf(divisor);
    LLVMValueRef one = ir_integer(type, 1);

    LLVMValueRef traps = is_signed ? LLVMBuildICmp(builder, LLVMIntULE,
                                                   LLVMBuildAdd(builder, divisor, one, ""), one, "")
                                   : LLVMBuildIsNull(builder, divisor, "");
    LLVMValueRef safe = LLVMBuildSelect(builder, traps, one, divisor, "");
    if (opcode == LLVMSDiv) {
        LLVMValueRef negates =
            LLVMBuildICmp(builder, LLVMIntEQ, divisor, LLVMConstAllOnes(type), "");
        LLVMValueRef quotient = LLVMBuildSDiv(builder, dividend, safe, "");
        LLVMValueRef negation = LLVMBuildNeg(builder, dividend, "");
        ir_replace(division, LLVMBuildSelect(builder, negates, negation, quotient, ""));
    } else {
        LLVMSetOperand(division, 1, safe);
    }
    LLVMDisposeBuilder(builder);
}

void guard_division(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module) {
        FOR_BLOCKS (block, function) {
            FOR_INSTRUCTIONS (instruction, block) {
                LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
                bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
                if ((is_signed || opcode == LLVMUDiv || opcode == LLVMURem) &&
                    !is_safe_divisor(LLVMGetOperand(instruction, 1), is_signed))
                    guard(instruction, opcode, is_signed);
            }
        }
    }
}
