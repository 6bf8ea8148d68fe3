/* Links x86 ELF objects into a shared object for the driver to load. */
#ifndef CLEAT_COMPILER_TARGETS_SHARED_OBJECT_H
#define CLEAT_COMPILER_TARGETS_SHARED_OBJECT_H

#include "base/text.h"

bool link_shared_object(const Text *objects, size_t count, unsigned pointer_bits, Text *output,
                        Text *log);

#endif
