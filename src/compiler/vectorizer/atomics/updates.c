/* Marks the atomic updates of a buffer that the kernel has no other use for, as those of a
 * histogram are. Nobody can tell when they arrive, so a thread may first collect its own. */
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

/* One address is at hand in the cache, and its probe is predictable. */
static bool can_be_queued(LLVMValueRef item, const IrValues *users)
{
    FOR_EACH (user, users)
        if (ir_opcode(*user) != LLVMAtomicRMW || LLVMGetFirstUse(*user) != NULL ||
            !can_be_probed(LLVMGetAtomicRMWBinOp(*user)) ||
            LLVMGetAtomicRMWBinOp(*user) != LLVMGetAtomicRMWBinOp(users->items[0]) ||
            LLVMTypeOf(*user) != LLVMTypeOf(users->items[0]) ||
            is_same_throughout(item, address_of(*user)))
            return false;
    return users->count > 0;
}

bool queue_or_probe_atomics(Planner *planner)
{
    if (!atomics_only_gather_results(planner))
        return false;
    Deferral deferral = {DEFER_BOUNDS, 0};
    for (unsigned index = 0; index < LLVMCountParams(planner->item); index++) {
        IrValues users = users_of_buffer(planner, LLVMGetParam(planner->item, index));
        if (deferral.number < MOST_DEFERRALS && can_be_queued(planner->item, &users)) {
            FOR_EACH (user, &users)
                mark_deferred(*user, deferral);
            deferral.number++;
        }
        array_free(&users);
    }
    return probe_atomics(planner) || deferral.number > 0;
}
