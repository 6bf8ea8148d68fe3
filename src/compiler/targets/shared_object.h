/* Links x86 ELF objects into a shared object for the driver to load. */
#ifndef CLEAT_COMPILER_TARGETS_SHARED_OBJECT_H
#define CLEAT_COMPILER_TARGETS_SHARED_OBJECT_H

#include "base/wire.h"

bool link_shared_object(const Text *objects, size_t count, unsigned pointer_bits, Text *output,
                        Text *log);

/* Links the objects of an AMD GPU's kernels. */
bool link_code_object(const Bytes *objects, size_t count, Text *output, Text *log);

#endif
