/* Drops the checks that the shapes show to be needless. */
#include "compiler/spmd/checks.h"

void drop_counts_of_uniform_barriers(const Shapes *shapes)
{
    for (int node = 0; node < shapes->graph.count; node++) {
        LLVMBasicBlockRef block = shapes->graph.nodes[node].block;
        if (block == NULL || shapes->schedule.stops[node].mask_owner != 0)
            continue;
        FOR_INSTRUCTIONS (instruction, block)
            if (is_call_to(instruction, CHECK_COUNTS_BARRIER))
                LLVMInstructionEraseFromParent(instruction);
    }
}
