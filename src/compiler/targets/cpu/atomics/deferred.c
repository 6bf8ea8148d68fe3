/* Sorts a function's deferred atomic operations by their marks. */
#include "compiler/targets/cpu/atomics/deferred.h"

#include "compiler/bridge/rewrite.h"
#include "compiler/targets/cpu/atomics/pending.h"

void lower_deferred_atomics(LLVMValueRef function)
{
    IrValues marked[DEFER_APPENDS + 1][MOST_DEFERRALS] = {0};
    IrValues returns = {0};
    FOR_BLOCKS (block, function) {
        FOR_INSTRUCTIONS (instruction, block) {
            Deferral deferral = deferral_of(instruction);
            if (deferral.kind != DEFER_NOTHING)
                array_push(&marked[deferral.kind][deferral.number], instruction);
            if (ir_opcode(instruction) == LLVMRet)
                array_push(&returns, instruction);
        }
    }
    bool changed = false;
    for (unsigned kind = DEFER_UPDATES; kind <= DEFER_APPENDS; kind++) {
        for (unsigned number = 0; number < MOST_DEFERRALS; number++) {
            IrValues *atomics = &marked[kind][number];
            if (atomics->count > 0 && kind == DEFER_APPENDS)
                batch_appends(atomics, number, &returns);
            else if (atomics->count > 0)
                collect_updates(atomics, kind == DEFER_COUNTER, &returns);
            changed |= atomics->count > 0;
            array_free(atomics);
        }
    }
    array_free(&returns);
    if (changed)
        rebuild_ssa(function);
}
