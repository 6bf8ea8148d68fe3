/* The calls into which Clang turns to_global, to_local and to_private. */
#include "builtins/types.h"

__global void *__to_global(void *pointer)
{
    return __cleat_is_local(pointer) | __cleat_is_private(pointer) ? 0 : (__global void *)pointer;
}

__local void *__to_local(void *pointer)
{
    return __cleat_is_local(pointer) ? (__local void *)pointer : 0;
}

__private void *__to_private(void *pointer)
{
    return __cleat_is_private(pointer) ? (__private void *)pointer : 0;
}
