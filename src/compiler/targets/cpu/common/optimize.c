/* Several of LLVM's passes take time in proportion to a function's blocks times its live values.
 * A function past a budget does without them. Budgets count code, so every machine makes the same.
 */
#include "compiler/targets/cpu/common/optimize.h"

#include "compiler/ir/query.h"
#include "compiler/ir/simplify.h"
#include "compiler/targets/cpu/common/lower.h"

enum { LARGE_BLOCKS = 500, HUGE_BLOCKS = 2000, MOST_VECTOR_PHIS = 1000 };

#define TIDY "sroa,early-cse<memssa>,simplifycfg,"
#define HOIST "loop-mssa(licm<allowspeculation>),"

static const char *const vector_passes = TIDY IR_COMBINE "," HOIST "adce,simplifycfg";

static const char *const scalar_passes = TIDY IR_COMBINE
    "," HOIST "loop(indvars,loop-idiom),loop-vectorize," IR_COMBINE ",simplifycfg,adce";

/* Combining asks what is known of each operand, and the answers branch at every phi and mask. */
static const char *const tangled_passes = TIDY "adce";

/* For the functions that a huge kernel still calls. */
static const char *const callee_passes =
    "cgscc(inline,function(sroa,early-cse," IR_COMBINE ",simplifycfg))";

static bool is_large(LLVMValueRef function)
{
    return LLVMCountBasicBlocks(function) > LARGE_BLOCKS;
}

static bool is_tangled(LLVMValueRef function, unsigned width)
{
    size_t phis = 0;
    FOR_BLOCKS (block, function)
        FOR_PHIS (phi, block)
            phis += is_vector(LLVMTypeOf(phi));
    return phis > MOST_VECTOR_PHIS || (width > 1 && LLVMCountBasicBlocks(function) > HUGE_BLOCKS);
}

/* A large region stays a call, which is little beside it. Inside the loops over packets, all that
 * those share would be worked out ahead, and stay alive throughout. True if any stays. */
static bool mark_regions(const Plan *plan, bool keeps_large)
{
    bool any_stays = false;
    FOR_EACH (region, &plan->regions) {
        LLVMValueRef functions[] = {region->scalar, region->full, region->partial};
        for (size_t index = 0; index < COUNT_OF(functions); index++) {
            if (functions[index] == NULL)
                continue;
            bool stays = keeps_large && is_large(functions[index]);
            ir_add_attribute(functions[index], LLVMAttributeFunctionIndex,
                             stays ? "noinline" : "alwaysinline", 0);
            any_stays |= stays;
        }
    }
    return any_stays;
}

void inline_regions(LLVMModuleRef module, const Plan *plan, LLVMTargetMachineRef machine)
{
    if (!plan->for_debugging)
        mark_regions(plan, false);
    ir_run_passes(module, "always-inline,globaldce", machine);
}

void optimize_entry(LLVMModuleRef module, const CpuJob *job, const Plan *plan,
                    LLVMTargetMachineRef machine)
{
    if (mark_regions(plan, true))
        ir_run_passes(module, "deadargelim", machine);
    if (plan->keeps_calls)
        ir_run_passes(module, callee_passes, machine);
    ir_run_passes(module, "always-inline,globaldce", machine);
    const char *usual = plan->layout.width == 1 ? scalar_passes : vector_passes;
    FOR_FUNCTIONS (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        bool tangled = is_tangled(function, plan->layout.width);
        ir_run_function_passes(function, tangled ? tangled_passes : usual, machine);
        order_sums(function);
        job->back_end->finish(job->target, function, plan->layout.width);
        cut_long_runs(function);
    }
}

Effort affordable_effort(LLVMModuleRef module)
{
    Effort effort = EFFORT_FULL;
    FOR_FUNCTIONS (function, module) {
        if (LLVMCountBasicBlocks(function) > HUGE_BLOCKS)
            return EFFORT_LOW;
        if (is_large(function))
            effort = EFFORT_BOUNDED;
    }
    return effort;
}
