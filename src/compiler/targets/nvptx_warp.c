/* Lowers what work-items do together: barriers, votes, shuffles and atomics.
 *
 * The lanes of a warp may drift apart, and a vote or a shuffle waits for those that it names. So a
 * built-in that the whole sub-group must reach names all lanes, and any other the active ones. */
#include <string.h>

#include "abi/gpu.h"
#include "builtins/archive/signature.h"
#include "compiler/bridge/rewrite.h"
#include "compiler/spmd/query.h"
#include "compiler/targets/nvptx.h"

static const char *const uniform_builtins[] = {
    SIGNATURE_KEY_PREFIX "work_group_",       SIGNATURE_KEY_PREFIX "sub_group_reduce_",
    SIGNATURE_KEY_PREFIX "sub_group_scan_",   SIGNATURE_KEY_PREFIX "sub_group_broadcast(",
    SIGNATURE_KEY_PREFIX "sub_group_any(",    SIGNATURE_KEY_PREFIX "sub_group_all(",
    SIGNATURE_KEY_PREFIX "sub_group_rotate(", SIGNATURE_KEY_PREFIX "sub_group_clustered_rotate(",
};

static LLVMValueRef word(LLVMValueRef beside, long long value)
{
    return ir_integer(LLVMInt32TypeInContext(LLVMGetValueContext(beside)), value);
}

static LLVMValueRef ballot_among(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef lanes)
{
    LLVMValueRef vote = LLVMBuildIsNotNull(builder, LLVMGetOperand(call, 0), "");
    return nvvm_call(builder, "vote.ballot.sync", (LLVMValueRef[]){lanes, vote});
}

static LLVMValueRef shuffle_among(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef lanes)
{
    LLVMValueRef arguments[] = {lanes, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1),
                                word(call, GPU_WARP_SIZE - 1)};
    return nvvm_call(builder, "shfl.sync.idx.i32", arguments);
}

/* Lanes that a short sub-group lacks count as having ended, and are not waited for. Callees are
 * copied, as other built-ins may share them. */
static void name_all_lanes(LLVMValueRef function)
{
    FOR_BLOCKS (block, function) {
        FOR_INSTRUCTIONS (call, block) {
            LLVMValueRef callee = ir_callee(call);
            if (callee == NULL)
                continue;
            LLVMBuilderRef builder = ir_builder_before(call);
            if (is_call_to(call, PRIMITIVE_BALLOT)) {
                ir_replace(call, ballot_among(builder, call, word(call, -1)));
            } else if (is_call_to(call, PRIMITIVE_SHUFFLE)) {
                ir_replace(call, shuffle_among(builder, call, word(call, -1)));
            } else if (!LLVMIsDeclaration(callee)) {
                callee = clone_function(callee);
                LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1, callee);
                name_all_lanes(callee);
            }
            LLVMDisposeBuilder(builder);
        }
    }
}

/* From sm_80 on, one instruction reduces a warp's integers. */
static void reduce_in_hardware(LLVMModuleRef module)
{
    static const char *const rows[][2] = {
        {SIGNATURE_KEY_PREFIX "sub_group_reduce_add(int)", "redux.sync.add"},
        {SIGNATURE_KEY_PREFIX "sub_group_reduce_add(uint)", "redux.sync.add"},
        {SIGNATURE_KEY_PREFIX "sub_group_reduce_min(int)", "redux.sync.min"},
        {SIGNATURE_KEY_PREFIX "sub_group_reduce_min(uint)", "redux.sync.umin"},
        {SIGNATURE_KEY_PREFIX "sub_group_reduce_max(int)", "redux.sync.max"},
        {SIGNATURE_KEY_PREFIX "sub_group_reduce_max(uint)", "redux.sync.umax"},
    };
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        IrValues calls = ir_calls_of(LLVMGetNamedFunction(module, rows[row][0]));
        FOR_EACH (call, &calls) {
            LLVMBuilderRef builder = ir_builder_before(*call);
            LLVMValueRef arguments[] = {LLVMGetOperand(*call, 0), word(*call, -1)};
            ir_replace(*call, nvvm_call(builder, rows[row][1], arguments));
            LLVMDisposeBuilder(builder);
        }
        array_free(&calls);
    }
}

void nvptx_gather_whole_warps(const GpuJob *job, LLVMModuleRef module)
{
    if (job->target.cuda_sm >= 80)
        reduce_in_hardware(module);
    IrValues uniform = {0};
    FOR_FUNCTIONS (function, module) {
        for (size_t row = 0; row < COUNT_OF(uniform_builtins); row++) {
            if (ir_name_starts_with(function, uniform_builtins[row]))
                array_push(&uniform, function);
        }
    }
    FOR_EACH (function, &uniform)
        name_all_lanes(*function);
    array_free(&uniform);
}

static LLVMValueRef ballot(LLVMBuilderRef builder, LLVMValueRef call)
{
    return ballot_among(builder, call, nvvm_call(builder, "activemask", NULL));
}

static LLVMValueRef shuffle(LLVMBuilderRef builder, LLVMValueRef call)
{
    return shuffle_among(builder, call, nvvm_call(builder, "activemask", NULL));
}

static LLVMValueRef barrier(LLVMBuilderRef builder, LLVMValueRef call)
{
    return nvvm_call(builder, "barrier.cta.sync.aligned.all", (LLVMValueRef[]){word(call, 0)});
}

static LLVMValueRef sub_group_barrier(LLVMBuilderRef builder, LLVMValueRef call)
{
    return nvvm_call(builder, "bar.warp.sync", (LLVMValueRef[]){word(call, -1)});
}

static LLVMValueRef test_space(LLVMBuilderRef builder, LLVMValueRef call, const char *intrinsic)
{
    LLVMValueRef pointer = LLVMGetOperand(call, 0);
    return LLVMBuildZExt(builder, nvvm_call(builder, intrinsic, &pointer), LLVMTypeOf(call), "");
}

static LLVMValueRef is_local(LLVMBuilderRef builder, LLVMValueRef call)
{
    return test_space(builder, call, "isspacep.shared");
}

static LLVMValueRef is_private(LLVMBuilderRef builder, LLVMValueRef call)
{
    return test_space(builder, call, "isspacep.local");
}

static LLVMValueRef reciprocal_root(LLVMBuilderRef builder, LLVMValueRef call)
{
    return nvvm_call(builder, "rsqrt.approx.f", (LLVMValueRef[]){LLVMGetOperand(call, 0)});
}

void nvptx_lower_primitives(LLVMModuleRef module)
{
    static const struct {
        const char *name;
        LLVMValueRef (*lower)(LLVMBuilderRef builder, LLVMValueRef call);
    } primitives[] = {
        {PRIMITIVE_BARRIER, barrier},       {PRIMITIVE_SUB_GROUP_BARRIER, sub_group_barrier},
        {PRIMITIVE_BALLOT, ballot},         {PRIMITIVE_SHUFFLE, shuffle},
        {"__cleat_is_local", is_local},     {PRIMITIVE_IS_PRIVATE, is_private},
        {PRIMITIVE_RSQRT, reciprocal_root},
    };
    for (size_t row = 0; row < COUNT_OF(primitives); row++) {
        IrValues calls = ir_calls_of(LLVMGetNamedFunction(module, primitives[row].name));
        FOR_EACH (call, &calls) {
            LLVMBuilderRef builder = ir_builder_before(*call);
            ir_replace(*call, primitives[row].lower(builder, *call));
            LLVMDisposeBuilder(builder);
        }
        array_free(&calls);
    }
}

static void add_fence(LLVMValueRef before, LLVMAtomicOrdering ordering, unsigned scope)
{
    LLVMBuilderRef builder = ir_builder_before(before);
    LLVMBuildFenceSyncScope(builder, ordering, scope, "");
    LLVMDisposeBuilder(builder);
}

/* LLVM would drop the order of an update. */
static void spell_out_order(LLVMValueRef update, unsigned scope)
{
    LLVMAtomicOrdering ordering = LLVMGetOrdering(update);
    if (ordering == LLVMAtomicOrderingMonotonic)
        return;
    add_fence(update, ordering, scope);
    LLVMSetOrdering(update, LLVMAtomicOrderingMonotonic);
    add_fence(LLVMGetNextInstruction(update), LLVMAtomicOrderingAcquireRelease, scope);
}

/* No memory is shared with another device while a kernel runs, so no scope need be wider. */
void nvptx_scope_atomics(LLVMModuleRef module)
{
    unsigned scope = LLVMGetSyncScopeID(LLVMGetModuleContext(module), "device", strlen("device"));
    FOR_FUNCTIONS (function, module) {
        FOR_BLOCKS (block, function) {
            FOR_INSTRUCTIONS (instruction, block) {
                if (LLVMIsAtomic(instruction))
                    LLVMSetAtomicSyncScopeID(instruction, scope);
                if (LLVMIsAAtomicRMWInst(instruction) != NULL)
                    spell_out_order(instruction, scope);
            }
        }
    }
}
