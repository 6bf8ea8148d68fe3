/* Files in memory, for the tools that only read and write files. */
#ifndef CLEAT_COMPILER_MEMORY_FILE_H
#define CLEAT_COMPILER_MEMORY_FILE_H

#include "base/wire.h"

/* A close-on-exec descriptor, positioned at the start; or -1, with the cause in `log`. */
int memory_file(Bytes content, Text *log);

#endif
