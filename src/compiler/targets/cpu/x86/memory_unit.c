/* plan/memory_unit.h explains each figure. */
#include "compiler/targets/cpu/x86/memory_unit.h"

MemoryUnit x86_memory_unit(CpuTarget target)
{
    MemoryUnit unit = {.page_bytes = 4096, .lock_stall = 50};
    if (target.level >= CPU_LEVEL_AVX2) {
        unit.permute_bytes = 32;
        unit.table_bytes = 128;
        unit.long_entries = 8;
    }
    if (target.level >= CPU_LEVEL_AVX512) {
        unit.permute_bytes = 128;
        unit.table_bytes = 1024;
        unit.long_entries = 16;
        unit.expands = true;
    }
    return unit;
}
