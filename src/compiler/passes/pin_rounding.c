/* Decides where floating-point operations round, before a variant's facts are known. LLVM would
 * decide by what has become a constant or a vector, and variants would then differ in their bits.
 *
 *     fdiv arcp %x, %y                            fmul %x, (fdiv afn 1, %y)
 *     fdiv arcp %x, sqrt(%y)                      fmul %x, __cleat_rsqrt(%y)
 *     fadd contract (fmul contract %a, %b), %c    fma(%a, %b, %c)
 *     fmuladd(%a, %b, %c)                         fma(%a, %b, %c), or a product and a sum
 *
 * No other fast-math flag is left, so all that LLVM does afterwards is exact. */
#include <llvm-c/DebugInfo.h>

#include "builtins/archive/signature.h"
#include "compiler/bridge/rewrite.h"
#include "compiler/ir/build.h"
#include "compiler/passes/passes.h"

static bool allows(LLVMValueRef value, LLVMFastMathFlags flag)
{
    return LLVMIsAInstruction(value) != NULL && LLVMCanValueUseFastMathFlags(value) &&
           (LLVMGetFastMathFlags(value) & flag) != 0;
}

static bool may_use_reciprocal(LLVMValueRef instruction)
{
    return ir_opcode(instruction) == LLVMFDiv && allows(instruction, LLVMFastMathAllowReciprocal) &&
           LLVMGetTypeKind(ir_scalar_type(LLVMTypeOf(instruction))) == LLVMFloatTypeKind;
}

static LLVMValueRef reciprocal_of(LLVMBuilderRef builder, LLVMValueRef divisor)
{
    LLVMTypeRef type = LLVMTypeOf(divisor);
    if (is_call_to(divisor, SIGNATURE_KEY_PREFIX "sqrt(float)") ||
        is_call_to(divisor, SIGNATURE_KEY_PREFIX "native_sqrt(float)")) {
        LLVMValueRef square = LLVMGetOperand(divisor, 0);
        LLVMValueRef root = build_primitive(builder, PRIMITIVE_RSQRT, type, &square, 1);
        ir_mark_pure(ir_callee(root));
        return root;
    }
    LLVMValueRef reciprocal = LLVMBuildFDiv(builder, build_real(builder, type, 1), divisor, "");
    if (LLVMIsAInstruction(reciprocal) != NULL)
        LLVMSetFastMathFlags(reciprocal, LLVMFastMathApproxFunc);
    return reciprocal;
}

static IrValues relaxed_divisions(LLVMValueRef function)
{
    IrValues divisions = {0};
    FOR_BLOCKS (block, function)
        FOR_INSTRUCTIONS (instruction, block)
            if (may_use_reciprocal(instruction))
                array_push(&divisions, instruction);
    return divisions;
}

void multiply_by_reciprocals(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module) {
        IrValues divisions = relaxed_divisions(function);
        /* A root may reach its division through a variable. */
        if (divisions.count > 0 && LLVMGetSubprogram(function) == NULL) {
            ir_run_function_passes(function, "sroa", NULL);
            array_free(&divisions);
            divisions = relaxed_divisions(function);
        }
        FOR_EACH (division, &divisions) {
            LLVMBuilderRef builder = ir_builder_before(*division);
            LLVMValueRef product =
                LLVMBuildFMul(builder, LLVMGetOperand(*division, 0),
                              reciprocal_of(builder, LLVMGetOperand(*division, 1)), "");
            if (LLVMIsAInstruction(product) != NULL)
                LLVMSetFastMathFlags(product, LLVMGetFastMathFlags(*division));
            ir_replace(*division, product);
            LLVMDisposeBuilder(builder);
        }
        array_free(&divisions);
    }
}

static LLVMValueRef build_fma(LLVMBuilderRef builder, LLVMValueRef *operands)
{
    LLVMTypeRef type = LLVMTypeOf(operands[0]);
    return build_intrinsic(builder, "llvm.fma", &type, 1, operands);
}

static bool is_fusable_product(LLVMValueRef value)
{
    return ir_opcode(value) == LLVMFMul && allows(value, LLVMFastMathAllowContract) &&
           LLVMGetNextUse(LLVMGetFirstUse(value)) == NULL;
}

static void contract(LLVMBuilderRef builder, LLVMValueRef sum)
{
    unsigned side = is_fusable_product(LLVMGetOperand(sum, 1));
    LLVMValueRef product = LLVMGetOperand(sum, side);
    if (!is_fusable_product(product))
        return;
    LLVMValueRef operands[] = {LLVMGetOperand(product, 0), LLVMGetOperand(product, 1),
                               LLVMGetOperand(sum, !side)};
    if (ir_opcode(sum) == LLVMFSub) {
        LLVMValueRef *negated = &operands[side == 1 ? 0 : 2];
        *negated = LLVMBuildFNeg(builder, *negated, "");
    }
    ir_replace(sum, build_fma(builder, operands));
    LLVMInstructionEraseFromParent(product);
}

static void pin_instruction(LLVMBuilderRef builder, LLVMValueRef instruction, FusedTypes fused)
{
    LLVMTypeKind kind = LLVMGetTypeKind(ir_scalar_type(LLVMTypeOf(instruction)));
    bool fuses = fused == FUSE_ALL || (fused == FUSE_ALL_BUT_HALF && kind != LLVMHalfTypeKind);
    LLVMOpcode opcode = ir_opcode(instruction);
    LLVMPositionBuilderBefore(builder, instruction);
    if (is_intrinsic(instruction, "fmuladd")) {
        LLVMValueRef operands[] = {LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1),
                                   LLVMGetOperand(instruction, 2)};
        ir_replace(instruction,
                   fuses ? build_fma(builder, operands)
                         : LLVMBuildFAdd(builder,
                                         LLVMBuildFMul(builder, operands[0], operands[1], ""),
                                         operands[2], ""));
    } else if (fuses && (opcode == LLVMFAdd || opcode == LLVMFSub) &&
               allows(instruction, LLVMFastMathAllowContract)) {
        contract(builder, instruction);
    }
}

void pin_rounding(LLVMModuleRef module, FusedTypes fused)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    FOR_FUNCTIONS (function, module) {
        FOR_BLOCKS (block, function)
            FOR_INSTRUCTIONS (instruction, block)
                if (LLVMCanValueUseFastMathFlags(instruction))
                    pin_instruction(builder, instruction, fused);
        FOR_BLOCKS (block, function) {
            FOR_INSTRUCTIONS (instruction, block) {
                bool is_reciprocal = ir_opcode(instruction) == LLVMFDiv &&
                                     LLVMGetFastMathFlags(instruction) == LLVMFastMathApproxFunc;
                if (LLVMCanValueUseFastMathFlags(instruction) && !is_reciprocal)
                    replace_fast_math_flags(instruction, LLVMFastMathNone);
            }
        }
    }
    LLVMDisposeBuilder(builder);
}
