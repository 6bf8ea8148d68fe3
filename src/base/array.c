/* Growth of the arrays of base/array.h. */
#include "base/array.h"

#include <string.h>

bool array_reserve(void *items, size_t *capacity, size_t wanted, size_t element_size)
{
    if (wanted <= *capacity)
        return true;
    size_t grown = *capacity < 4 ? 8 : *capacity * 2;
    if (grown < wanted)
        grown = wanted;

    void *data;
    memcpy((void *)&data, items, sizeof data);
    data = reallocarray(data, grown, element_size);
    if (data == NULL)
        return false;
    memcpy(items, (const void *)&data, sizeof data);
    *capacity = grown;
    return true;
}
