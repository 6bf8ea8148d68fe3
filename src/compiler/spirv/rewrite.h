/* Prepares a SPIR-V module for the translator. */
#ifndef CLEAT_COMPILER_SPIRV_REWRITE_H
#define CLEAT_COMPILER_SPIRV_REWRITE_H

#include "abi/message.h"

/* Appends the request's module to `output`, specialized, and in terms that every translator knows.
 * False, with the cause in `log`, if it is malformed or for another width of pointer. */
bool spirv_rewrite(const Request *request, Text *output, Text *log);

#endif
