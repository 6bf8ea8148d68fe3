/* What the files that lower deferred atomic operations share. */
#ifndef CLEAT_COMPILER_TARGETS_CPU_ATOMICS_PENDING_H
#define CLEAT_COMPILER_TARGETS_CPU_ATOMICS_PENDING_H

#include "compiler/ir/build.h"
#include "compiler/vectorizer/plan/deferred.h"

/* Each takes all of a function's operations that have one mark, and its returns. */
void collect_updates(const IrValues *atomics, bool has_one_address, const IrValues *returns);
void queue_updates(const IrValues *atomics, const IrValues *returns);
void batch_appends(const IrValues *atomics, unsigned number, const IrValues *returns);

/* ---- pending.c ---- */

/* A place for new blocks just before an instruction, which ends with detour_end. */
typedef struct Detour {
    LLVMBuilderRef builder;
    LLVMBasicBlockRef rest;
} Detour;

Detour detour_begin(LLVMValueRef instruction);
void detour_end(Detour detour);

/* An array on the stack, and its elements. `index` is an i32. */
LLVMValueRef stack_array(LLVMBuilderRef builder, LLVMTypeRef element, unsigned count);
LLVMValueRef element_place(LLVMBuilderRef builder, LLVMValueRef array, LLVMValueRef index);
LLVMValueRef load_element(LLVMBuilderRef builder, LLVMValueRef array, LLVMValueRef index);
void store_element(LLVMBuilderRef builder, LLVMValueRef array, LLVMValueRef index,
                   LLVMValueRef value);

LLVMValueRef load_variable(LLVMBuilderRef builder, LLVMValueRef variable);

#endif
