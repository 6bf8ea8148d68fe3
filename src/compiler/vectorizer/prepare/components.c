/* The vector overloads of built-in functions, which the library has for scalars only. They stay
 * calls until it is known what fills the lanes.
 *
 *     exp(float8)    ->    eight copies of exp(float), if work-items do
 *                    ->    one copy, widened to eight lanes, if the components do
 */
#include "compiler/bridge/rewrite.h"
#include "compiler/ir/build.h"
#include "compiler/ir/simplify.h"
#include "compiler/passes/link_builtins.h"
#include "compiler/vectorizer/prepare/prepare.h"
#include "compiler/vectorizer/widen/widen.h"

enum { MOST_OPERANDS = 3 };

static IrValues calls_in(LLVMValueRef function, bool (*wanted)(LLVMValueRef callee))
{
    IrValues calls = {0};
    FOR_BLOCKS (block, function)
        FOR_INSTRUCTIONS (instruction, block)
            if (ir_callee(instruction) != NULL && wanted(ir_callee(instruction)))
                array_push(&calls, instruction);
    return calls;
}

/* What such a function calls for each component, or NULL if it is not one that is worth widening.
 */
static LLVMValueRef component_function(LLVMValueRef function)
{
    unsigned lanes = member_count(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
    if (!builtin_is_by_components(function) || lanes < 4 ||
        LLVMCountParams(function) > MOST_OPERANDS)
        return NULL;
    for (unsigned index = 0; index < LLVMCountParams(function); index++)
        if (is_pointer(LLVMTypeOf(LLVMGetParam(function, index))))
            return NULL;
    FOR_INSTRUCTIONS (instruction, LLVMGetEntryBasicBlock(function))
        if (ir_callee(instruction) != NULL)
            return ir_callee(instruction);
    return NULL;
}

bool keep_if_by_components(LLVMValueRef function)
{
    if (component_function(function) == NULL)
        return false;
    ir_mark_pure(function);
    LLVMAttributeRef no_inline = LLVMCreateEnumAttribute(
        LLVMGetValueContext(function),
        LLVMGetEnumAttributeKindForName("noinline", sizeof "noinline" - 1), 0);
    FOR_INSTRUCTIONS (instruction, LLVMGetEntryBasicBlock(function))
        if (ir_callee(instruction) != NULL)
            LLVMAddCallSiteAttribute(instruction, LLVMAttributeFunctionIndex, no_inline);
    return true;
}

static bool was_kept(LLVMValueRef function)
{
    return builtin_is_by_components(function) &&
           ir_attribute(function, LLVMAttributeFunctionIndex, "willreturn") != NULL;
}

static bool wants_inlining(LLVMValueRef function)
{
    return ir_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline") != NULL;
}

static bool inline_calls(LLVMValueRef function, bool (*wanted)(LLVMValueRef callee))
{
    IrValues calls = calls_in(function, wanted);
    FOR_EACH (call, &calls)
        inline_call(*call);
    bool any = calls.count > 0;
    array_free(&calls);
    return any;
}

static bool split_all(LLVMValueRef item)
{
    bool any = false;
    while (inline_calls(item, was_kept))
        any |= inline_calls(item, wants_inlining);
    return any;
}

bool split_components(Planner *planner)
{
    return split_all(planner->item);
}

/* void lane(result *, operand *...), for one component. */
static LLVMValueRef make_lane_function(LLVMValueRef scalar)
{
    LLVMModuleRef module = LLVMGetGlobalParent(scalar);
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef pointer = LLVMPointerTypeInContext(context, 0);
    LLVMTypeRef types[MOST_OPERANDS + 1] = {pointer, pointer, pointer, pointer};
    unsigned count = LLVMCountParams(scalar);
    LLVMValueRef lane = LLVMAddFunction(
        module, "lane", LLVMFunctionType(LLVMVoidTypeInContext(context), types, count + 1, false));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, lane, ""));
    LLVMValueRef operands[MOST_OPERANDS];
    for (unsigned index = 0; index < count; index++)
        operands[index] = LLVMBuildLoad2(builder, LLVMTypeOf(LLVMGetParam(scalar, index)),
                                         LLVMGetParam(lane, index + 1), "");
    LLVMValueRef call = ir_call(builder, scalar, operands);
    LLVMBuildStore(builder, call, LLVMGetParam(lane, 0));
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
    inline_call(call);
    return lane;
}

static int64_t step_between_components(LLVMValueRef call, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return is_vector(type) ? (int64_t)size_in_memory(module_of(call), ir_scalar_type(type)) : 0;
}

/* True if widening it needs no masks, gathers or calls, so that the result can be widened again. */
static bool is_straight(LLVMValueRef lane)
{
    FOR_INSTRUCTIONS (instruction, LLVMGetEntryBasicBlock(lane)) {
        LLVMValueRef address = address_of(instruction);
        if (address != NULL
                ? LLVMIsAArgument(address) == NULL
                : ir_opcode(instruction) == LLVMCall && !is_lanewise_intrinsic(instruction))
            return false;
    }
    return LLVMCountBasicBlocks(lane) == 1;
}

/* NULL if the function keeps something on the stack. */
static LLVMValueRef make_wide_function(LLVMValueRef call, const PlanRequest *request,
                                       bool only_straight)
{
    LLVMValueRef lane = make_lane_function(component_function(ir_callee(call)));
    ir_simplify(lane, IR_TIDY, request->machine);
    LLVMValueRef wide = NULL;
    if (stack_bytes(lane) == 0 && (!only_straight || is_straight(lane))) {
        Spread spreads[MOST_OPERANDS + 1] = {{.per_lane = step_between_components(call, call)}};
        for (unsigned index = 0; index < operand_count(call); index++)
            spreads[index + 1].per_lane =
                step_between_components(call, LLVMGetOperand(call, index));
        Shapes *shapes = shapes_analyze(lane, (Packing){.width = member_count(LLVMTypeOf(call)),
                                                        .interleave = 1,
                                                        .parameters = spreads,
                                                        .parameter_count = COUNT_OF(spreads)});
        wide = widen_function(shapes, request->unit, false);
        shapes_free(shapes);
    }
    LLVMDeleteFunction(lane);
    return wide;
}

/* The variables become values again once it is inlined. */
static void call_instead(LLVMValueRef call, LLVMValueRef wide)
{
    LLVMBuilderRef builder = ir_builder_before(call);
    LLVMValueRef variables[MOST_OPERANDS + 1] = {build_variable(builder, LLVMTypeOf(call), NULL)};
    for (unsigned index = 0; index < operand_count(call); index++) {
        LLVMValueRef operand = LLVMGetOperand(call, index);
        variables[index + 1] = build_variable(builder, LLVMTypeOf(operand), NULL);
        LLVMBuildStore(builder, operand, variables[index + 1]);
    }
    LLVMValueRef new_call = ir_call(builder, wide, variables);
    LLVMValueRef result = LLVMBuildLoad2(builder, LLVMTypeOf(call), variables[0], "");
    LLVMDisposeBuilder(builder);
    ir_replace(call, result);
    inline_call(new_call);
}

static bool widen_all(const PlanRequest *request, LLVMValueRef item, bool only_straight)
{
    IrValues calls = calls_in(item, was_kept);
    Map made = {0};
    FOR_EACH (call, &calls) {
        LLVMValueRef wide = map_get(&made, ir_callee(*call));
        if (wide == NULL)
            wide = make_wide_function(*call, request, only_straight);
        /* The callee stands for itself where it cannot be widened. */
        map_set(&made, ir_callee(*call), wide != NULL ? wide : ir_callee(*call));
        if (wide != NULL && wide != ir_callee(*call))
            call_instead(*call, wide);
    }
    bool any = calls.count > 0;
    map_free(&made);
    array_free(&calls);
    split_all(item);
    return any;
}

bool widen_components(Planner *planner)
{
    return widen_all(planner->request, planner->item, false);
}

bool widen_straight_components(const PlanRequest *request, LLVMValueRef item)
{
    return widen_all(request, item, true);
}
