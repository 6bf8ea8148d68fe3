/* Short forms for building IR. Each function works at the builder's position. */
#ifndef CLEAT_COMPILER_IR_BUILD_H
#define CLEAT_COMPILER_IR_BUILD_H

#include "compiler/bridge/analysis.h"
#include "compiler/ir/query.h"

LLVMValueRef current_function(LLVMBuilderRef builder);
LLVMModuleRef current_module(LLVMBuilderRef builder);
LLVMTypeRef integer_type(LLVMBuilderRef builder, unsigned bits);
LLVMValueRef build_i32(LLVMBuilderRef builder, int64_t number);

/* A constant with `number` in each lane. */
LLVMValueRef build_real(LLVMBuilderRef builder, LLVMTypeRef type, double number);

/* A new block after the current one. */
LLVMBasicBlockRef build_block(LLVMBuilderRef builder, const char *name);

/* An alloca in the function's first block, with its first value there unless that is NULL. */
LLVMValueRef build_variable(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef first_value);

/* `offset` is in bytes, and signed. */
LLVMValueRef build_offset(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef offset);
LLVMValueRef build_field(LLVMBuilderRef builder, LLVMValueRef pointer, int64_t offset);

/* Adds a getelementptr's terms to an i32. */
LLVMValueRef build_gep_offset(LLVMBuilderRef builder, LLVMValueRef offset, const GepTerms *terms);

/* Unsigned division, rounded up. */
LLVMValueRef build_divide_up(LLVMBuilderRef builder, LLVMValueRef number, uint64_t divisor);

/* base + count * stride, for an integer or a pointer. `count` is an i32 or a vector of them. */
LLVMValueRef build_steps(LLVMBuilderRef builder, LLVMValueRef base, LLVMValueRef count,
                         int64_t stride);

LLVMValueRef build_load(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef pointer,
                        unsigned alignment);
void build_store(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef pointer,
                 unsigned alignment);

/* `left && right` for i1, which ignores `right` even if it is poison. */
LLVMValueRef build_both(LLVMBuilderRef builder, LLVMValueRef left, LLVMValueRef right);

/* Calls the intrinsic `name`, overloaded on `types`. */
LLVMValueRef build_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef *types,
                             size_t type_count, LLVMValueRef *arguments);

/* The same for an intrinsic of two operands that is overloaded on the type of the first. */
LLVMValueRef build_binary_intrinsic(LLVMBuilderRef builder, const char *name, LLVMValueRef left,
                                    LLVMValueRef right);

/* Calls the function `name`, which is declared to suit the arguments if the module lacks it. */
LLVMValueRef build_primitive(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                             LLVMValueRef *arguments, unsigned count);

/* Calls a primitive without operands that work-items must reach together, such as a barrier. */
LLVMValueRef build_collective_before(LLVMValueRef instruction, const char *name);

/* llvm.masked.load, store, gather or scatter. `value` is NULL to read a vector of `type`. */
LLVMValueRef build_masked(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef value,
                          LLVMValueRef address, LLVMValueRef mask, unsigned alignment);

/* A copy of `instruction` with other operands, and for a call with the same callee. */
LLVMValueRef build_copy(LLVMBuilderRef builder, LLVMValueRef instruction,
                        const LLVMValueRef *operands);

LLVMValueRef build_splat(LLVMBuilderRef builder, LLVMValueRef scalar, unsigned width);

/* An index of -1 leaves its element poison. `second` may be NULL. */
LLVMValueRef build_shuffle(LLVMBuilderRef builder, LLVMValueRef first, LLVMValueRef second,
                           const int *indices, unsigned count);

/* Joins vectors of one type, padded with poison to a power of two of them. */
LLVMValueRef build_concatenation(LLVMBuilderRef builder, const LLVMValueRef *vectors,
                                 unsigned count);

/* A mask's lanes as the bits of an integer, and tests of them. */
LLVMValueRef build_mask_bits(LLVMBuilderRef builder, LLVMValueRef mask);
LLVMValueRef build_any(LLVMBuilderRef builder, LLVMValueRef mask);
LLVMValueRef build_all(LLVMBuilderRef builder, LLVMValueRef mask);

/* Part number `part` of a scalar, vector or aggregate, and a copy with that part replaced. */
LLVMValueRef build_get_part(LLVMBuilderRef builder, LLVMValueRef whole, unsigned part);
LLVMValueRef build_set_part(LLVMBuilderRef builder, LLVMValueRef whole, unsigned part,
                            LLVMValueRef value);

/* An if-else. Build the first arm after fork_begin, the second, if any, after fork_else, and join
 * what they made with fork_value after fork_end. */
typedef struct Fork {
    LLVMBuilderRef builder;
    LLVMBasicBlockRef otherwise;
    LLVMBasicBlockRef after;
    LLVMBasicBlockRef ends[2];
} Fork;

/* With `expected`, the second arm is laid out as rare. */
Fork fork_begin(LLVMBuilderRef builder, LLVMValueRef condition, bool expected);
void fork_else(Fork *fork);
void fork_end(Fork *fork);
LLVMValueRef fork_value(const Fork *fork, LLVMValueRef first, LLVMValueRef second);

/* `index = first; do { ... } while ((index += step) < limit)`, unsigned. */
typedef struct CountedLoop {
    LLVMBuilderRef builder;
    LLVMBasicBlockRef header;
    LLVMValueRef index;
} CountedLoop;

CountedLoop loop_begin(LLVMBuilderRef builder, LLVMValueRef first);
void loop_end(const CountedLoop *loop, int64_t step, LLVMValueRef limit);

/* Ends the loop with a given next index and condition. */
void loop_repeat(const CountedLoop *loop, LLVMValueRef next, LLVMValueRef again);

/* Replaces the hints on a loop's back edge with this one, which has no number if `count` is 0. */
void set_loop_hint(LLVMValueRef branch, const char *name, unsigned count);

#endif
