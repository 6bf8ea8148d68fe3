/* Programs declare an index `volatile` to keep a GPU's compiler from holding what follows from it
 * in registers. Here that would hide how it grows from lane to lane.
 *
 *     volatile int id = get_local_id(0);    ->    int id = get_local_id(0);
 *
 * A variable that is set again stays as it is, as it may count the turns of a delay. */
#include "compiler/vectorizer/prepare/prepare.h"

static bool is_volatile_constant(LLVMValueRef variable)
{
    unsigned stores = 0;
    bool is_volatile = false;
    FOR_USES (use, variable) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_hint(user))
            continue;
        if (address_of(user) != variable || LLVMIsAtomic(user))
            return false;
        stores += ir_opcode(user) == LLVMStore;
        is_volatile |= LLVMGetVolatile(user);
    }
    return is_volatile && stores == 1;
}

bool settle_volatile_indices(Planner *planner)
{
    LLVMValueRef kernel = planner->request->kernel;
    bool changed = false;
    FOR_INSTRUCTIONS (variable, LLVMGetEntryBasicBlock(kernel)) {
        if (ir_opcode(variable) != LLVMAlloca || !is_integer(LLVMGetAllocatedType(variable)) ||
            !is_volatile_constant(variable))
            continue;
        FOR_USES (use, variable)
            if (address_of(LLVMGetUser(use)) != NULL)
                LLVMSetVolatile(LLVMGetUser(use), false);
        changed = true;
    }
    if (changed)
        ir_run_function_passes(kernel, "sroa", planner->request->machine);
    return changed;
}
