/* LLVM unrolls inner loops first, and unrolls a marked one in part if its length is not known yet.
 * In a triangular nest that leaves loops which nothing can unroll once the outer one has gone, and
 * with them the private arrays that the pragmas were meant to put in registers.
 *
 *     !{"llvm.loop.unroll.enable"}    ->    !{"llvm.loop.unroll.full"}
 */
#include <string.h>

#include "compiler/vectorizer/prepare/prepare.h"

static LLVMValueRef hint_named(LLVMContextRef context, const char *name)
{
    LLVMMetadataRef text = LLVMMDStringInContext2(context, name, strlen(name));
    return LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &text, 1));
}

size_t ask_for_whole_unrolling(LLVMValueRef function)
{
    LLVMContextRef context = LLVMGetValueContext(function);
    unsigned kind = LLVMGetMDKindIDInContext(context, "llvm.loop", strlen("llvm.loop"));
    LLVMValueRef anyhow = hint_named(context, "llvm.loop.unroll.enable");
    LLVMValueRef whole = hint_named(context, "llvm.loop.unroll.full");
    size_t marked = 0;
    FOR_BLOCKS (block, function) {
        LLVMValueRef loop = LLVMGetMetadata(LLVMGetBasicBlockTerminator(block), kind);
        for (int index = 1; loop != NULL && index < LLVMGetNumOperands(loop); index++) {
            LLVMValueRef hint = LLVMGetOperand(loop, (unsigned)index);
            if (hint == anyhow)
                LLVMReplaceMDNodeOperandWith(loop, (unsigned)index, LLVMValueAsMetadata(whole));
            marked += hint == anyhow || hint == whole;
        }
    }
    return marked;
}
