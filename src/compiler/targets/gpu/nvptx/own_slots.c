/* Scans and tree sums keep a value for each work-item in a local array, which only that work-item
 * writes. It then need not read the value back, whatever barriers lie between.
 *
 *     sums[id] = x;                        sums[id] = own = x;
 *     barrier();                           barrier();
 *     sums[id] += sums[id + 8];            sums[id] = own += sums[id + 8];
 */
#include <string.h>

#include "compiler/ir/build.h"
#include "compiler/passes/arguments.h"
#include "compiler/targets/gpu/nvptx/address.h"
#include "compiler/targets/gpu/nvptx/nvptx.h"

/* The loads and stores through a pointer. False if it has any other use. */
static bool list_accesses(LLVMValueRef kernel, LLVMValueRef pointer, IrValues *accesses)
{
    FOR_USES (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMOpcode opcode =
            LLVMIsAConstantExpr(user) != NULL ? LLVMGetConstOpcode(user) : ir_opcode(user);
        bool is_access =
            opcode == LLVMLoad || (opcode == LLVMStore && LLVMGetOperand(user, 0) != pointer);
        if (is_access && !is_volatile_or_atomic(user) && ir_function_of(user) == kernel)
            array_push(accesses, user);
        else if (opcode != LLVMGetElementPtr || !list_accesses(kernel, user, accesses))
            return false;
    }
    return true;
}

/* An address as the bytes that each local id adds, and a constant. */
typedef struct Slot {
    uint32_t strides[3];
    uint32_t offset;
} Slot;

static bool find_slot(LLVMValueRef access, LLVMValueRef array, Slot *slot)
{
    LinearForm form = linear_form(address_of(access), module_of(access));
    *slot = (Slot){.offset = form.constant};
    for (const LinearTerm *term = form.terms; term < form.terms + form.count; term++) {
        int64_t axis;
        if (is_call_to(term->value, "__cleat_local_id") &&
            constant_integer(LLVMGetOperand(term->value, 0), &axis) && (uint64_t)axis < 3)
            slot->strides[axis] += term->scale;
        else if (term->value != array)
            return false;
    }
    return form.is_whole;
}

static bool accesses_slot(LLVMValueRef access, LLVMValueRef array, const Slot *slot,
                          LLVMTypeRef type)
{
    Slot own;
    return accessed_type(access) == type && find_slot(access, array, &own) &&
           memcmp(&own, slot, sizeof own) == 0;
}

/* Whether each axis steps over all that the ones before it cover. */
static bool is_apart_for_all(const Slot *slot, uint64_t bytes, const uint32_t sides[3])
{
    for (unsigned axis = 0; axis < 3; axis++) {
        if (sides[axis] == 1)
            continue;
        if (slot->strides[axis] < bytes)
            return false;
        bytes += (uint64_t)slot->strides[axis] * (sides[axis] - 1);
    }
    return bytes <= INT32_MAX;
}

static void keep_in_register(LLVMValueRef array, const IrValues *accesses, const Variant *variant)
{
    Slot slot;
    LLVMTypeRef type = NULL;
    FOR_EACH (store, accesses) {
        if (ir_opcode(*store) != LLVMStore)
            continue;
        if (type == NULL && find_slot(*store, array, &slot))
            type = accessed_type(*store);
        if (type == NULL || !accesses_slot(*store, array, &slot, type))
            return;
    }
    if (type == NULL ||
        !is_apart_for_all(&slot, size_in_memory(module_of(accesses->items[0]), type),
                          variant->local_size))
        return;
    LLVMBuilderRef builder = ir_builder_before(accesses->items[0]);
    LLVMValueRef own = build_variable(builder, type, LLVMConstNull(type));
    FOR_EACH (access, accesses) {
        LLVMPositionBuilderBefore(builder, *access);
        if (ir_opcode(*access) == LLVMStore)
            LLVMBuildStore(builder, LLVMGetOperand(*access, 0), own);
        else if (accesses_slot(*access, array, &slot, type))
            ir_replace(*access, LLVMBuildLoad2(builder, type, own, ""));
    }
    LLVMDisposeBuilder(builder);
}

void nvptx_keep_own_slots(const GpuJob *job, LLVMValueRef kernel)
{
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    if (job->variant.local_size[0] == 0 || (job->flags & BUILD_OPT_DISABLE) ||
        !is_called(module, PRIMITIVE_BARRIER))
        return;
    ir_run_function_passes(kernel, "instsimplify,simplifycfg,instsimplify", NULL); /* axes */
    IrValues arrays = {0};
    for (unsigned index = 0; index < LLVMCountParams(kernel); index++)
        if (argument_kind(kernel, index) == ARGUMENT_LOCAL)
            array_push(&arrays, LLVMGetParam(kernel, index));
    FOR_VARIABLES (variable, module)
        if (is_local_variable(variable))
            array_push(&arrays, variable);
    FOR_EACH (array, &arrays) {
        IrValues accesses = {0};
        if (list_accesses(kernel, *array, &accesses))
            keep_in_register(*array, &accesses, &job->variant);
        array_free(&accesses);
    }
    array_free(&arrays);
}
