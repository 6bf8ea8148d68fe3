/* Sorts a function's deferred atomic operations by their marks. */
#include "compiler/targets/cpu/atomics/deferred.h"

#include "compiler/bridge/rewrite.h"
#include "compiler/targets/cpu/atomics/pending.h"

static void lower_in(LLVMValueRef function)
{
    IrValues marked[DEFERRAL_KINDS][MOST_DEFERRALS] = {0};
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
    for (unsigned kind = DEFER_UPDATES; kind < DEFERRAL_KINDS; kind++) {
        for (unsigned number = 0; number < MOST_DEFERRALS; number++) {
            IrValues *atomics = &marked[kind][number];
            if (atomics->count > 0 && kind == DEFER_APPENDS)
                batch_appends(atomics, number, &returns);
            else if (atomics->count > 0 && kind == DEFER_BOUNDS)
                queue_updates(atomics, &returns);
            else if (atomics->count > 0)
                collect_updates(atomics, kind == DEFER_COUNTER, &returns);
            array_free(atomics);
        }
    }
    array_free(&returns);
    rebuild_ssa(function);
}

static bool defers(LLVMValueRef function)
{
    FOR_BLOCKS (block, function)
        FOR_INSTRUCTIONS (instruction, block)
            if (deferral_of(instruction).kind != DEFER_NOTHING)
                return true;
    return false;
}

/* A region that finished its own operations would overtake those that its caller still holds. */
static void inline_into_deferring_callers(LLVMValueRef function)
{
    IrValues calls = ir_calls_of(function);
    FOR_EACH (call, &calls)
        if (defers(ir_function_of(*call)))
            inline_call(*call);
    if (calls.count > 0 && LLVMGetFirstUse(function) == NULL)
        LLVMDeleteFunction(function);
    array_free(&calls);
}

void lower_deferred_atomics(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (defers(function))
            inline_into_deferring_callers(function);
    FOR_FUNCTIONS (function, module)
        if (defers(function))
            lower_in(function);
}
