/* Lowers what is left of the primitives after vectorizing. */
#include "compiler/targets/cpu/common/lower.h"

#include <stddef.h>
#include <string.h>

#include "abi/launch.h"
#include "abi/service.h"
#include "compiler/bridge/rewrite.h"
#include "compiler/ir/build.h"
#include "compiler/ir/query.h"
#include "compiler/passes/passes.h"
#include "compiler/sanitizer/check_calls.h"
#include "compiler/vectorizer/plan/item.h"

static LLVMValueRef call_host(LLVMBuilderRef builder, LLVMValueRef call)
{
    /* Without a launch of its own, the call is a printf in the function of a region. */
    unsigned given = !is_call_to(call, PRIMITIVE_HOST_CALL);
    LLVMValueRef launch =
        given ? LLVMGetOperand(call, 0) : LLVMGetParam(current_function(builder), ITEM_LAUNCH);
    LLVMTypeRef pointer = LLVMTypeOf(launch);
    bool yields = is_call_to(call, PRIMITIVE_YIELD);
    LLVMValueRef arguments[] = {
        launch, yields ? build_i32(builder, SERVICE_YIELD) : LLVMGetOperand(call, given),
        yields ? LLVMConstNull(pointer) : LLVMGetOperand(call, given + 1)};
    LLVMTypeRef types[] = {pointer, integer_type(builder, 32), pointer};
    LLVMTypeRef type = LLVMFunctionType(integer_type(builder, 64), types, COUNT_OF(types), false);
    LLVMValueRef host =
        build_load(builder, pointer, build_field(builder, launch, offsetof(CpuLaunch, host_call)),
                   sizeof(uint32_t));
    return LLVMBuildCall2(builder, type, host, arguments, COUNT_OF(arguments), "");
}

/* One thread runs a whole group. */
static bool is_within_group(LLVMValueRef fence)
{
    static const char *const scopes[] = {"workgroup", "subgroup", "singlethread"};
    for (size_t index = 0; index < COUNT_OF(scopes); index++)
        if (LLVMGetAtomicSyncScopeID(fence) ==
            LLVMGetSyncScopeID(LLVMGetValueContext(fence), scopes[index], strlen(scopes[index])))
            return true;
    return false;
}

static void lower(const CpuJob *job, LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMValueRef address = address_of(instruction);
    LLVMPositionBuilderBefore(builder, instruction);
    LLVMValueRef own = ir_callee(instruction) == NULL
                           ? NULL
                           : job->back_end->lower_call(job->target, builder, instruction);
    if (own != NULL)
        ir_replace(instruction, own);
    else if (is_call_to(instruction, PRIMITIVE_SERVICE) ||
             is_call_to(instruction, PRIMITIVE_YIELD) ||
             is_call_to(instruction, PRIMITIVE_HOST_CALL))
        ir_replace(instruction, call_host(builder, instruction));
    else if (is_call_to(instruction, PRIMITIVE_ALL)) /* of one work-item */
        ir_replace(instruction, LLVMGetOperand(instruction, 0));
    else if (is_call_to(instruction, CHECK_STARTS_SLOW_PATH))
        LLVMInstructionEraseFromParent(instruction);
    else if (ir_opcode(instruction) == LLVMFence && is_within_group(instruction))
        LLVMSetAtomicSingleThread(instruction, true);
    else if (address != NULL && space_of(address) == IR_LOCAL && LLVMIsAtomic(instruction))
        make_not_atomic(instruction);
}

void lower_primitives(const CpuJob *job, LLVMModuleRef module)
{
    store_printf_payloads(module);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    FOR_FUNCTIONS (function, module)
        FOR_BLOCKS (block, function)
            FOR_INSTRUCTIONS (instruction, block)
                lower(job, builder, instruction);
    LLVMDisposeBuilder(builder);
}
