/* Scales by a power of two in one instruction of AVX-512, where the exponential functions would
 * build two factors from bits. Either way the exact product is rounded once, so the bits agree.
 *
 *     call @"builtin.__scale(float,float,uint)"(%x, %n, %biased)
 *  -> llvm.ldexp(%x, fptosi %n)           which LLVM can fold and both vectorizers can widen
 *  -> vscalefps %x, %n                    at the end
 */
#include "compiler/targets/cpu/x86/scale.h"

#include <stdio.h>

#include "builtins/archive/signature.h"
#include "compiler/ir/build.h"

enum { SMALLEST_REGISTER = 128, LARGEST_REGISTER = 512, CURRENT_ROUNDING = 4 };

void allow_tables(LLVMModuleRef module)
{
    IrValues calls =
        ir_calls_of(LLVMGetNamedFunction(module, SIGNATURE_KEY_PREFIX "__has_quick_tables(void)"));
    FOR_EACH (call, &calls)
        ir_replace(*call, ir_integer(LLVMTypeOf(*call), true));
    array_free(&calls);
}

void substitute_scaling(LLVMModuleRef module)
{
    static const char *const keys[] = {SIGNATURE_KEY_PREFIX "__scale(float,float,uint)",
                                       SIGNATURE_KEY_PREFIX "__scale(double,double,ulong)"};
    for (size_t index = 0; index < COUNT_OF(keys); index++) {
        IrValues calls = ir_calls_of(LLVMGetNamedFunction(module, keys[index]));
        FOR_EACH (call, &calls) {
            LLVMBuilderRef builder = ir_builder_before(*call);
            LLVMTypeRef types[] = {LLVMTypeOf(*call), integer_type(builder, 32)};
            LLVMValueRef n = LLVMBuildFPToSI(builder, LLVMGetOperand(*call, 1), types[1], "");
            LLVMValueRef operands[] = {LLVMGetOperand(*call, 0), LLVMBuildFreeze(builder, n, "")};
            ir_replace(*call,
                       build_intrinsic(builder, "llvm.ldexp", types, COUNT_OF(types), operands));
            LLVMDisposeBuilder(builder);
        }
        array_free(&calls);
    }
}

/* Only the whole numbers of substitute_scaling are converted and frozen on their way to ldexp. */
static LLVMValueRef real_exponent(LLVMBuilderRef builder, LLVMValueRef call)
{
    LLVMValueRef n = LLVMGetOperand(call, 1);
    LLVMValueRef conversion = ir_opcode(n) == LLVMFreeze ? LLVMGetOperand(n, 0) : n;
    if (conversion == n || ir_opcode(conversion) != LLVMFPToSI ||
        LLVMTypeOf(LLVMGetOperand(conversion, 0)) != LLVMTypeOf(call))
        return LLVMBuildSIToFP(builder, n, LLVMTypeOf(call), "");
    n = LLVMGetOperand(conversion, 0);
    return is_intrinsic(n, "floor") ? LLVMGetOperand(n, 0) : n; /* the instruction rounds down */
}

/* `count` elements from `first` on, which are poison past the end. */
static LLVMValueRef slice(LLVMBuilderRef builder, LLVMValueRef value, unsigned first,
                          unsigned count)
{
    if (!is_vector(LLVMTypeOf(value)))
        return build_splat(builder, value, count);
    int *indices = allocate(count, sizeof *indices);
    for (unsigned index = 0; index < count; index++)
        indices[index] = first + index < part_count(LLVMTypeOf(value)) ? (int)(first + index) : -1;
    LLVMValueRef result = build_shuffle(builder, value, NULL, indices, count);
    free(indices);
    return result;
}

static LLVMValueRef scale_by_registers(LLVMBuilderRef builder, LLVMValueRef x, LLVMValueRef n)
{
    unsigned lanes = part_count(LLVMTypeOf(x));
    unsigned bits =
        8 * (unsigned)size_in_memory(current_module(builder), part_type(LLVMTypeOf(x), 0));
    unsigned each = SMALLEST_REGISTER / bits;
    while (each < lanes && each * bits < LARGEST_REGISTER)
        each *= 2;
    char name[48];
    snprintf(name, sizeof name, "llvm.x86.avx512.mask.scalef.p%c.%u", bits == 32 ? 's' : 'd',
             each * bits);
    IrValues pieces = {0};
    for (unsigned first = 0; first < lanes; first += each) {
        LLVMValueRef piece = slice(builder, x, first, each);
        LLVMValueRef operands[] = {piece, slice(builder, n, first, each), piece,
                                   LLVMConstAllOnes(integer_type(builder, each == 16 ? 16 : 8)),
                                   build_i32(builder, CURRENT_ROUNDING)};
        array_push(&pieces, build_intrinsic(builder, name, NULL, 0, operands));
    }
    LLVMValueRef whole = build_concatenation(builder, pieces.items, (unsigned)pieces.count);
    array_free(&pieces);
    return is_vector(LLVMTypeOf(x)) ? slice(builder, whole, 0, lanes)
                                    : build_get_part(builder, whole, 0);
}

void lower_scaling(LLVMValueRef function)
{
    FOR_BLOCKS (block, function) {
        FOR_INSTRUCTIONS (call, block) {
            if (!is_intrinsic(call, "ldexp") ||
                LLVMGetTypeKind(ir_scalar_type(LLVMTypeOf(call))) == LLVMHalfTypeKind)
                continue;
            LLVMBuilderRef builder = ir_builder_before(call);
            ir_replace(call, scale_by_registers(builder, LLVMGetOperand(call, 0),
                                                real_exponent(builder, call)));
            LLVMDisposeBuilder(builder);
        }
    }
}
