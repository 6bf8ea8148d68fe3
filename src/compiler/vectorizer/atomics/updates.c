/* Marks the atomic sums into a buffer that the kernel has no other use for, as those of a histogram
 * are. Nobody can tell when they arrive, so a thread may first collect its own. */
#include "compiler/vectorizer/atomics/atomics.h"
#include "compiler/vectorizer/atomics/relaxed.h"
#include "compiler/vectorizer/plan/deferred.h"

static bool is_unused_sum(LLVMValueRef user, LLVMTypeRef type)
{
    if (ir_opcode(user) != LLVMAtomicRMW || LLVMGetFirstUse(user) != NULL ||
        LLVMTypeOf(user) != type)
        return false;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(user);
    return (operation == LLVMAtomicRMWBinOpAdd || operation == LLVMAtomicRMWBinOpSub ||
            operation == LLVMAtomicRMWBinOpFAdd || operation == LLVMAtomicRMWBinOpFSub) &&
           !is_vector(type) && size_in_memory(module_of(user), type) >= 4;
}

static DeferralKind kind_for(LLVMValueRef item, const IrValues *users)
{
    if (users->count == 0)
        return DEFER_NOTHING;
    LLVMValueRef first = users->items[0];
    DeferralKind kind = DEFER_COUNTER;
    FOR_EACH (user, users) {
        if (!is_unused_sum(*user, LLVMTypeOf(first)))
            return DEFER_NOTHING;
        if (address_of(*user) != address_of(first) || !is_same_throughout(item, address_of(*user)))
            kind = DEFER_UPDATES;
    }
    return kind;
}

/* Updates of one type share a mark, as each takes a large table. */
static unsigned number_for(LLVMTypeRef *types, LLVMTypeRef type, bool shares)
{
    unsigned number = 0;
    while (number < MOST_DEFERRALS && types[number] != NULL && !(shares && types[number] == type))
        number++;
    if (number < MOST_DEFERRALS)
        types[number] = type;
    return number;
}

bool defer_updates(Planner *planner)
{
    if (!atomics_only_gather_results(planner))
        return false;
    LLVMTypeRef types[DEFER_COUNTER + 1][MOST_DEFERRALS] = {0};
    bool changed = false;
    for (unsigned index = 0; index < LLVMCountParams(planner->item); index++) {
        IrValues users = users_of_buffer(planner, LLVMGetParam(planner->item, index));
        Deferral deferral = {kind_for(planner->item, &users), MOST_DEFERRALS};
        if (deferral.kind != DEFER_NOTHING)
            deferral.number = number_for(types[deferral.kind], LLVMTypeOf(users.items[0]),
                                         deferral.kind == DEFER_UPDATES);
        for (size_t user = 0; user < users.count && deferral.number < MOST_DEFERRALS; user++) {
            mark_deferred(users.items[user], deferral);
            changed = true;
        }
        array_free(&users);
    }
    return changed;
}
