/* Which accesses are to different objects, once local variables are only offsets into an arena. */
#ifndef CLEAT_COMPILER_VECTORIZER_ANALYSIS_OBJECTS_H
#define CLEAT_COMPILER_VECTORIZER_ANALYSIS_OBJECTS_H

#include "compiler/ir/query.h"

/* Notes what add_alias_scopes found of an instruction, in a form that LLVM does not act on. */
void remember_objects(LLVMValueRef instruction);

/* Of two loads or stores. */
bool may_touch_same_object(LLVMValueRef first, LLVMValueRef second);

#endif
