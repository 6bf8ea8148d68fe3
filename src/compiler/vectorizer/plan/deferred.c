/* Keeps the marks of deferred atomic operations in the names of synchronization scopes. */
#include "compiler/vectorizer/plan/deferred.h"

static unsigned scope_of(LLVMValueRef atomic, Deferral deferral)
{
    char name[] = "deferred.00";
    name[sizeof name - 3] = (char)('0' + deferral.kind);
    name[sizeof name - 2] = (char)('0' + deferral.number);
    return LLVMGetSyncScopeID(LLVMGetValueContext(atomic), name, sizeof name - 1);
}

void mark_deferred(LLVMValueRef atomic, Deferral deferral)
{
    LLVMSetAtomicSyncScopeID(atomic, scope_of(atomic, deferral));
}

Deferral deferral_of(LLVMValueRef value)
{
    for (unsigned mark = MOST_DEFERRALS;
         ir_opcode(value) == LLVMAtomicRMW && mark < DEFERRAL_KINDS * MOST_DEFERRALS; mark++) {
        Deferral deferral = {(DeferralKind)(mark / MOST_DEFERRALS), mark % MOST_DEFERRALS};
        if (LLVMGetAtomicSyncScopeID(value) == scope_of(value, deferral))
            return deferral;
    }
    return (Deferral){DEFER_NOTHING, 0};
}

bool can_be_probed(LLVMAtomicRMWBinOp operation)
{
    return operation == LLVMAtomicRMWBinOpAnd || operation == LLVMAtomicRMWBinOpOr ||
           (operation >= LLVMAtomicRMWBinOpMax && operation <= LLVMAtomicRMWBinOpUMin);
}

LLVMValueRef build_would_change(LLVMBuilderRef builder, LLVMAtomicRMWBinOp operation,
                                LLVMValueRef operand, LLVMValueRef old)
{
    static const unsigned predicates[] = {
        [LLVMAtomicRMWBinOpXchg] = LLVMIntNE,  [LLVMAtomicRMWBinOpAnd] = LLVMIntNE,
        [LLVMAtomicRMWBinOpOr] = LLVMIntNE,    [LLVMAtomicRMWBinOpMax] = LLVMIntSGT,
        [LLVMAtomicRMWBinOpMin] = LLVMIntSLT,  [LLVMAtomicRMWBinOpUMax] = LLVMIntUGT,
        [LLVMAtomicRMWBinOpUMin] = LLVMIntULT,
    };
    if (operation == LLVMAtomicRMWBinOpAnd || operation == LLVMAtomicRMWBinOpOr)
        operand = LLVMBuildBinOp(builder, operation == LLVMAtomicRMWBinOpOr ? LLVMOr : LLVMAnd,
                                 operand, old, "");
    return LLVMBuildICmp(builder, (LLVMIntPredicate)predicates[operation], operand, old, "");
}
