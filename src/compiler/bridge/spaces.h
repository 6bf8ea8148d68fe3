/* Renumbers a module's address spaces. */
#ifndef CLEAT_COMPILER_BRIDGE_SPACES_H
#define CLEAT_COMPILER_BRIDGE_SPACES_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Space N, below `count`, becomes `numbers[N]`. Spaces may merge, and pointers must keep their
 * size. A null pointer that is cast to another space becomes null there. Functions and variables
 * may be replaced by others of the same name. */
void module_renumber_spaces(LLVMModuleRef module, const unsigned *numbers, unsigned count);

#ifdef __cplusplus
}
#endif

#endif
