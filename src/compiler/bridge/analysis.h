/* LLVM's analyses that the C interface lacks. */
#ifndef CLEAT_COMPILER_BRIDGE_ANALYSIS_H
#define CLEAT_COMPILER_BRIDGE_ANALYSIS_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Blocks are named by their index in reverse post-order; -1 is none. */
typedef struct BlockFacts {
    LLVMBasicBlockRef block;
    int dominator;
    int loop;       /* the header of the innermost loop around the block */
    int outer_loop; /* the header of the loop around that one */
} BlockFacts;

/* Fills `facts`, which has room for every block, and returns how many are reachable. */
size_t analyze_blocks(LLVMValueRef function, BlockFacts *facts);

/* Whether it has a cycle that can be entered at two blocks. */
bool is_irreducible(LLVMValueRef function);

unsigned known_sign_bits(LLVMValueRef integer, LLVMModuleRef module);
unsigned known_trailing_zeros(LLVMValueRef integer, LLVMModuleRef module);
bool known_not_negative(LLVMValueRef integer, LLVMModuleRef module);

/* What the pointer is an offset from, on every path to it. Where paths differ, the last value that
 * they share. */
LLVMValueRef underlying_object(LLVMValueRef pointer);

/* Whether LLVM takes a function of this name for the C library's, or emits calls of that. */
bool is_library_name(const char *name);

/* True if the instruction writes memory or may not return. */
bool has_side_effects(LLVMValueRef instruction);

/* Of the allocas at the function's start, those that no one store sets before every other use. */
void visit_uninitialized_variables(LLVMValueRef function,
                                   void (*visit)(void *context, LLVMValueRef variable),
                                   void *context);

/* A getelementptr adds `constant` and each sign-extended index times its scale to its pointer. */
typedef struct GepTerms {
    int64_t constant;
    unsigned count;
    struct {
        LLVMValueRef index;
        int64_t scale;
    } terms[8];
} GepTerms;

/* False if there are too many terms, or the result is a vector. */
bool gep_terms(LLVMValueRef gep, LLVMModuleRef module, GepTerms *terms);

bool is_lanewise_intrinsic(LLVMValueRef call);

/* The intrinsic that does on `width` lanes what `call` does on each element, or NULL. Bit N of
 * `scalar_operands` is set if operand N stays a scalar. */
LLVMValueRef lanewise_intrinsic(LLVMValueRef call, unsigned width, unsigned *scalar_operands);

/* Promises that an integer parameter lies in [low, high). */
void set_parameter_range(LLVMValueRef parameter, uint64_t low, uint64_t high);

#ifdef __cplusplus
}
#endif

#endif
