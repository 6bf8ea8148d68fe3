/* The libFuzzer target of the report reader, and of the printers behind it. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "info/invariants.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *broken = find_broken_invariant((const char *)data, size);
    if (broken != NULL) {
        fprintf(stderr, "%s\n", broken);
        abort();
    }
    return 0;
}
