/* Which operations can serve several packets, or all components of a vector, at once. */
#ifndef CLEAT_COMPILER_VECTORIZER_ANALYSIS_FUSION_H
#define CLEAT_COMPILER_VECTORIZER_ANALYSIS_FUSION_H

#include "compiler/vectorizer/analysis/access.h"
#include "compiler/vectorizer/plan/vector_unit.h"

/* True if each element of the result depends only on the operands' elements in the same place.
 * Phis count. */
bool is_elementwise(LLVMValueRef instruction);

/* For how many packets, up to `most`, one operation on a register does the instruction. */
unsigned packets_in_register(const Shapes *shapes, LLVMValueRef instruction, const VectorUnit *unit,
                             unsigned most);

/* True if the whole vectors of a full packet can be moved with one access. */
bool moves_as_run(const Shapes *shapes, const MemoryAccess *access);

#endif
