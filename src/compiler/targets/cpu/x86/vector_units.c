/* x86's vector units, as the vectorizer sees them. plan/vector_unit.h explains each figure. */
#include "compiler/targets/cpu/x86/memory_unit.h"
#include "compiler/targets/cpu/x86/x86.h"

/* The levels differ in their registers, and share the rest. */
static const VectorUnit common = {
    .costs =
        {
            .gather = 2.5,
            .scatter = 3,
            .line_claim = 1,
            .grouped_walk = 0.5,
            .each_lane = 3,
            .long_stride = 24,
            .lengthy = 8,
            .call = 24,
            .local_atomic = 2,
            .spill = 3.5,
            .branch = 0.5,
            .data_branch = 2,
            .masked_branch = 4,
            .combining = 10,
            .barrier = 4,
            .masked_share = 0.7,
            .streaming_share = 0.125,
            .idle_factor = 4,
        },
    .latencies = {.issue_width = 2,
                  .simple = 1.5,
                  .arithmetic = 4,
                  .lengthy = 12,
                  .load = 7,
                  .forwarding = 10,
                  .window = 55},
    .thresholds =
        {
            .own_vector_share = 0.4,
            .other_axis_share = 0.87,
            .unmasked_region = 600,
            .interleaved_region = 1600,
            .interleaved_private = 4 << 10,
            .slight_work = 12,
            .long_loop = 200,
            .cheap_block = 6,
            .short_function = 300,
            .walk_steps = 8,
            .prefetch_distance = 1024,
        },
};

VectorUnit x86_vector_unit(CpuTarget target)
{
    VectorUnit unit = common;
    unit.memory = x86_memory_unit(target);
    unit.register_bits = 128;
    unit.register_count = 16;
    if (target.level >= CPU_LEVEL_AVX2) {
        unit.register_bits = 256;
        unit.gathers = true;
    }
    if (target.level >= CPU_LEVEL_AVX512) {
        unit.register_bits = 512;
        unit.register_count = 32;
        unit.mask_registers = true;
        unit.thresholds.unmasked_region = 60; /* its masks cost little */
    }
    if (target.pointer_bits == 32)
        unit.register_count = 8;
    return unit;
}
