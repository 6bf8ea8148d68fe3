/* A kernel of one dimension may split its id into a row and a column, and transpose:
 *
 *     x = id % width;  y = id / width;  out[x * height + y] = ...
 *
 * Each lane then takes a cache line of its own, whose next element is wanted a whole row later. So
 * packets trade ids. Within each band of sixteen rows, they go down before they go along.
 *
 *     0 1 2 3          0 2 4 6
 *     4 5 6 7    ->    1 3 5 7
 *
 * Bands lie within a tile, as other code may run the next one. The ids stay as they are in less
 * than a row at the tile's end, and if a row is not whole packets. */
#include "compiler/bridge/module.h"
#include "compiler/ir/build.h"
#include "compiler/vectorizer/analysis/access.h"
#include "compiler/vectorizer/analysis/packing.h"
#include "compiler/vectorizer/analysis/polynomial.h"
#include "compiler/vectorizer/order/order.h"

enum { BAND_ROWS = 16, WIDEST_ELEMENT = 16, DEEPEST = 3, LONGEST_ROW = 1 << 24 };

/* True if it can be worked out at the function's start, and is the same for all work-items. */
static bool is_of_launch(LLVMValueRef function, LLVMValueRef value, int depth)
{
    for (unsigned index = ITEM_ARGUMENTS; index < LLVMCountParams(function); index++)
        if (LLVMGetParam(function, index) == value)
            return true;
    if (LLVMIsAInstruction(value) == NULL)
        return LLVMIsAConstantInt(value) != NULL;
    bool is_fixed = depth < DEEPEST && is_pure(value);
    for (unsigned index = 0; is_fixed && index < operand_count(value); index++)
        is_fixed = is_of_launch(function, LLVMGetOperand(value, index), depth + 1);
    return is_fixed;
}

static LLVMValueRef build_again(LLVMBuilderRef builder, LLVMValueRef value)
{
    if (LLVMIsAInstruction(value) == NULL)
        return value;
    IrValues operands = {0};
    for (unsigned index = 0; index < operand_count(value); index++)
        array_push(&operands, build_again(builder, LLVMGetOperand(value, index)));
    LLVMValueRef copy = build_copy(builder, value, operands.items);
    array_free(&operands);
    return copy;
}

/* The length of a row, if `value` is the id divided by one, or a remainder of that. Else NULL. */
static LLVMValueRef divisor_of(LLVMValueRef id, LLVMValueRef value)
{
    LLVMOpcode opcode = ir_opcode(value);
    if (opcode == LLVMURem || opcode == LLVMSRem || opcode == LLVMAnd)
        value = LLVMGetOperand(value, 0);
    if (ir_opcode(value) == LLVMSelect) /* as guard_division leaves a signed one */
        value = LLVMGetOperand(value, 2);
    opcode = ir_opcode(value);
    if (opcode != LLVMUDiv && opcode != LLVMSDiv && opcode != LLVMLShr)
        return NULL;
    LLVMValueRef dividend = LLVMGetOperand(value, 0);
    LLVMValueRef divisor = LLVMGetOperand(value, 1);
    if (ir_opcode(dividend) == LLVMZExt)
        dividend = LLVMGetOperand(dividend, 0);
    if (dividend != id || !is_of_launch(ir_function_of(value), divisor, 0))
        return NULL;
    int64_t shift;
    if (opcode != LLVMLShr)
        return divisor;
    return constant_integer(divisor, &shift) && (uint64_t)shift < 31
               ? ir_integer(LLVMTypeOf(id), 1LL << shift)
               : NULL;
}

/* That length, for a gather or scatter that each row moves on by a little. Else NULL. */
static LLVMValueRef row_length_for(const Shapes *shapes, LLVMValueRef id, LLVMValueRef access)
{
    if ((ir_opcode(access) != LLVMLoad && ir_opcode(access) != LLVMStore) ||
        access_kind(shapes, access) != ACCESS_SCATTERED ||
        space_of(address_of(access)) != IR_GLOBAL)
        return NULL;
    Polynomial address = polynomial_of(address_of(access));
    for (unsigned place = 0; place < address.count; place++) {
        const Monomial *term = &address.terms[place];
        LLVMValueRef length = divisor_of(id, term->factors[0]);
        if (length != NULL && term->degree == 1 && llabs(term->coefficient) <= WIDEST_ELEMENT)
            return length;
    }
    return NULL;
}

/* What to add to the ids of the packet that starts `place` work-items into a tile of `size`. */
static LLVMValueRef build_shift(LLVMBuilderRef builder, LLVMValueRef place, LLVMValueRef size,
                                LLVMValueRef length, unsigned width)
{
    LLVMValueRef lanes = build_i32(builder, width);
    LLVMValueRef most_rows = build_i32(builder, BAND_ROWS);
    LLVMValueRef fits = LLVMBuildAnd(
        builder, LLVMBuildIsNull(builder, LLVMBuildURem(builder, length, lanes, ""), ""),
        LLVMBuildICmp(builder, LLVMIntULT, LLVMBuildSub(builder, length, lanes, ""),
                      build_i32(builder, LONGEST_ROW), ""),
        "");
    /* Rows of one packet are in that order already. */
    length = LLVMBuildSelect(builder, fits, length, lanes, "");
    LLVMValueRef inside =
        LLVMBuildURem(builder, place, LLVMBuildMul(builder, length, most_rows, ""), "");
    LLVMValueRef left = LLVMBuildSub(builder, size, LLVMBuildSub(builder, place, inside, ""), "");
    LLVMValueRef rows = build_binary_intrinsic(builder, "llvm.umin", most_rows,
                                               LLVMBuildUDiv(builder, left, length, ""));
    LLVMValueRef in_band =
        LLVMBuildICmp(builder, LLVMIntULT, inside, LLVMBuildMul(builder, rows, length, ""), "");
    rows = LLVMBuildSelect(builder, in_band, rows, build_i32(builder, 1), "");
    LLVMValueRef packet = LLVMBuildUDiv(builder, inside, lanes, "");
    LLVMValueRef traded = LLVMBuildAdd(
        builder, LLVMBuildMul(builder, LLVMBuildURem(builder, packet, rows, ""), length, ""),
        LLVMBuildMul(builder, LLVMBuildUDiv(builder, packet, rows, ""), lanes, ""), "");
    return LLVMBuildSub(builder, traded, inside, "");
}

/* In a flat kernel, the local id and size are those in the tile. */
static void trade_ids(const Planner *planner, LLVMValueRef id, LLVMValueRef length)
{
    LLVMValueRef item = planner->item;
    unsigned axis = planner->plan.layout.axes[0];
    ARRAY_OF(LLVMUseRef) uses = {0};
    FOR_USES (use, id)
        array_push(&uses, use);
    LLVMBuilderRef builder = ir_builder_at_entry(item);
    LLVMValueRef place = LLVMBuildSub(builder, LLVMGetParam(item, ITEM_LOCAL_ID + axis),
                                      LLVMGetParam(item, ITEM_LANE), "");
    length = ir_coerce(builder, build_again(builder, length), LLVMTypeOf(id));
    LLVMValueRef shift =
        build_shift(builder, place, LLVMGetParam(item, ITEM_LOCAL_SIZE + axis),
                    LLVMBuildFreeze(builder, length, ""), planner->plan.layout.width);
    LLVMValueRef traded = LLVMBuildAdd(builder, id, shift, "");
    FOR_EACH (use, &uses)
        use_set(*use, traded);
    array_free(&uses);
    LLVMDisposeBuilder(builder);
}

bool run_rows_in_bands(Planner *planner)
{
    const Layout *layout = &planner->plan.layout;
    LLVMValueRef id = LLVMGetParam(planner->item, ITEM_GLOBAL_ID + layout->axes[0]);
    bool is_divided = false;
    FOR_USES (use, id)
        is_divided |=
            divisor_of(id, LLVMGetUser(use)) != NULL || ir_opcode(LLVMGetUser(use)) == LLVMZExt;
    if (!is_divided || layout->arrangement != ARRANGE_FLAT ||
        uses_id(planner->item, layout->axes[1]) ||
        (layout->variant.flags & (VARIANT_SMALL_RANGE | VARIANT_CHECKED)) != VARIANT_SMALL_RANGE ||
        !only_loads_and_stores(planner->item))
        return false;
    Shapes *shapes = analyze_packing(planner, planner->item, 1, PACKETS_ALONG_LANES);
    LLVMValueRef length = NULL;
    FOR_BLOCKS (block, planner->item)
        FOR_INSTRUCTIONS (access, block)
            length = length != NULL ? length : row_length_for(shapes, id, access);
    shapes_free(shapes);
    if (length == NULL || !choose(&planner->plan.strategy, CHOICE_LOOP_ORDER, true, 0.4))
        return false;
    trade_ids(planner, id, length);
    planner->plan.transposes = true;
    return true;
}
