/* What a compilation's options change in device-side enqueue.
 *
 *     %r = __enqueue_kernel_basic(%queue, %flags, ...)
 *
 *     %c = __enqueue_kernel_basic(%queue, %flags | ENQUEUE_UNIFORM_GROUPS, ...)
 *     %r = %c == CLK_SUCCESS ? CLK_SUCCESS : CLK_ENQUEUE_FAILURE
 *
 * The first is for -cl-uniform-work-group-size. The second is left out under -g, as OpenCL C names
 * the cause of a failure only then. */
#include "abi/message.h"
#include "abi/service.h"
#include "compiler/passes/passes.h"

enum { CLK_ENQUEUE_FAILURE = -101, FLAGS_ARGUMENT = 1 };

static void demand_uniform_groups(LLVMValueRef call)
{
    LLVMBuilderRef builder = ir_builder_before(call);
    LLVMValueRef flags = LLVMGetOperand(call, FLAGS_ARGUMENT);
    LLVMValueRef demand = ir_integer(LLVMTypeOf(flags), ENQUEUE_UNIFORM_GROUPS);
    LLVMSetOperand(call, FLAGS_ARGUMENT, LLVMBuildOr(builder, flags, demand, ""));
    LLVMDisposeBuilder(builder);
}

static void hide_cause(LLVMValueRef call)
{
    LLVMBuilderRef builder = ir_builder_before(LLVMGetNextInstruction(call));
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMValueRef failed = LLVMBuildIsNotNull(builder, call, "");
    LLVMValueRef result = LLVMBuildSelect(builder, failed, ir_integer(type, CLK_ENQUEUE_FAILURE),
                                          LLVMConstNull(type), "");
    LLVMReplaceAllUsesWith(call, result);
    LLVMSetOperand(failed, 0, call);
    LLVMDisposeBuilder(builder);
}

static bool is_int(LLVMValueRef value)
{
    return LLVMTypeOf(value) == LLVMInt32TypeInContext(LLVMGetValueContext(value));
}

void apply_enqueue_options(LLVMModuleRef module, uint32_t flags)
{
    FOR_FUNCTIONS (function, module) {
        bool is_launch = ir_name_starts_with(function, "__enqueue_kernel_");
        if (!is_launch && !ir_name_starts_with(function, "_Z14enqueue_marker"))
            continue;
        IrValues calls = ir_calls_of(function);
        FOR_EACH (call, &calls) {
            if (is_launch && (flags & BUILD_UNIFORM_GROUPS) &&
                LLVMGetNumArgOperands(*call) > FLAGS_ARGUMENT &&
                is_int(LLVMGetOperand(*call, FLAGS_ARGUMENT)))
                demand_uniform_groups(*call);
            if ((flags & BUILD_DEBUG_INFO) == 0 && is_int(*call))
                hide_cause(*call);
        }
        array_free(&calls);
    }
}
