/* Calls a shared function once for a whole packet.
 *
 *     %y = call float @f(float %x)    ->    %y = call <16 x float> @f.16(%mask, <16 x float> %x)
 *
 * The widener makes that form from one lane's code, whose values lie in arrays of lanes:
 *
 *     lane(on *, x *, y *) { *y = *on ? f(*x) : poison; }
 */
#include "compiler/vectorizer/widen/calls.h"

#include "compiler/bridge/rewrite.h"
#include "compiler/ir/simplify.h"

typedef ARRAY_OF(LLVMTypeRef) Types;

/* The mask, the parts of each argument, and then those of the result. */
typedef struct LaneValues {
    Types types;
    unsigned inputs;
} LaneValues;

static void add_parts(Types *types, LLVMTypeRef type)
{
    for (unsigned part = 0; part < part_count(type); part++)
        array_push(types, part_type(type, part));
}

static LaneValues lane_values(LLVMValueRef callee)
{
    LaneValues values = {0};
    array_push(&values.types, LLVMInt32TypeInContext(LLVMGetValueContext(callee)));
    for (unsigned index = 0; index < LLVMCountParams(callee); index++)
        add_parts(&values.types, LLVMTypeOf(LLVMGetParam(callee, index)));
    values.inputs = (unsigned)values.types.count;
    add_parts(&values.types, LLVMGetReturnType(LLVMGlobalGetValueType(callee)));
    return values;
}

static LLVMBuilderRef start_function(LLVMModuleRef module, const char *name, LLVMTypeRef type)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef function = LLVMAddFunction(module, name, type);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
    return builder;
}

static LLVMValueRef load_part(LLVMBuilderRef builder, const LaneValues *values, unsigned number)
{
    return LLVMBuildLoad2(builder, values->types.items[number],
                          LLVMGetParam(current_function(builder), number), "");
}

static LLVMValueRef make_lane_function(LLVMValueRef callee, const LaneValues *values)
{
    LLVMContextRef context = LLVMGetValueContext(callee);
    Types pointers = {0};
    while (pointers.count < values->types.count)
        array_push(&pointers, LLVMPointerTypeInContext(context, 0));
    LLVMBuilderRef builder = start_function(
        LLVMGetGlobalParent(callee), "lane",
        LLVMFunctionType(LLVMVoidTypeInContext(context), pointers.items, pointers.count, false));
    LLVMValueRef lane = current_function(builder);

    IrValues arguments = {0};
    for (unsigned index = 0, next = 1; index < LLVMCountParams(callee); index++) {
        LLVMValueRef whole = LLVMGetPoison(LLVMTypeOf(LLVMGetParam(callee, index)));
        for (unsigned part = 0; part < part_count(LLVMTypeOf(whole)); part++)
            whole = build_set_part(builder, whole, part, load_part(builder, values, next++));
        array_push(&arguments, whole);
    }
    Fork fork =
        fork_begin(builder, LLVMBuildIsNotNull(builder, load_part(builder, values, 0), ""), true);
    LLVMValueRef call = ir_call(builder, callee, arguments.items);
    fork_end(&fork);
    LLVMValueRef result = fork_value(&fork, call, LLVMGetPoison(LLVMTypeOf(call)));
    for (unsigned part = 0; part < part_count(LLVMTypeOf(call)); part++)
        LLVMBuildStore(builder, build_get_part(builder, result, part),
                       LLVMGetParam(lane, values->inputs + part));
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
    array_free(&arguments);
    array_free(&pointers);
    inline_call(call);
    ir_simplify(lane, "scalarizer," IR_RECOMBINE ",simplifycfg", NULL);
    return lane;
}

static LLVMValueRef widen_lane_function(const Widener *widener, LLVMValueRef callee,
                                        const LaneValues *values)
{
    LLVMValueRef lane = make_lane_function(callee, values);
    ARRAY_OF(Spread) spreads = {0};
    FOR_EACH (type, &values->types)
        array_push(&spreads,
                   (Spread){.per_lane = (int64_t)size_in_memory(widener->shapes->module, *type)});
    Shapes *shapes = shapes_analyze(lane, (Packing){.width = widener->width,
                                                    .interleave = 1,
                                                    .parameters = spreads.items,
                                                    .parameter_count = (unsigned)spreads.count});
    LLVMValueRef wide = widen_function(shapes, widener->unit, false);
    shapes_free(shapes);
    array_free(&spreads);
    LLVMDeleteFunction(lane);
    return wide;
}

/* It takes and returns vectors. The variables between become values again once it is optimized. */
static LLVMValueRef make_packet_form(const Widener *widener, LLVMValueRef callee, const char *name)
{
    LaneValues values = lane_values(callee);
    LLVMValueRef wide = widen_lane_function(widener, callee, &values);
    FOR_EACH (type, &values.types)
        *type = LLVMVectorType(*type, widener->width);
    unsigned outputs = (unsigned)values.types.count - values.inputs;
    LLVMTypeRef *types = values.types.items;
    LLVMTypeRef result_type =
        LLVMStructTypeInContext(LLVMGetValueContext(callee), types + values.inputs, outputs, false);
    LLVMBuilderRef builder = start_function(
        widener->shapes->module, name, LLVMFunctionType(result_type, types, values.inputs, false));
    LLVMValueRef packet = current_function(builder);
    ir_mark_pure(packet);
    ir_add_attribute(packet, LLVMAttributeFunctionIndex, "noinline", 0);

    IrValues variables = {0};
    for (unsigned index = 0; index < values.types.count; index++)
        array_push(&variables, build_variable(builder, types[index], NULL));
    for (unsigned index = 0; index < values.inputs; index++)
        LLVMBuildStore(builder, LLVMGetParam(packet, index), variables.items[index]);
    LLVMValueRef call = ir_call(builder, wide, variables.items);
    LLVMValueRef result = LLVMGetPoison(result_type);
    for (unsigned part = 0, index = values.inputs; part < outputs; part++, index++)
        result = LLVMBuildInsertValue(
            builder, result, LLVMBuildLoad2(builder, types[index], variables.items[index], ""),
            part, "");
    LLVMBuildRet(builder, result);
    LLVMDisposeBuilder(builder);
    array_free(&variables);
    array_free(&values.types);
    inline_call(call);
    LLVMDeleteFunction(wide);
    return packet;
}

void widen_shared_call(Widener *widener, LLVMValueRef call)
{
    LLVMBuilderRef builder = widener->builder;
    Text name = {0};
    text_format(&name, "%s.packet%u", ir_callee_name(call), widener->width);
    LLVMValueRef packet = LLVMGetNamedFunction(widener->shapes->module, text_string(&name));
    if (packet == NULL)
        packet = make_packet_form(widener, ir_callee(call), text_string(&name));
    text_free(&name);

    IrValues arguments = {0};
    array_push(&arguments,
               LLVMBuildSExt(builder, widener->mask, LLVMTypeOf(LLVMGetParam(packet, 0)), ""));
    for (unsigned index = 0; index < operand_count(call); index++) {
        LLVMValueRef operand = LLVMGetOperand(call, index);
        for (unsigned part = 0; part < part_count(LLVMTypeOf(operand)); part++)
            array_push(&arguments, vector_of(widener, operand, part));
    }
    LLVMValueRef result = ir_call(builder, packet, arguments.items);
    for (unsigned part = 0; part < part_count(LLVMTypeOf(call)); part++)
        slots_of(widener, call)[part] = LLVMBuildExtractValue(builder, result, part, "");
    array_free(&arguments);
}
