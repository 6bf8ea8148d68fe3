/* The first passes, on the kernel itself. They call what the GPU targets also do. */
#include <llvm-c/DebugInfo.h>

#include "compiler/bridge/debug_info.h"
#include "compiler/vectorizer/prepare/prepare.h"

/* In a packet's code, the masks of many branches are alive over many blocks. */
enum { MOST_BLOCKS = 4000 };

bool inline_kernel(Planner *planner)
{
    const PlanRequest *request = planner->request;
    Plan *plan = &planner->plan;
    LLVMModuleRef module = LLVMGetGlobalParent(request->kernel);
    /* A sub-group is a vector, which no debugger can follow. */
    if (uses_sub_groups(module))
        LLVMStripModuleDebugInfo(module);
    debug_unwrap_kernel(request->kernel);
    plan->for_debugging = LLVMGetSubprogram(request->kernel) != NULL;
    bool sparingly = plan->for_debugging || !request->optimize;
    plan->keeps_calls =
        !inline_callees(request->kernel, sparingly, keep_if_by_components, request->machine);
    if (plan->keeps_calls || plan->for_debugging)
        planner->why_scalar =
            sparingly ? "it is built for debugging, or without optimization" : "it is too large";
    else if (LLVMCountBasicBlocks(request->kernel) > MOST_BLOCKS && !uses_sub_groups(module))
        planner->why_scalar = "it has too many branches";
    return true;
}

bool pin_kernel_rounding(Planner *planner)
{
    pin_rounding(LLVMGetGlobalParent(planner->request->kernel), planner->request->fused);
    return true;
}

bool cross_kernel_objects(Planner *planner)
{
    cross_between_objects(LLVMGetGlobalParent(planner->request->kernel));
    return true;
}

bool infer_kernel_no_wrap(Planner *planner)
{
    infer_no_wrap(planner->request->kernel, planner->request->variant.flags);
    return true;
}
