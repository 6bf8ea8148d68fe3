/* Calls that a whole packet makes at once. */
#ifndef CLEAT_COMPILER_VECTORIZER_WIDEN_CALLS_H
#define CLEAT_COMPILER_VECTORIZER_WIDEN_CALLS_H

#include "compiler/vectorizer/widen/widener.h"

/* For a call of which is_shared_call is true, and whose result varies. */
void widen_shared_call(Widener *widener, LLVMValueRef call);

#endif
