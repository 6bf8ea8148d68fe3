/* Uses NVIDIA's special function unit where its accuracy is all that OpenCL asks for.
 *
 *     call @"builtin.native_exp(float)"(%x)       ex2.approx(%x * log2(e))
 *     fdiv %x, %y, !fpmath 2.5                    div.full(%x, %y)
 *
 * The errors of these instructions are those in the PTX manual. Each is chosen before a variant's
 * facts are known, and runs even if those make its operand a constant: NVIDIA's assembler would put
 * the exact result in its place, and variants would differ. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "builtins/archive/signature.h"
#include "compiler/bridge/analysis.h"
#include "compiler/ir/map.h"
#include "compiler/ir/query.h"
#include "compiler/targets/gpu/nvptx/nvptx.h"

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

static LLVMValueRef fused(LLVMBuilderRef builder, LLVMValueRef value, double factor,
                          LLVMValueRef addend)
{
    return nvvm_call(builder, "fma.rn.f",
                     (LLVMValueRef[]){value, LLVMConstReal(LLVMTypeOf(value), factor), addend});
}

/* 2^n * ex2(x * log2(e) - n), where n is the nearest exponent of a normal number. Adding the bias
 * and 1.5 * 2^23 rounds n, and leaves that number's exponent field in the low bits. Beyond the
 * normal numbers the rest grows, and ex2 or the product overflows or underflows as it should. */
static void substitute_exponential(LLVMValueRef call)
{
    enum { ROUNDER = 3 << 22, BIAS = 127, FRACTION_BITS = 23 };
    LLVMBuilderRef builder = ir_builder_before(call);
    LLVMValueRef x = LLVMGetOperand(call, 0);
    LLVMTypeRef real = LLVMTypeOf(x);
    LLVMTypeRef i32 = LLVMInt32TypeInContext(LLVMGetTypeContext(real));
    LLVMValueRef zero = LLVMConstReal(real, ROUNDER + BIAS);
    LLVMValueRef n = fused(builder, x, M_LOG2E, zero);
    n = nvvm_call(builder, "fmax.f", (LLVMValueRef[]){n, LLVMConstReal(real, ROUNDER + 1)});
    n = nvvm_call(builder, "fmin.f", (LLVMValueRef[]){n, LLVMConstReal(real, ROUNDER + 2 * BIAS)});
    LLVMValueRef rest = fused(builder, x, M_LOG2E, LLVMBuildFSub(builder, zero, n, ""));
    rest = fused(builder, x, M_LOG2E - (float)M_LOG2E, rest);
    LLVMValueRef power = LLVMBuildShl(builder, LLVMBuildBitCast(builder, n, i32, ""),
                                      ir_integer(i32, FRACTION_BITS), "");
    ir_replace(call, LLVMBuildFMul(builder, nvvm_call(builder, "ex2.approx.ftz", &rest),
                                   LLVMBuildBitCast(builder, power, real, ""), ""));
    LLVMDisposeBuilder(builder);
}

static IrValues calls_of_builtin(LLVMModuleRef module, const char *builtin)
{
    char key[64];
    snprintf(key, sizeof key, SIGNATURE_KEY_PREFIX "%s", builtin);
    return ir_calls_of(LLVMGetNamedFunction(module, key));
}

void nvptx_substitute_builtins(const GpuJob *job, LLVMModuleRef module)
{
    for (const Substitute *row = substitutes; row < substitutes + COUNT_OF(substitutes); row++) {
        if (job->flags & row->unless)
            continue;
        IrValues calls = calls_of_builtin(module, row->builtin);
        FOR_EACH (call, &calls)
            substitute(*call, row);
        array_free(&calls);
    }
    IrValues calls = calls_of_builtin(module, "exp(float)");
    FOR_EACH (call, &calls)
        substitute_exponential(*call);
    array_free(&calls);
}

/* Clang says by metadata that a division may be 2.5 ulp off. `afn` is left on the reciprocals of
 * fast math. */
static bool may_be_inexact(LLVMValueRef instruction)
{
    if (LLVMGetInstructionOpcode(instruction) != LLVMFDiv)
        return false;
    unsigned accuracy =
        LLVMGetMDKindIDInContext(LLVMGetValueContext(instruction), "fpmath", strlen("fpmath"));
    return LLVMGetTypeKind(ir_scalar_type(LLVMTypeOf(instruction))) == LLVMFloatTypeKind &&
           (LLVMGetMetadata(instruction, accuracy) != NULL ||
            LLVMGetFastMathFlags(instruction) == LLVMFastMathApproxFunc);
}

static bool is_from_integer(LLVMValueRef value)
{
    return LLVMIsAUIToFPInst(value) != NULL || LLVMIsASIToFPInst(value) != NULL;
}

/* NULL unless the divisor is a constant whose reciprocal is a normal number. */
static LLVMValueRef divide_by_constant(LLVMBuilderRef builder, LLVMValueRef *operands)
{
    LLVMBool loses_bits = false;
    if (LLVMIsAConstantFP(operands[1]) == NULL)
        return NULL;
    float reciprocal = 1 / (float)LLVMConstRealGetDouble(operands[1], &loses_bits);
    return isnormal(reciprocal) ? times(builder, operands[0], reciprocal) : NULL;
}

static LLVMValueRef divide_by(const char *intrinsic, LLVMBuilderRef builder, LLVMValueRef division,
                              LLVMValueRef *operands)
{
    LLVMValueRef product = divide_by_constant(builder, operands);
    if (product != NULL)
        return product;
    /* The same result, without the scaling that a huge or a tiny divisor needs. */
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    if (LLVMGetFastMathFlags(division) == LLVMFastMathApproxFunc ||
        (is_from_integer(divisor) &&
         LLVMGetIntTypeWidth(ir_scalar_type(LLVMTypeOf(LLVMGetOperand(divisor, 0)))) <= 64))
        return LLVMBuildFMul(builder, operands[0],
                             nvvm_call(builder, "rcp.approx.ftz.f", &operands[1]), "");
    return nvvm_call(builder, intrinsic, operands);
}

static LLVMValueRef divide(LLVMBuilderRef builder, LLVMValueRef division, LLVMValueRef *operands)
{
    return divide_by("div.full", builder, division, operands);
}

static LLVMValueRef divide_flushing(LLVMBuilderRef builder, LLVMValueRef division,
                                    LLVMValueRef *operands)
{
    return divide_by("div.full.ftz", builder, division, operands);
}

static bool has_inexact_division(LLVMValueRef function)
{
    FOR_BLOCKS (block, function)
        FOR_INSTRUCTIONS (instruction, block)
            if (may_be_inexact(instruction))
                return true;
    return false;
}

void nvptx_approximate_divisions(const GpuJob *job, LLVMModuleRef module)
{
    LaneMaker *make = job->flags & BUILD_DENORMS_ARE_ZERO ? divide_flushing : divide;
    FOR_FUNCTIONS (function, module) {
        if (!has_inexact_division(function))
            continue;
        ir_run_function_passes(function, "early-cse", NULL); /* finds the constants */
        FOR_BLOCKS (block, function)
            FOR_INSTRUCTIONS (instruction, block)
                if (may_be_inexact(instruction))
                    nvptx_replace_by_lanes(instruction, make);
    }
}

static bool is_approximation(LLVMValueRef instruction)
{
    const char *name = ir_callee_name(instruction);
    return string_starts_with(name, "llvm.nvvm.") &&
           (strstr(name, ".approx") != NULL || strstr(name, ".div.full") != NULL);
}

/* The host could change the constant bank, so the assembler must read it. */
static void move_to_bank(LLVMValueRef instruction, unsigned position, Map *variables)
{
    LLVMValueRef operand = LLVMGetOperand(instruction, position);
    if (LLVMIsAConstantFP(operand) == NULL)
        return;
    LLVMValueRef variable = map_get(variables, operand);
    if (variable == NULL) {
        variable = LLVMAddGlobalInAddressSpace(module_of(instruction), LLVMTypeOf(operand),
                                               "operand", NVPTX_CONSTANT_BANK);
        LLVMSetInitializer(variable, operand);
        LLVMSetLinkage(variable, LLVMInternalLinkage);
        LLVMSetExternallyInitialized(variable, true);
        map_set(variables, operand, variable);
    }
    LLVMBuilderRef builder = ir_builder_before(instruction);
    LLVMSetOperand(instruction, position,
                   LLVMBuildLoad2(builder, LLVMTypeOf(operand), variable, ""));
    LLVMDisposeBuilder(builder);
}

/* An instruction has room for only the high half of a double. Any other constant takes two moves,
 * but one load from the bank. */
static void load_long_constants(LLVMValueRef instruction, Map *variables)
{
    enum { MOST_CONSTANTS = 1024 };
    LLVMOpcode opcode = ir_opcode(instruction);
    if (LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMDoubleTypeKind ||
        (opcode != LLVMFAdd && opcode != LLVMFMul && !is_intrinsic(instruction, "fma")))
        return;
    for (unsigned position = 0; position < operand_count(instruction); position++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, position);
        LLVMBool loses_bits = false;
        double number =
            LLVMIsAConstantFP(operand) != NULL ? LLVMConstRealGetDouble(operand, &loses_bits) : 0;
        uint64_t bits;
        memcpy(&bits, &number, sizeof bits);
        if ((uint32_t)bits != 0 && variables->count < MOST_CONSTANTS)
            move_to_bank(instruction, position, variables);
    }
}

static bool converts_small_number(LLVMValueRef conversion, LLVMModuleRef module)
{
    if (!is_from_integer(conversion) ||
        LLVMGetTypeKind(ir_scalar_type(LLVMTypeOf(conversion))) != LLVMFloatTypeKind)
        return false;
    LLVMValueRef number = LLVMGetOperand(conversion, 0);
    unsigned bits = LLVMGetIntTypeWidth(ir_scalar_type(LLVMTypeOf(number)));
    if (known_not_negative(number, module))
        return bits - known_sign_bits(number, module) <= 16;
    return bits > 1 && bits <= 16 && LLVMIsAUIToFPInst(conversion) != NULL;
}

/* Bytes and shorts would be converted by the special function unit, at a quarter of the rate of
 * putting them in the fraction of 2^23 and subtracting that. */
static LLVMValueRef convert_by_bits(LLVMBuilderRef builder, LLVMValueRef conversion,
                                    LLVMValueRef *operands)
{
    LLVMTypeRef real = ir_scalar_type(LLVMTypeOf(conversion));
    LLVMTypeRef i32 = LLVMInt32TypeInContext(LLVMGetTypeContext(real));
    LLVMValueRef base = LLVMConstReal(real, 0x1p23);
    LLVMValueRef bits =
        LLVMBuildOr(builder, LLVMBuildIntCast2(builder, operands[0], i32, false, ""),
                    LLVMConstBitCast(base, i32), "");
    return LLVMBuildFSub(builder, LLVMBuildBitCast(builder, bits, real, ""), base, "");
}

void nvptx_finish_arithmetic(LLVMModuleRef module)
{
    Map variables = {0};
    FOR_FUNCTIONS (function, module) {
        FOR_BLOCKS (block, function) {
            FOR_INSTRUCTIONS (instruction, block) {
                if (is_approximation(instruction))
                    move_to_bank(instruction, operand_count(instruction) - 1, &variables);
                else if (converts_small_number(instruction, module))
                    nvptx_replace_by_lanes(instruction, convert_by_bits);
                else
                    load_long_constants(instruction, &variables);
            }
        }
    }
    map_free(&variables);
}
