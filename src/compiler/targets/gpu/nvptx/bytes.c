/* Takes the minimum or the maximum of four bytes in two instructions, and not in four. As the low
 * bits of halves, bytes keep their order, and from sm_80 on one instruction compares a pair of
 * those. The one for pairs of integers is newer, and has the faults that workarounds.c describes.
 *
 *     min(uchar4 a, uchar4 b)        join(min(even(a), even(b)), min(odd(a), odd(b)))
 *
 * In a network of these, values stay spread. */
#include <stdio.h>

#include "builtins/archive/signature.h"
#include "compiler/ir/build.h"
#include "compiler/ir/map.h"
#include "compiler/targets/gpu/nvptx/nvptx.h"

enum { OLDEST_SM = 80, WORD_BYTES = 4, WIDEST_VECTOR = 16 };

/* The exponents make the halves normal numbers, which no option flushes. */
enum { LOW_BYTES = 0x00FF00FF, EXPONENTS = 0x64006400 };

/* The library would take the vectors apart. */
void nvptx_keep_byte_vectors(const GpuJob *job, LLVMModuleRef module)
{
    static const char *const rows[][2] = {{"min", "llvm.umin"}, {"max", "llvm.umax"}};
    for (unsigned lanes = WORD_BYTES; lanes <= WIDEST_VECTOR && job->target.cuda_sm >= OLDEST_SM;
         lanes *= 2) {
        for (size_t row = 0; row < COUNT_OF(rows); row++) {
            char key[64];
            snprintf(key, sizeof key, SIGNATURE_KEY_PREFIX "%s(uchar%u,uchar%u)", rows[row][0],
                     lanes, lanes);
            IrValues calls = ir_calls_of(LLVMGetNamedFunction(module, key));
            FOR_EACH (call, &calls) {
                LLVMBuilderRef builder = ir_builder_before(*call);
                ir_replace(*call,
                           build_binary_intrinsic(builder, rows[row][1], LLVMGetOperand(*call, 0),
                                                  LLVMGetOperand(*call, 1)));
                LLVMDisposeBuilder(builder);
            }
            array_free(&calls);
        }
    }
}

static bool bounds_words_of_bytes(LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    return (is_intrinsic(instruction, "umin") || is_intrinsic(instruction, "umax")) &&
           is_vector(type) && LLVMGetVectorSize(type) % WORD_BYTES == 0 &&
           LLVMGetIntTypeWidth(LLVMGetElementType(type)) == 8;
}

static LLVMTypeRef words_of(LLVMBuilderRef builder, LLVMTypeRef bytes)
{
    unsigned count = LLVMGetVectorSize(bytes) / WORD_BYTES;
    return count == 1 ? integer_type(builder, 32)
                      : LLVMVectorType(integer_type(builder, 32), count);
}

/* The even bytes, or the odd ones. `spread` has them for what was put together from them. */
static LLVMValueRef halves_of(LLVMBuilderRef builder, LLVMValueRef bytes, unsigned parity,
                              const Map *spread)
{
    if (map_get(&spread[parity], bytes) != NULL)
        return map_get(&spread[parity], bytes);
    LLVMTypeRef type = words_of(builder, LLVMTypeOf(bytes));
    LLVMValueRef words = LLVMBuildLShr(builder, LLVMBuildBitCast(builder, bytes, type, ""),
                                       ir_integer(type, 8LL * parity), "");
    LLVMTypeRef half = LLVMHalfTypeInContext(LLVMGetTypeContext(type));
    words = LLVMBuildAnd(builder, words, ir_integer(type, LOW_BYTES), "");
    return LLVMBuildBitCast(builder, LLVMBuildOr(builder, words, ir_integer(type, EXPONENTS), ""),
                            LLVMVectorType(half, LLVMGetVectorSize(LLVMTypeOf(bytes)) / 2), "");
}

static void bound_in_pairs(LLVMValueRef call, Map *spread)
{
    LLVMBuilderRef builder = ir_builder_before(call);
    LLVMTypeRef type = words_of(builder, LLVMTypeOf(call));
    LLVMValueRef halves[2];
    for (unsigned parity = 0; parity < 2; parity++)
        halves[parity] = build_binary_intrinsic(
            builder, is_intrinsic(call, "umin") ? "llvm.minnum" : "llvm.maxnum",
            halves_of(builder, LLVMGetOperand(call, 0), parity, spread),
            halves_of(builder, LLVMGetOperand(call, 1), parity, spread));
    LLVMValueRef words = LLVMConstNull(type);
    for (unsigned parity = 0; parity < 2; parity++) {
        LLVMValueRef low =
            LLVMBuildAnd(builder, LLVMBuildBitCast(builder, halves[parity], type, ""),
                         ir_integer(type, LOW_BYTES), "");
        words = LLVMBuildOr(builder, words,
                            LLVMBuildShl(builder, low, ir_integer(type, 8LL * parity), ""), "");
    }
    LLVMValueRef bytes = LLVMBuildBitCast(builder, words, LLVMTypeOf(call), "");
    for (unsigned parity = 0; parity < 2; parity++)
        map_set(&spread[parity], bytes, halves[parity]);
    ir_replace(call, bytes);
    LLVMDisposeBuilder(builder);
}

void nvptx_bound_bytes_in_pairs(const GpuJob *job, LLVMModuleRef module)
{
    if (job->target.cuda_sm < OLDEST_SM)
        return;
    Map spread[2] = {{0}, {0}};
    FOR_FUNCTIONS (function, module)
        FOR_BLOCKS (block, function)
            FOR_INSTRUCTIONS (instruction, block)
                if (bounds_words_of_bytes(instruction))
                    bound_in_pairs(instruction, spread);
    map_free(&spread[0]);
    map_free(&spread[1]);
}
