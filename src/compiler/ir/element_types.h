/* A workaround for LLVM's load-store vectorizer. */
#ifndef CLEAT_COMPILER_IR_ELEMENT_TYPES_H
#define CLEAT_COMPILER_IR_ELEMENT_TYPES_H

#include "compiler/ir/ir.h"

/* Must come after the last instcombine before that pass, which GPUs' code generators run too. */
void tell_element_types_apart(LLVMValueRef function);

#endif
