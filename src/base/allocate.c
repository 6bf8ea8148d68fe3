/* Allocation that cannot fail, for programs. */
#include "base/allocate.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void out_of_memory(void)
{
    fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
    _Exit(2);
}

void *allocate(size_t count, size_t element_size)
{
    void *memory = calloc(count == 0 ? 1 : count, element_size);
    if (memory == NULL)
        out_of_memory();
    return memory;
}

char *copy_string(const char *string)
{
    size_t size = strlen(string) + 1;
    return memcpy(allocate(size, 1), string, size);
}
