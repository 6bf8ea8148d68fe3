/* What a kernel's pointers cannot have in common, in a form that holds among many work-items. */
#ifndef CLEAT_COMPILER_PASSES_ALIAS_SCOPES_H
#define CLEAT_COMPILER_PASSES_ALIAS_SCOPES_H

#include "compiler/ir/ir.h"

/* On a parameter from which drop_restrict took `noalias`. */
#define ATTRIBUTE_RESTRICT "cleat-restrict"

/* For a kernel whose callees are inlined, and whose variables are in registers. `variant_flags` are
 * VariantFlag bits. False if there was nothing to tell apart. */
bool add_alias_scopes(LLVMValueRef kernel, uint32_t variant_flags);

#endif
