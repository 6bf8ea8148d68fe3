/* The state of a SPIR-V module's rewriting, and the rewrites that have files of their own. */
#ifndef CLEAT_COMPILER_SPIRV_REWRITER_H
#define CLEAT_COMPILER_SPIRV_REWRITER_H

#include "abi/message.h"

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.h>

enum { MAX_IDS = 1 << 22 }; /* the specification's limit */

typedef uint32_t Id;

typedef struct Instruction {
    const uint32_t *words;
    uint32_t count;
} Instruction;

typedef struct Definition {
    Instruction instruction;
    Id type;
    const SpecConstant *specialized;
} Definition;

typedef struct Rewriter {
    const Request *request;
    Definition *definitions; /* by id, below `old_bound` */
    Id old_bound;
    Id bound;
    Id address_type; /* the integer as wide as a pointer; 0 until there is one */
    Text declarations;
    Text functions;
    Text *section;     /* one of those two */
    const char *fault; /* once this is set, the output no longer matters */
} Rewriter;

/* Reading never leaves the module: what is missing sets `fault` and reads as 0. */
SpvOp opcode_of(Instruction instruction);
uint32_t word(Rewriter *rewriter, Instruction instruction, uint32_t index);
Definition *definition_of(Rewriter *rewriter, Id id);
Instruction type_of(Rewriter *rewriter, Id value);
uint32_t value_of(Rewriter *rewriter, Id constant);

Id new_id(Rewriter *rewriter);
void emit_words(Text *section, SpvOp opcode, const uint32_t *operands, uint32_t count);

#define EMIT(section, opcode, ...)                                                                 \
    emit_words(section, opcode, (uint32_t[]){__VA_ARGS__},                                         \
               sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

/* Defines `result` as a constant Boolean or number. */
void emit_scalar(Rewriter *rewriter, Text *section, Id type, Id result, uint64_t bits);

/* These add an instruction to the current section, and return its result. */
Id unary(Rewriter *rewriter, SpvOp opcode, Id type, uint32_t operand);
Id binary(Rewriter *rewriter, SpvOp opcode, Id type, uint32_t left, uint32_t right);

/* Emits what takes the place of one instruction. */
typedef void Rewrite(Rewriter *rewriter, Instruction instruction);

Rewrite keep;

/* composites.c */
Rewrite construct_by_parts, shuffle_by_parts, copy_logically;

/* dot_product.c */
Rewrite multiply_by_parts;

/* pointers.c */
Rewrite compare_addresses, subtract_addresses, measure_pointee, load_and_store, copy_bytes;

#endif
