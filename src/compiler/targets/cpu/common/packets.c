/* Builds the loops that run one region for all of a tile's packets.
 *
 *     for z, for y by blocks, until x is at the end:
 *         while the whole block is inside the tile and full(x, y, z) accepts it: step x
 *         partial(...) for each packet of the block at which that stopped
 */
#include <stddef.h>

#include "abi/service.h"
#include "compiler/ir/build.h"
#include "compiler/targets/cpu/common/tiles.h"

typedef struct Position {
    LLVMValueRef along[3]; /* as i32, in the order of Layout.axes */
} Position;

static LLVMValueRef packet_number(const Tile *tile, Position position)
{
    LLVMBuilderRef builder = tile->builder;
    unsigned width = tile->plan->layout.width;
    LLVMValueRef row =
        LLVMBuildNUWAdd(builder, LLVMBuildNUWMul(builder, position.along[2], tile->extents[1], ""),
                        position.along[1], "");
    LLVMValueRef before =
        LLVMBuildNUWMul(builder, row, build_divide_up(builder, tile->extents[0], width), "");
    return LLVMBuildNUWAdd(builder, before,
                           LLVMBuildUDiv(builder, position.along[0], build_i32(builder, width), ""),
                           "");
}

/* Calls one of a region's functions for the packet, or the work-item, at `position`. */
static void call_region(const Tile *tile, const Region *region, LLVMValueRef function,
                        Position position)
{
    LLVMBuilderRef builder = tile->builder;
    const Plan *plan = tile->plan;
    IrValues arguments = {0};
    FOR_EACH (parameter, &tile->parameters)
        array_push(&arguments, *parameter);
    array_push(&arguments, LLVMBuildSub(builder, tile->extents[0], position.along[0], ""));

    LLVMValueRef *values = arguments.items;
    for (unsigned order = 0; order < 3; order++) {
        unsigned axis = plan->layout.axes[order];
        LLVMValueRef origin = values[ITEM_GLOBAL_ID + axis];
        values[ITEM_LOCAL_ID + axis] = position.along[order];
        values[ITEM_GLOBAL_ID + axis] = LLVMBuildAdd(
            builder, origin, ir_coerce(builder, position.along[order], LLVMTypeOf(origin)), "");
    }
    if (function == region->scalar)
        values[ITEM_LANE] =
            LLVMBuildURem(builder, position.along[0], build_i32(builder, plan->layout.width), "");
    if (plan->layout.arrangement != ARRANGE_FLAT || plan_keeps_packets(plan))
        values[ITEM_PACKET] = packet_number(tile, position);
    if (plan_keeps_packets(plan))
        values[ITEM_PRIVATE] = build_steps(builder, values[ITEM_PRIVATE], values[ITEM_PACKET],
                                           (int64_t)plan->packet_bytes);
    ir_call(builder, function, values);
    array_free(&arguments);
}

static void clear_signal(const Tile *tile)
{
    LLVMBuildStore(tile->builder, LLVMConstNull(integer_type(tile->builder, 8)),
                   tile->parameters.items[ITEM_SIGNAL]);
}

static LLVMValueRef no_signal(const Tile *tile)
{
    LLVMBuilderRef builder = tile->builder;
    return LLVMBuildIsNull(
        builder,
        LLVMBuildLoad2(builder, integer_type(builder, 8), tile->parameters.items[ITEM_SIGNAL], ""),
        "");
}

/* A loop with one iteration is not built at all. */
static CountedLoop begin_axis(const Tile *tile, LLVMValueRef start, LLVMValueRef end, unsigned step)
{
    int64_t limit;
    if (LLVMIsNull(start) && constant_integer(end, &limit) && limit <= step)
        return (CountedLoop){.index = start};
    return loop_begin(tile->builder, start);
}

static void end_axis(const CountedLoop *loop, LLVMValueRef end, unsigned step)
{
    if (loop->header != NULL)
        loop_end(loop, step, end);
}

/* Runs single packets, or work-items, from `start` up to `end` in the first two dimensions. Sets
 * the variable `goes_on`, unless that is NULL, if some row has not signalled its end. */
static void run_singly(const Tile *tile, const Region *region, Position start, Position end,
                       LLVMValueRef goes_on)
{
    LLVMBuilderRef builder = tile->builder;
    LLVMValueRef function = single_function(region);
    unsigned step = region->scalar != NULL ? 1 : tile->plan->layout.width;
    CountedLoop rows = begin_axis(tile, start.along[1], end.along[1], 1);
    CountedLoop lanes = begin_axis(tile, start.along[0], end.along[0], step);
    bool may_stop = region->may_stop || region->may_end_row;
    if (may_stop)
        clear_signal(tile);
    call_region(tile, region, function, (Position){{lanes.index, rows.index, start.along[2]}});
    if (may_stop && lanes.header != NULL) {
        LLVMValueRef next = LLVMBuildNUWAdd(builder, lanes.index, build_i32(builder, step), "");
        LLVMValueRef more = LLVMBuildICmp(builder, LLVMIntULT, next, end.along[0], "");
        loop_repeat(&lanes, next, build_both(builder, no_signal(tile), more));
    } else {
        end_axis(&lanes, end.along[0], step);
    }
    if (goes_on != NULL) {
        LLVMValueRef earlier = LLVMBuildLoad2(builder, integer_type(builder, 1), goes_on, "");
        LLVMBuildStore(builder, LLVMBuildOr(builder, earlier, no_signal(tile), ""), goes_on);
    }
    end_axis(&rows, end.along[1], 1);
}

static LLVMValueRef end_of_block(const Tile *tile, Position start, const unsigned *steps,
                                 unsigned order)
{
    return LLVMBuildNUWAdd(tile->builder, start.along[order],
                           build_i32(tile->builder, steps[order]), "");
}

static LLVMValueRef block_fits(const Tile *tile, Position start, const unsigned *steps,
                               unsigned order)
{
    if (order > 0 && steps[order] == 1)
        return LLVMConstAllOnes(integer_type(tile->builder, 1));
    return LLVMBuildICmp(tile->builder, LLVMIntULE, end_of_block(tile, start, steps, order),
                         tile->extents[order], "");
}

/* Runs blocks along the lanes until one does not fit or declines, and gives the place of that. As a
 * loop of its own, this does not share its registers with the code for the others. */
static LLVMValueRef run_whole_blocks(const Tile *tile, const Region *region, Position start,
                                     const unsigned *steps)
{
    LLVMBuilderRef builder = tile->builder;
    LLVMValueRef fits = LLVMBuildAnd(builder, block_fits(tile, start, steps, 0),
                                     block_fits(tile, start, steps, 1), "");
    LLVMValueRef reached = build_variable(builder, integer_type(builder, 32), NULL);
    LLVMBuildStore(builder, start.along[0], reached);
    Fork any = fork_begin(builder, fits, true);
    CountedLoop lanes = loop_begin(builder, start.along[0]);
    start.along[0] = lanes.index;
    clear_signal(tile);
    call_region(tile, region, region->full, start);
    LLVMBasicBlockRef accepted = build_block(builder, "accepted");
    LLVMBuildCondBr(builder, no_signal(tile), accepted, any.after);
    LLVMPositionBuilderAtEnd(builder, accepted);
    start.along[0] = end_of_block(tile, start, steps, 0);
    LLVMBuildStore(builder, start.along[0], reached);
    loop_repeat(&lanes, start.along[0], block_fits(tile, start, steps, 0));
    fork_end(&any);
    return LLVMBuildLoad2(builder, integer_type(builder, 32), reached, "");
}

static void run_row_of_blocks(const Tile *tile, const Region *region, Position start,
                              const unsigned *steps)
{
    LLVMBuilderRef builder = tile->builder;
    if (single_function(region) == region->full) {
        CountedLoop lanes = begin_axis(tile, start.along[0], tile->extents[0], steps[0]);
        start.along[0] = lanes.index;
        call_region(tile, region, region->full, start);
        end_axis(&lanes, tile->extents[0], steps[0]);
        return;
    }
    CountedLoop runs = loop_begin(builder, start.along[0]);
    start.along[0] = runs.index;
    start.along[0] = run_whole_blocks(tile, region, start, steps);
    LLVMValueRef next = end_of_block(tile, start, steps, 0);
    LLVMValueRef goes_on = build_variable(builder, integer_type(builder, 1), NULL);
    LLVMBuildStore(builder, ir_integer(integer_type(builder, 1), !region->may_end_row), goes_on);
    Fork rest = fork_begin(
        builder, LLVMBuildICmp(builder, LLVMIntULT, start.along[0], tile->extents[0], ""), false);
    Position end = start;
    for (unsigned order = 0; order < 2; order++)
        end.along[order] = build_binary_intrinsic(
            builder, "llvm.umin", end_of_block(tile, start, steps, order), tile->extents[order]);
    if (region->interleave > 1) {
        run_singly(tile, region, start, end, region->may_end_row ? goes_on : NULL);
    } else {
        clear_signal(tile);
        call_region(tile, region, region->partial, start);
        LLVMBuildStore(builder, no_signal(tile), goes_on);
    }
    fork_end(&rest);
    LLVMValueRef more = LLVMBuildICmp(builder, LLVMIntULT, next, tile->extents[0], "");
    loop_repeat(
        &runs, next,
        build_both(builder, more, LLVMBuildLoad2(builder, integer_type(builder, 1), goes_on, "")));
}

static void run_in_blocks(const Tile *tile, const Region *region, LLVMValueRef plane)
{
    LLVMValueRef zero = build_i32(tile->builder, 0);
    unsigned steps[2] = {tile->plan->layout.width, 1};
    steps[region->interleave_axis] *= region->interleave;
    CountedLoop rows = begin_axis(tile, zero, tile->extents[1], steps[1]);
    run_row_of_blocks(tile, region, (Position){{zero, rows.index, plane}}, steps);
    end_axis(&rows, tile->extents[1], steps[1]);
}

/* The tile's values, as a structure that a fiber can be given. */
static LLVMTypeRef context_type(const Tile *tile, IrValues *values)
{
    ARRAY_OF(LLVMTypeRef) types = {0};
    FOR_EACH (parameter, &tile->parameters)
        array_push(values, *parameter);
    for (unsigned order = 0; order < 3; order++)
        array_push(values, tile->extents[order]);
    FOR_EACH (value, values)
        array_push(&types, LLVMTypeOf(*value));
    LLVMTypeRef type = LLVMStructTypeInContext(LLVMGetBuilderContext(tile->builder), types.items,
                                               (unsigned)types.count, false);
    array_free(&types);
    return type;
}

/* void fiber(context, number) runs that packet of the tile. */
static LLVMValueRef build_fiber(const Tile *outer, const Region *region, LLVMTypeRef context_type)
{
    LLVMContextRef context = LLVMGetBuilderContext(outer->builder);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMTypeRef types[] = {LLVMPointerTypeInContext(context, 0), LLVMInt32TypeInContext(context)};
    LLVMValueRef fiber =
        LLVMAddFunction(current_module(outer->builder), FIBER_NAME,
                        LLVMFunctionType(LLVMVoidTypeInContext(context), types, 2, false));
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, fiber, "entry"));

    Tile tile = {.plan = outer->plan, .builder = builder};
    for (unsigned index = 0; index < member_count(context_type); index++) {
        LLVMValueRef field =
            LLVMBuildStructGEP2(builder, context_type, LLVMGetParam(fiber, 0), index, "");
        LLVMValueRef value = LLVMBuildLoad2(builder, member_type(context_type, index), field, "");
        if (index < outer->parameters.count)
            array_push(&tile.parameters, value);
        else
            tile.extents[index - outer->parameters.count] = value;
    }
    unsigned width = tile.plan->layout.width;
    LLVMValueRef in_row = build_divide_up(builder, tile.extents[0], width);
    LLVMValueRef row = LLVMBuildUDiv(builder, LLVMGetParam(fiber, 1), in_row, "");
    Position position = {{
        LLVMBuildMul(builder, LLVMBuildURem(builder, LLVMGetParam(fiber, 1), in_row, ""),
                     build_i32(builder, width), ""),
        LLVMBuildURem(builder, row, tile.extents[1], ""),
        LLVMBuildUDiv(builder, row, tile.extents[1], ""),
    }};
    call_region(&tile, region, single_function(region), position);
    LLVMBuildRetVoid(builder);
    array_free(&tile.parameters);
    LLVMDisposeBuilder(builder);
    return fiber;
}

static void run_as_fibers(const Tile *tile, const Region *region)
{
    LLVMBuilderRef builder = tile->builder;
    IrValues values = {0};
    LLVMTypeRef type = context_type(tile, &values);
    LLVMValueRef context = build_variable(builder, type, NULL);
    for (unsigned index = 0; index < values.count; index++)
        LLVMBuildStore(builder, values.items[index],
                       LLVMBuildStructGEP2(builder, type, context, index, ""));
    array_free(&values);

    LLVMValueRef zero = build_i32(builder, 0);
    const struct {
        size_t offset;
        LLVMValueRef value;
    } fields[] = {
        {offsetof(FiberCall, function), build_fiber(tile, region, type)},
        {offsetof(FiberCall, context), context},
        {offsetof(FiberCall, count),
         packet_number(tile, (Position){{zero, zero, tile->extents[2]}})},
    };
    LLVMTypeRef word = integer_type(builder, 64);
    LLVMValueRef payload = build_variable(builder, LLVMArrayType2(word, COUNT_OF(fields)), NULL);
    for (size_t index = 0; index < COUNT_OF(fields); index++)
        LLVMBuildStore(builder, ir_coerce(builder, fields[index].value, word),
                       build_field(builder, payload, (int64_t)fields[index].offset));
    LLVMValueRef arguments[] = {tile->parameters.items[ITEM_LAUNCH],
                                build_i32(builder, SERVICE_RUN_FIBERS), payload};
    build_primitive(builder, PRIMITIVE_SERVICE, word, arguments, COUNT_OF(arguments));
}

static void run_packets(const Tile *tile, const Region *region)
{
    if (tile->plan->fibers) {
        run_as_fibers(tile, region);
        return;
    }
    LLVMValueRef zero = build_i32(tile->builder, 0);
    CountedLoop planes = begin_axis(tile, zero, tile->extents[2], 1);
    if (region->full != NULL && (region->interleave > 1 || region->partial != NULL))
        run_in_blocks(tile, region, planes.index);
    else
        run_singly(tile, region, (Position){{zero, zero, planes.index}},
                   (Position){{tile->extents[0], tile->extents[1]}}, NULL);
    end_axis(&planes, tile->extents[2], 1);
}

void build_packet_loops(const Tile *tile, const Region *region)
{
    Plan plan = *tile->plan;
    Tile turned = *tile;
    if (region->axis != plan.layout.axes[0]) {
        lay_along(&plan.layout, region->axis);
        turned.plan = &plan;
        for (unsigned order = 0; order < 3; order++)
            turned.extents[order] =
                tile->parameters.items[ITEM_LOCAL_SIZE + plan.layout.axes[order]];
    }
    run_packets(&turned, region);
}
