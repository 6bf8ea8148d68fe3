/* Cuts and joins runs. Most objects have one, and few have more than their sub-buffers. */
#include "core/holders.h"

#include <string.h>

bool holders_cut(Holders *holders, size_t offset, size_t *index)
{
    size_t before = 0;
    while (before < holders->count && holders->items[before].end <= offset)
        before++;
    *index = before;
    if (offset == (before > 0 ? holders->items[before - 1].end : 0))
        return true;
    if (!array_try_push(holders, (HeldRun){0}))
        return false;
    HeldRun *run = &holders->items[before];
    memmove(run + 1, run, (holders->count - 1 - before) * sizeof *run);
    run->end = offset;
    *index = before + 1;
    return true;
}

void holders_join(Holders *holders)
{
    size_t kept = 0;
    for (size_t index = 1; index < holders->count; index++) {
        kept += holders->items[index].places != holders->items[kept].places;
        holders->items[kept] = holders->items[index];
    }
    holders->count = kept + 1;
}
