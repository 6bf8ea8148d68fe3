/* Uses NVIDIA's special function unit where its accuracy is all that OpenCL asks for.
 *
 *     call @"builtin.native_exp(float)"(%x)       ex2.approx(%x * log2(e))
 *     fdiv %x, %y, !fpmath 2.5                    div.full(%x, %y)
 *
 * The errors of these instructions are those in the PTX manual. */
#include <math.h>
#include <string.h>

#include "builtins/archive/signature.h"
#include "compiler/targets/nvptx.h"

/* NAME(x) = intrinsic(x * before) * after. */
typedef struct Substitute {
    const char *builtin;
    const char *intrinsic;
    double before;
    double after;
    uint32_t unless; /* BuildFlag bits */
} Substitute;

static const Substitute substitutes[] = {
    {"sqrt(float)", "sqrt.approx.f", 1, 1, BUILD_CORRECT_DIVIDE_SQRT},
    {"native_sqrt(float)", "sqrt.approx.ftz.f", 1, 1, 0},
    {"native_rsqrt(float)", "rsqrt.approx.ftz.f", 1, 1, 0},
    {"native_recip(float)", "rcp.approx.ftz.f", 1, 1, 0},
    {"native_divide(float,float)", "div.approx.ftz.f", 1, 1, 0},
    {"native_exp(float)", "ex2.approx.ftz", M_LOG2E, 1, 0},
    {"native_exp2(float)", "ex2.approx.ftz", 1, 1, 0},
    {"native_exp10(float)", "ex2.approx.ftz", M_LN10 / M_LN2, 1, 0},
    {"native_log(float)", "lg2.approx.ftz.f", 1, M_LN2, 0},
    {"native_log2(float)", "lg2.approx.ftz.f", 1, 1, 0},
    {"native_log10(float)", "lg2.approx.ftz.f", 1, M_LN2 / M_LN10, 0},
    {"native_sin(float)", "sin.approx.ftz.f", 1, 1, 0},
    {"native_cos(float)", "cos.approx.ftz.f", 1, 1, 0},
    {"exp2(float)", "ex2.approx", 1, 1, 0},
};

static LLVMValueRef times(LLVMBuilderRef builder, LLVMValueRef value, double factor)
{
    return factor == 1
               ? value
               : LLVMBuildFMul(builder, value, LLVMConstReal(LLVMTypeOf(value), factor), "");
}

static void substitute(LLVMValueRef call, const Substitute *row)
{
    LLVMBuilderRef builder = ir_builder_before(call);
    LLVMValueRef arguments[] = {times(builder, LLVMGetOperand(call, 0), row->before),
                                LLVMGetOperand(call, 1)};
    ir_replace(call, times(builder, nvvm_call(builder, row->intrinsic, arguments), row->after));
    LLVMDisposeBuilder(builder);
}

void nvptx_substitute_builtins(const GpuJob *job, LLVMModuleRef module)
{
    for (const Substitute *row = substitutes; row < substitutes + COUNT_OF(substitutes); row++) {
        if (job->flags & row->unless)
            continue;
        Text key = {0};
        text_format(&key, SIGNATURE_KEY_PREFIX "%s", row->builtin);
        IrValues calls = ir_calls_of(LLVMGetNamedFunction(module, text_string(&key)));
        FOR_EACH (call, &calls)
            substitute(*call, row);
        array_free(&calls);
        text_free(&key);
    }
}

/* Clang says by metadata that a division may be 2.5 ulp off. With `afn` LLVM goes further itself.
 */
static bool may_be_inexact(LLVMValueRef instruction)
{
    if (LLVMGetInstructionOpcode(instruction) != LLVMFDiv)
        return false;
    unsigned accuracy =
        LLVMGetMDKindIDInContext(LLVMGetValueContext(instruction), "fpmath", strlen("fpmath"));
    return LLVMGetTypeKind(ir_scalar_type(LLVMTypeOf(instruction))) == LLVMFloatTypeKind &&
           LLVMGetMetadata(instruction, accuracy) != NULL &&
           (LLVMGetFastMathFlags(instruction) & LLVMFastMathApproxFunc) == 0;
}

static LLVMValueRef divide(LLVMBuilderRef builder, const char *intrinsic, LLVMValueRef dividend,
                           LLVMValueRef divisor)
{
    LLVMTypeRef type = LLVMTypeOf(dividend);
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return nvvm_call(builder, intrinsic, (LLVMValueRef[]){dividend, divisor});
    LLVMValueRef quotients = LLVMGetPoison(type);
    for (unsigned position = 0; position < LLVMGetVectorSize(type); position++) {
        LLVMValueRef lane = ir_integer(LLVMInt32TypeInContext(LLVMGetTypeContext(type)), position);
        LLVMValueRef quotient =
            divide(builder, intrinsic, LLVMBuildExtractElement(builder, dividend, lane, ""),
                   LLVMBuildExtractElement(builder, divisor, lane, ""));
        quotients = LLVMBuildInsertElement(builder, quotients, quotient, lane, "");
    }
    return quotients;
}

void nvptx_relax_divisions(const GpuJob *job, LLVMModuleRef module)
{
    const char *intrinsic = job->flags & BUILD_DENORMS_ARE_ZERO ? "div.full.ftz" : "div.full";
    FOR_FUNCTIONS (function, module) {
        FOR_BLOCKS (block, function) {
            FOR_INSTRUCTIONS (division, block) {
                if (!may_be_inexact(division))
                    continue;
                LLVMBuilderRef builder = ir_builder_before(division);
                ir_replace(division, divide(builder, intrinsic, LLVMGetOperand(division, 0),
                                            LLVMGetOperand(division, 1)));
                LLVMDisposeBuilder(builder);
            }
        }
    }
}
