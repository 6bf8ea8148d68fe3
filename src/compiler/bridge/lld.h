/* The ELF linker, run in this process. */
#ifndef CLEAT_COMPILER_BRIDGE_LLD_H
#define CLEAT_COMPILER_BRIDGE_LLD_H

#ifdef __cplusplus
extern "C" {
#endif

#include "base/text.h"

/* `arguments` are those of ld.lld, less the output file: the result goes to standard output. */
bool lld_link(const char *const *arguments, size_t count, Text *log);

void object_visit_undefined(const Text *object, void (*visit)(void *context, const char *symbol),
                            void *context);

#ifdef __cplusplus
}
#endif

#endif
