/* Shape analysis: starts from "all uniform" and widens shapes until nothing changes. A branch on a
 * value that is not uniform changes the schedule, whose joins make more phis vary. */
#include "compiler/vectorizer/analysis/shape.h"

#include <string.h>

#include "compiler/bridge/analysis.h"
#include "compiler/vectorizer/analysis/pattern.h"

enum { LARGEST_STRIDE = 1 << 20 }; /* so that a packet spans far less than a 32-bit index can */

static const Shape varying = {.kind = SHAPE_VARYING};

static Shape strided(int64_t stride)
{
    if (stride > LARGEST_STRIDE || stride < -LARGEST_STRIDE)
        return varying;
    return (Shape){.kind = stride == 0 ? SHAPE_UNIFORM : SHAPE_AFFINE, .stride = stride};
}

static Shape merge(Shape left, Shape right)
{
    Shape both = left.kind > right.kind ? left : right;
    if (left.kind != SHAPE_UNKNOWN && right.kind != SHAPE_UNKNOWN && left.stride != right.stride)
        both = varying;
    both.per_packet = left.per_packet || right.per_packet;
    return both;
}

ptrdiff_t shape_index(const Shapes *shapes, LLVMValueRef value)
{
    const Shape *shape = map_get(&shapes->shapes_by_value, value);
    return shape == NULL ? -1 : shape - shapes->shapes;
}

Shape shape_of(const Shapes *shapes, LLVMValueRef value)
{
    const Shape *shape = map_get(&shapes->shapes_by_value, value);
    return shape == NULL ? strided(0) : *shape;
}

Shape operand_shape(const Shapes *shapes, LLVMValueRef instruction, unsigned index)
{
    return shape_of(shapes, LLVMGetOperand(instruction, index));
}

bool points_into_small_object(const Shapes *shapes, LLVMValueRef pointer)
{
    unsigned space = space_of(pointer);
    return shapes->packing.small_buffers || space == IR_PRIVATE || space == IR_LOCAL ||
           space == SPACE_LANES;
}

LLVMValueRef narrow_index(const Shapes *shapes, LLVMValueRef gep, LLVMValueRef index)
{
    if ((ir_opcode(index) != LLVMSExt && ir_opcode(index) != LLVMZExt) || !LLVMIsInBounds(gep) ||
        !points_into_small_object(shapes, gep))
        return index;
    LLVMValueRef narrow = LLVMGetOperand(index, 0);
    return LLVMGetIntTypeWidth(LLVMTypeOf(narrow)) == 32 ? narrow : index;
}

/* The shape of an instruction that has an operand that is not uniform. */
static Shape arithmetic_shape(const Shapes *shapes, LLVMValueRef instruction)
{
    Pattern pattern = pattern_of(shapes, instruction);
    if (pattern.rule == RULE_NONE)
        return varying;
    Shape shape = strided(pattern.stride);
    if (pattern.tested && shape.kind != SHAPE_VARYING)
        shape.kind = SHAPE_LIKELY;
    return shape;
}

static Shape phi_shape(const Shapes *shapes, LLVMValueRef phi, const NodeSchedule *scheduled)
{
    if (scheduled->join)
        return (Shape){.kind = SHAPE_VARYING, .per_packet = true};
    Shape shape = {0};
    for (unsigned index = 0; index < LLVMCountIncoming(phi); index++)
        if (!LLVMIsUndef(LLVMGetIncomingValue(phi, index)))
            shape = merge(shape, shape_of(shapes, LLVMGetIncomingValue(phi, index)));
    return shape.kind == SHAPE_UNKNOWN ? strided(0) : shape;
}

/* Calls and atomics, which happen for each lane unless they are about the packet itself. */
static Shape effect_shape(const Shapes *shapes, LLVMValueRef instruction)
{
    if (is_call_to(instruction, PRIMITIVE_ALL) || ir_opcode(instruction) == LLVMFence ||
        is_call_to(instruction, PRIMITIVE_SUB_GROUP_BARRIER))
        return strided(0);
    bool uniform = is_call_to(instruction, PRIMITIVE_BALLOT) ||
                   is_call_to(instruction, PRIMITIVE_YIELD) ||
                   (is_call_to(instruction, PRIMITIVE_SHUFFLE) &&
                    (operand_shape(shapes, instruction, 0).kind == SHAPE_UNIFORM ||
                     operand_shape(shapes, instruction, 1).kind == SHAPE_UNIFORM));
    return (Shape){.kind = uniform ? SHAPE_UNIFORM : SHAPE_VARYING, .per_packet = true};
}

static Shape instruction_shape(const Shapes *shapes, LLVMValueRef instruction,
                               const NodeSchedule *scheduled)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    if (opcode == LLVMPHI)
        return phi_shape(shapes, instruction, scheduled);
    if (opcode == LLVMAlloca && shapes->packing.width == 1)
        return (Shape){.kind = SHAPE_UNIFORM, .per_packet = true};
    bool accesses = opcode == LLVMLoad || opcode == LLVMStore;
    bool pure = is_pure(instruction);
    bool computes = opcode == LLVMCall ? !has_side_effects(instruction) : is_division(instruction);
    if (!pure && !accesses && !computes)
        return effect_shape(shapes, instruction);

    bool uniform = true;
    bool per_packet = false;
    for (unsigned index = 0; index < operand_count(instruction); index++) {
        Shape operand = operand_shape(shapes, instruction, index);
        uniform &= operand.kind == SHAPE_UNIFORM;
        per_packet |= operand.per_packet;
    }
    Shape shape = strided(0);
    if (!uniform)
        shape = accesses ? varying : arithmetic_shape(shapes, instruction);
    /* Under a mask each packet has its own lanes to protect. */
    shape.per_packet = per_packet || (!pure && !uniform && scheduled->mask_owner != 0) ||
                       (opcode == LLVMLoad && is_volatile_or_atomic(instruction));
    return shape;
}

static bool update_shape(Shapes *shapes, LLVMValueRef instruction, const NodeSchedule *scheduled)
{
    Shape *old = map_get(&shapes->shapes_by_value, instruction);
    Shape shape = merge(*old, instruction_shape(shapes, instruction, scheduled));
    shape.per_packet &= shapes->packing.interleave > 1;
    LLVMTypeRef type = LLVMTypeOf(instruction);
    shape.whole = shapes->packing.whole_vectors && shape.kind == SHAPE_VARYING && is_vector(type) &&
                  !is_pointer(ir_scalar_type(type));
    bool changed = shape.kind != old->kind || shape.per_packet != old->per_packet;
    *old = shape;
    return changed;
}

static bool update_node(Shapes *shapes, int node)
{
    const Node *source = &shapes->graph.nodes[node];
    NodeSchedule *scheduled = &shapes->schedule.nodes[node];
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(source->block);
    bool changed = false;
    FOR_INSTRUCTIONS (instruction, source->block)
        if (instruction != terminator)
            changed |= update_shape(shapes, instruction, scheduled);

    if (source->successor_count == 2 && !scheduled->divergent_branch) {
        Shape condition = shape_of(shapes, LLVMGetCondition(terminator));
        scheduled->divergent_branch = condition.kind != SHAPE_UNIFORM || condition.per_packet;
        changed |= scheduled->divergent_branch;
    }
    return changed;
}

static void add_value(Shapes *shapes, LLVMValueRef value, Shape shape)
{
    shapes->shapes[shapes->count] = shape;
    map_set(&shapes->shapes_by_value, value, &shapes->shapes[shapes->count++]);
}

Shapes *shapes_analyze(LLVMValueRef function, Packing packing)
{
    Shapes *shapes = allocate(1, sizeof *shapes);
    shapes->module = LLVMGetGlobalParent(function);
    Spread *spreads =
        allocate(LLVMCountParams(function) + packing.parameter_count, sizeof *spreads);
    memcpy(spreads, packing.parameters, packing.parameter_count * sizeof *spreads);
    packing.parameters = spreads;
    packing.join += packing.join == 0;
    shapes->packing = packing;
    shapes->graph = graph_build(function);
    shapes->schedule = schedule_start(&shapes->graph);

    IrValues instructions = instructions_of(function);
    shapes->shapes = allocate(LLVMCountParams(function) + instructions.count, sizeof(Shape));
    for (unsigned index = 0; index < LLVMCountParams(function); index++) {
        Shape shape = strided(packing.parameters[index].per_lane);
        shape.per_packet = packing.interleave > 1 && packing.parameters[index].per_packet != 0;
        add_value(shapes, LLVMGetParam(function, index), shape);
    }
    FOR_EACH (instruction, &instructions)
        add_value(shapes, *instruction, (Shape){0});
    array_free(&instructions);

    for (bool changed = true; changed;) {
        changed = false;
        schedule_update(&shapes->schedule);
        for (int node = 0; node < shapes->graph.count; node++)
            if (shapes->graph.nodes[node].block != NULL)
                changed |= update_node(shapes, node);
    }
    return shapes;
}

void shapes_free(Shapes *shapes)
{
    schedule_free(&shapes->schedule);
    graph_free(&shapes->graph);
    map_free(&shapes->shapes_by_value);
    free(shapes->packing.parameters);
    free(shapes->shapes);
    free(shapes);
}
